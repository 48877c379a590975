package dev.lakegate.access;

import dev.lakegate.catalog.ConnectionSettings;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds, among Spark's settings, those of the connection that serves a catalog or a session. */
public final class CatalogSettings {
  public static final String CATALOG_PREFIX = "spark.sql.catalog.";
  public static final String CATALOG_CLASS = "dev.lakegate.LakegateCatalog";

  private CatalogSettings() {}

  private static String catalogPrefix(String catalog) {
    return CATALOG_PREFIX + catalog + ".";
  }

  /** A catalog declared by hand has settings of its own; any other takes the session's. */
  public static ConnectionSettings settingsFor(
      String catalog, Function<String, @Nullable String> settings, Supplier<Set<String>> keys) {
    return ConnectionSettings.read(settings, catalogPrefix(catalog))
        .or(
            () ->
                ConnectionSettings.read(settings, catalogPrefix(catalog.toLowerCase(Locale.ROOT))))
        .orElseGet(() -> sessionSettings(settings, keys));
  }

  /** The session's settings or, without any, those that all its hand-declared catalogs share. */
  public static ConnectionSettings sessionSettings(
      Function<String, @Nullable String> settings, Supplier<Set<String>> keys) {
    return ConnectionSettings.read(settings, ConnectionSettings.PREFIX)
        .or(() -> sharedByCatalogs(settings, keys.get()))
        .orElseThrow(
            () ->
                new LakegateException(
                    ErrorClass.INVALID_CONFIGURATION,
                    "No catalog server is set. Set spark.lakegate.uri, or the LAKEGATE_URI variable."));
  }

  private static Optional<ConnectionSettings> sharedByCatalogs(
      Function<String, @Nullable String> settings, Set<String> keys) {
    List<ConnectionSettings> declared =
        keys.stream()
            .filter(
                key -> key.startsWith(CATALOG_PREFIX) && CATALOG_CLASS.equals(settings.apply(key)))
            .flatMap(key -> ConnectionSettings.read(settings, key + ".").stream())
            .toList();
    return declared.stream().map(ConnectionSettings::id).distinct().count() == 1
        ? Optional.of(declared.get(0))
        : Optional.empty();
  }
}
