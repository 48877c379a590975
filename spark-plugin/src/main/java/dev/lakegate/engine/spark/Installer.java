package dev.lakegate.engine.spark;

import static java.util.stream.Collectors.joining;

import dev.lakegate.access.CatalogSettings;
import dev.lakegate.access.Connection;
import dev.lakegate.catalog.ConnectionSettings;
import dev.lakegate.catalog.Secrets;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.delta.GovernedLogStore;
import dev.lakegate.fs.Routing;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/** Sets Lakegate up in a Spark application. It adds to the user's settings and replaces none. */
public final class Installer {
  private static final String EXTENSIONS = "spark.sql.extensions";
  private static final String DELTA_EXTENSION = "io.delta.sql.DeltaSparkSessionExtension";
  private static final Duration START_UP_PATIENCE = Duration.ofSeconds(3);

  private Installer() {}

  /** Everything, before the first session exists. */
  public static void installAll(SparkContext spark) {
    SparkConf conf = spark.conf();
    Function<String, @Nullable String> settings = key -> conf.get(key, null);
    ConnectionSettings.fromEnvironment(System.getenv(), settings).forEach(conf::set);
    installStorage(spark);
    // The first plans scans ahead of Delta's rules; the last wraps every other parser.
    List<String> extensions = new ArrayList<>(List.of(ScanExtensions.class.getName()));
    extensions.addAll(List.of(conf.get(EXTENSIONS, "").strip().split("\\s*,\\s*", -1)));
    extensions.removeIf(SqlExtensions.class.getName()::equals);
    extensions.addAll(List.of(DELTA_EXTENSION, SqlExtensions.class.getName()));
    conf.set(
        EXTENSIONS,
        extensions.stream().filter(name -> !name.isEmpty()).distinct().collect(joining(",")));
    conf.setIfMissing(CatalogSettings.CATALOG_PREFIX + "spark_catalog", Requirements.DELTA_CATALOG);
    ConnectionSettings.read(settings, ConnectionSettings.PREFIX)
        .ifPresent(server -> declareCatalogs(conf, Connection.open(server)));
  }

  /**
   * For a catalog that was declared by hand without the plugin: its tables work, and URLs are left
   * alone.
   */
  public static synchronized void installForCatalog(SparkContext spark) {
    if (!Routing.isInstalled(spark.hadoopConfiguration())) {
      Requirements.check(spark);
      Routing.passUrlsThrough(spark.hadoopConfiguration());
      installStorage(spark);
      ScannedFiles.install();
    }
  }

  private static void installStorage(SparkContext spark) {
    SparkConf conf = spark.conf();
    Configuration hadoop = spark.hadoopConfiguration();
    List<String> keys = Stream.of(conf.getAll()).map(Tuple2::_1).toList();
    Predicate<String> isOwnCatalog =
        key -> CatalogSettings.CATALOG_CLASS.equals(conf.get(key, null));
    ConnectionSettings.secretKeys(keys, isOwnCatalog)
        .forEach(key -> conf.set(key, Secrets.conceal(conf.get(key))));
    // Code that takes the context's Hadoop settings, not a session's, signs in with these.
    List<String> ownCatalogs = keys.stream().filter(isOwnCatalog).toList();
    keys.stream()
        .filter(
            key ->
                key.startsWith(ConnectionSettings.PREFIX)
                    || ownCatalogs.stream()
                        .anyMatch(catalog -> (key + ".").startsWith(catalog + ".")))
        .forEach(key -> hadoop.set(key, conf.get(key)));
    Routing.install(hadoop);
    installLogStore(conf, keys, Routing.schemes(hadoop));
    hadoop.setIfUnset(GovernedCheckpoints.SETTING, GovernedCheckpoints.class.getName());
    conf.setIfMissing(GovernedCommitProtocol.SETTING, GovernedCommitProtocol.class.getName());
    DriverLink.listen(spark);
  }

  /**
   * One setting where that will do, as Spark copies each for every job. Delta refuses it beside one
   * for a scheme.
   */
  private static void installLogStore(SparkConf conf, List<String> keys, List<String> schemes) {
    String ours = GovernedLogStore.class.getName();
    if (conf.contains("spark.delta.logStore.class") || conf.contains("delta.logStore.class")) {
      return;
    }
    if (keys.stream().noneMatch(key -> key.matches("(spark\\.)?delta\\.logStore\\.\\w+\\.impl"))) {
      conf.set("spark.delta.logStore.class", ours);
      return;
    }
    schemes.stream()
        .map(scheme -> "delta.logStore." + scheme + ".impl")
        .filter(key -> !conf.contains(key))
        .forEach(key -> conf.setIfMissing("spark." + key, ours));
  }

  /**
   * Statements find catalogs as they name them. This serves the calls that go round the analyzer.
   */
  private static void declareCatalogs(SparkConf conf, Connection connection) {
    List<String> names =
        new ArrayList<>(List.of(conf.get("spark.sql.defaultCatalog", "spark_catalog")));
    try {
      names.addAll(Parallel.within(START_UP_PATIENCE, connection.client()::catalogNamesAtOnce));
    } catch (IOException | TimeoutException | RuntimeException e) {
      LoggerFactory.getLogger(Installer.class)
          .warn("The catalogs could not be listed at start-up: {}", e.toString());
    }
    names.forEach(
        name ->
            conf.setIfMissing(
                CatalogSettings.CATALOG_PREFIX + name, CatalogSettings.CATALOG_CLASS));
  }
}
