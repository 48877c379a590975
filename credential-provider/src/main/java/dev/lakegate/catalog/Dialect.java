package dev.lakegate.catalog;

import java.util.Locale;
import java.util.regex.Pattern;

/** Where the two servers differ in their REST API. */
public enum Dialect {
  OPEN_SOURCE,
  DATABRICKS;

  private static final Pattern DATABRICKS_HOST =
      Pattern.compile("(?i).*\\.(databricks\\.(com|us|mil|azure\\.(us|cn))|azuredatabricks\\.net)");

  static Dialect forHost(String host) {
    return DATABRICKS_HOST.matcher(host).matches() ? DATABRICKS : OPEN_SOURCE;
  }

  String collection(SecurableType type) {
    return isOpenCredential(type) ? "credentials" : type.collection;
  }

  String path(Securable securable) {
    return Call.path(collection(securable.type()), securable.name().dotted());
  }

  String permissionsType(SecurableType type) {
    return isOpenCredential(type) ? "credential" : type.name().toLowerCase(Locale.ROOT);
  }

  private boolean isOpenCredential(SecurableType type) {
    return this == OPEN_SOURCE && type == SecurableType.STORAGE_CREDENTIAL;
  }

  String privilege(String sqlSpelling) {
    return this == DATABRICKS ? sqlSpelling.replace(' ', '_') : sqlSpelling;
  }

  String vendingApi() {
    return this == DATABRICKS ? "/api/2.0/unity-catalog" : Call.API;
  }

  String currentUserPath() {
    return this == DATABRICKS ? "/api/2.0/preview/scim/v2/Me" : "/api/1.0/unity-control/scim2/Me";
  }
}
