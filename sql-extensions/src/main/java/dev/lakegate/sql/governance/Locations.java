package dev.lakegate.sql.governance;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Inventory;
import dev.lakegate.catalog.Need;
import dev.lakegate.catalog.PathDenials;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The EXTERNAL LOCATION statements. */
final class Locations {
  private static final String FORCE_HINT =
      "Move or drop them first, or add FORCE to leave them unreachable.";

  private Locations() {}

  static Statement create(
      Named location,
      boolean ifNotExists,
      StorageUrl url,
      Named credential,
      Map<String, String> options,
      Optional<String> comment) {
    Map<String, Object> fields = new HashMap<>(Map.of("url", url.toCatalog()));
    comment.ifPresent(text -> fields.put("comment", text));
    options.forEach((key, value) -> fields.put(key.toLowerCase(Locale.ROOT), option(key, value)));
    return Statement.action(
        "CREATE EXTERNAL LOCATION",
        session ->
            location.create(
                session,
                ifNotExists,
                (client, securable) -> {
                  Securable typed = credential.in(session);
                  Supplier<SecurableInfo> found = Parallel.start(() -> client.get(typed));
                  refuseOverlap(client, url, securable);
                  Securable stored = found.get().securable();
                  fields.put("credential_name", stored.name().last());
                  client.create(
                      securable,
                      fields,
                      Need.of(Securable.METASTORE, "CREATE EXTERNAL LOCATION"),
                      Need.of(stored, "CREATE EXTERNAL LOCATION"));
                  Connection.forgetPaths();
                }));
  }

  private static Object option(String key, String value) {
    if (key.equalsIgnoreCase("endpoint")) {
      return value;
    }
    if (key.equalsIgnoreCase("path_style_access") && value.matches("(?i)true|false")) {
      return Boolean.parseBoolean(value);
    }
    throw new LakegateException(
        ErrorClass.INVALID_PARAMETER_VALUE,
        "An external location takes the options endpoint = 'url' and path_style_access = true or false. Correct or remove "
            + key
            + ".");
  }

  static Statement setUrl(Named location, StorageUrl url, boolean force) {
    return Statement.action(
        "ALTER EXTERNAL LOCATION",
        session -> {
          SecurableInfo info = location.get(session);
          CatalogClient client = session.client(info.securable());
          refuseOverlap(client, url, info.securable());
          // The server counts every dependent, also those that the new URL still covers.
          boolean widens = url.contains(info.location().orElseThrow());
          if (!force && !widens) {
            refuseStranding(client, info, stored -> !url.contains(stored));
          }
          client.update(info.securable(), Map.of("url", url.toCatalog(), "force", force || widens));
          Connection.forgetVerdicts();
        });
  }

  static Statement setCredential(Named location, Named credential) {
    return Statement.action(
        "ALTER EXTERNAL LOCATION",
        session -> {
          Securable securable = location.in(session);
          Securable stored = credential.get(session).securable();
          session
              .client(securable)
              .update(
                  securable,
                  Map.of("credential_name", stored.name().last()),
                  Need.of(stored, "CREATE EXTERNAL LOCATION"));
          Connection.forgetVerdicts();
        });
  }

  static Statement drop(Named location, boolean ifExists, boolean force) {
    return Statement.action(
        "DROP EXTERNAL LOCATION",
        session ->
            location.drop(
                session,
                ifExists,
                (client, securable) -> {
                  if (!force) {
                    refuseStranding(client, client.get(securable), stored -> true);
                  }
                  client.delete(securable, force);
                }));
  }

  static Statement show() {
    return Statement.query(
        "SHOW EXTERNAL LOCATIONS",
        "name STRING, url STRING, comment STRING",
        session ->
            all(session.client(Securable.METASTORE)).stream()
                .map(
                    info ->
                        Statement.row(
                            info.name().last(),
                            info.location().map(StorageUrl::toString),
                            info.comment()))
                .toList());
  }

  static Statement describe(Named location) {
    return Statement.query(
        "DESCRIBE EXTERNAL LOCATION",
        "name STRING, url STRING, credential_name STRING, owner STRING, created_by STRING, created_at TIMESTAMP, comment STRING",
        session -> {
          SecurableInfo info = location.get(session);
          return List.of(
              Statement.row(
                  info.name().last(),
                  info.location().map(StorageUrl::toString),
                  info.text("credential_name"),
                  info.owner(),
                  info.text("created_by"),
                  info.time("created_at"),
                  info.comment()));
        });
  }

  static List<SecurableInfo> all(CatalogClient client) {
    return client.list(SecurableType.EXTERNAL_LOCATION, Securable.METASTORE);
  }

  private static void refuseOverlap(CatalogClient client, StorageUrl url, Securable self) {
    for (SecurableInfo other : all(client)) {
      if (!other.securable().equals(self) && other.location().orElseThrow().overlaps(url)) {
        throw PathDenials.overlap(url, other);
      }
    }
  }

  private static void refuseStranding(
      CatalogClient client, SecurableInfo location, Predicate<StorageUrl> losesCover) {
    StorageUrl covered = location.location().orElseThrow();
    List<SecurableInfo> stranded =
        new Inventory(client)
            .stored().stream()
                .filter(
                    info ->
                        info.location().filter(covered::contains).filter(losesCover).isPresent())
                .toList();
    if (!stranded.isEmpty()) {
      throw Dependents.inUse(location.securable(), stranded, FORCE_HINT);
    }
  }
}
