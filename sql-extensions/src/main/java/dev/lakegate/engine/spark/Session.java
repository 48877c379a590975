package dev.lakegate.engine.spark;

import dev.lakegate.access.CatalogSettings;
import dev.lakegate.access.Connection;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.ConnectionSettings;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Secrets;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.catalog.UserAgent;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A Spark session as Lakegate sees it: its settings, its identity and its catalogs. */
public final class Session {
  private static final String CATALOG_CLASS = CatalogSettings.CATALOG_CLASS;
  public static final String SYSTEM_CATALOG = "system";
  private static final String CATALOG_KEY = CatalogSettings.CATALOG_PREFIX;

  static {
    UserAgent.setEngine(
        org.apache.spark.package$.MODULE$.SPARK_VERSION(), io.delta.package$.MODULE$.VERSION());
  }

  private final org.apache.spark.sql.classic.SparkSession spark;

  /** The settings as {@link #concealSecrets} last left them. */
  private volatile Map<String, String> clean = Map.of();

  public Session(SparkSession spark) {
    this.spark = (org.apache.spark.sql.classic.SparkSession) spark;
  }

  public static Session active() {
    return new Session(SparkSession.active());
  }

  public org.apache.spark.sql.classic.SparkSession spark() {
    return spark;
  }

  public JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(spark.sparkContext());
  }

  private SQLConf conf() {
    return spark.sessionState().conf();
  }

  public @Nullable String setting(String key) {
    return conf().settings().get(key);
  }

  private Set<String> keys() {
    return settings().keySet();
  }

  private Map<String, String> settings() {
    Map<String, String> settings = conf().settings();
    synchronized (settings) {
      return new HashMap<>(settings);
    }
  }

  public String defaultFormat() {
    return conf().defaultDataSourceName();
  }

  /**
   * Runs work with this session active: Spark and Delta take identity and settings from that one.
   */
  public <T> T run(Callable<T> work) {
    return spark.withActive(() -> SparkErrors.guard(work));
  }

  public Configuration hadoopConf(Map<String, String> options) {
    return spark.sessionState().newHadoopConfWithOptions(Scala.map(options));
  }

  /** Swaps each secret in the session's settings for a reference, and drops those it overrides. */
  public void concealSecrets() {
    // This runs several times for every statement, and the settings seldom change.
    if (conf().settings().equals(clean)) {
      return;
    }
    Map<String, String> found = settings();
    Map<String, String> concealed = new HashMap<>(found);
    ConnectionSettings.secretKeys(found.keySet(), key -> CATALOG_CLASS.equals(found.get(key)))
        .forEach(key -> concealed.put(key, Secrets.conceal(found.getOrDefault(key, ""))));

    ConnectionSettings.overriddenKeys(
            key -> spark.sparkContext().conf().get(key, null), concealed::get)
        .forEach(key -> concealed.put(key, ""));
    concealed.forEach(
        (key, value) -> {
          if (!value.equals(found.get(key))) {
            conf().setConfString(key, value);
          }
        });
    clean = concealed;
  }

  /**
   * The connection that serves an object: its catalog's, or for the metastore's own, the session's.
   */
  public Connection connection(Securable securable) {
    boolean inCatalog =
        securable.type() == SecurableType.CATALOG || !securable.containers().isEmpty();
    return inCatalog ? connection(securable.name().part(0)) : connection(currentCatalog());
  }

  public Connection connection(String catalog) {
    concealSecrets();
    Function<String, @Nullable String> settings = this::setting;
    return Connection.open(
        governs(catalog)
            ? CatalogSettings.settingsFor(catalog, settings, this::keys)
            : CatalogSettings.sessionSettings(settings, this::keys));
  }

  public CatalogClient client(Securable securable) {
    return connection(securable).client();
  }

  /** Whether Spark has this name as one of Lakegate's catalogs. */
  public boolean governs(String catalog) {
    return CATALOG_CLASS.equals(setting(CATALOG_KEY + catalog));
  }

  boolean isDeclared(String catalog) {
    return setting(CATALOG_KEY + catalog) != null
        || catalog.equalsIgnoreCase(CatalogManager.SESSION_CATALOG_NAME());
  }

  /**
   * Makes a catalog of the server known to Spark, unless another plugin has the name.
   *
   * @return false if neither Spark nor the server has such a catalog
   */
  public boolean discover(String catalog) {
    if (!isDeclared(catalog)) {
      if (!hasServer() || !(catalog.equalsIgnoreCase(SYSTEM_CATALOG) || existsOnServer(catalog))) {
        return false;
      }
      conf().setConfString(CATALOG_KEY + catalog, CATALOG_CLASS);
    }
    if (governs(catalog)) {
      // Spark builds a catalog from whichever session and settings are current, which may be a
      // view's.
      spark.withActive(() -> SQLConf.withExistingConf(conf(), () -> catalogs().catalog(catalog)));
    }
    return true;
  }

  /** As {@link #discover}, for a name that may be no catalog's, so that an outage is no error. */
  public void tryDiscover(String catalog) {
    try {
      discover(catalog);
    } catch (LakegateException e) {
      LoggerFactory.getLogger(Session.class)
          .debug("Could not ask whether {} is a catalog", catalog, e);
    }
  }

  public boolean hasServer() {
    return setting(ConnectionSettings.PREFIX + ConnectionSettings.URI_KEY) != null;
  }

  private boolean existsOnServer(String catalog) {
    try {
      return connection(catalog).client().find(Securable.catalog(catalog)).isPresent();
    } catch (LakegateException e) {
      // It is there. The statement's own refusal will name all that the user lacks.
      if (e.is(ErrorClass.PERMISSION_DENIED)) {
        return true;
      }
      throw e;
    }
  }

  /** The catalogs that are declared with another plugin, and Spark's own. */
  public List<String> otherCatalogs() {
    return Stream.concat(
            Stream.of(CatalogManager.SESSION_CATALOG_NAME()),
            declaredCatalogs().filter(name -> !governs(name)))
        .distinct()
        .toList();
  }

  /** The catalogs that are Lakegate's, each with a server of its own. */
  public List<String> handDeclaredCatalogs() {
    return declaredCatalogs()
        .filter(
            name ->
                governs(name)
                    && setting(CATALOG_KEY + name + "." + ConnectionSettings.URI_KEY) != null)
        .toList();
  }

  private Stream<String> declaredCatalogs() {
    return keys().stream()
        .filter(key -> key.startsWith(CATALOG_KEY))
        .map(key -> key.substring(CATALOG_KEY.length()))
        .filter(name -> !name.contains("."));
  }

  CatalogManager catalogs() {
    return spark.sessionState().catalogManager();
  }

  public TableCatalog catalog(String name) {
    return (TableCatalog) catalogs().catalog(name);
  }

  public String currentCatalog() {
    return catalogs().currentCatalog().name();
  }

  public void use(String catalog) {
    catalogs().setCurrentCatalog(catalog);
    if (governs(catalog)) {
      // Spark keeps the schema when the catalog stays the same, and checks one that is set.
      catalogs().setCurrentCatalog(CatalogManager.SESSION_CATALOG_NAME());
      catalogs().setCurrentCatalog(catalog);
    }
  }

  public Names names() {
    return new Names(this);
  }

  /** Drops what Spark has cached of a table that was changed behind its back. */
  public void refresh(ObjectName table) {
    if (!spark.sharedState().cacheManager().isEmpty()) {
      spark.catalog().refreshTable(table.toString());
    }
  }

  public void uncache(ObjectName table) {
    if (!spark.sharedState().cacheManager().isEmpty()) {
      spark
          .sharedState()
          .cacheManager()
          .uncacheTableOrView(spark, Scala.seq(table.parts()), true, true);
    }
  }

  LogicalPlan analyze(LogicalPlan plan) {
    return spark.sessionState().executePlan(plan, CommandExecutionMode.SKIP()).analyzed();
  }
}
