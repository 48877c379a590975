package dev.lakegate.engine.spark;

import dev.lakegate.catalog.Access;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.TableCreation;
import dev.lakegate.engine.delta.GovernedStreamSource;
import dev.lakegate.fs.Router;
import dev.lakegate.fs.Routing;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.governance.Containers;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.analysis.PlanWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.analysis.UnresolvedView;
import org.apache.spark.sql.catalyst.plans.logical.DescribeNamespace;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias$;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedDataSource;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.command.InsertIntoDataSourceDirCommand;
import org.apache.spark.sql.execution.command.SetCatalogCommand;
import org.apache.spark.sql.execution.command.ShowCatalogsCommand;
import scala.collection.immutable.Seq;

/**
 * Runs before Spark resolves a plan. It makes the catalogs that the plan names known, asks for the
 * paths that it names, and takes over the commands that Spark has only for its own catalog.
 */
final class BeforeResolution implements UnaryOperator<LogicalPlan> {
  private static final Set<String> FILE_FORMATS =
      Set.of("avro", "binaryfile", "csv", "delta", "json", "orc", "parquet", "text", "xml");

  private static final Pattern GLOB = Pattern.compile("[*?\\[{\\\\]");

  private final Session session;

  BeforeResolution(Session session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    session.concealSecrets();
    prepare(plan);
    Optional<Statement> statement = takeOver(plan);
    if (statement.isPresent()) {
      return LakegateCommand.of(statement.get());
    }
    return plan.resolveOperatorsUp(
        Scala.total(
            node ->
                node instanceof UnresolvedRelation relation && relation.isStreaming()
                    ? stream(relation)
                    : node));
  }

  private void prepare(LogicalPlan node) {
    if (node.analyzed()) {
      return;
    }
    if (node instanceof UnresolvedRelation relation) {
      relation(relation);
    } else if (node instanceof UnresolvedIdentifier name) {
      table(name.nameParts());
    } else if (node instanceof UnresolvedTable name) {
      table(name.multipartIdentifier());
    } else if (node instanceof UnresolvedView name) {
      table(name.multipartIdentifier());
    } else if (node instanceof UnresolvedTableOrView name) {
      table(name.multipartIdentifier());
    } else if (node instanceof UnresolvedNamespace name) {
      schema(name.multipartIdentifier());
    } else if (node instanceof SetCatalogCommand command) {
      session.discover(command.catalogName());
    } else if (node instanceof PlanWithUnresolvedIdentifier) {
      discoverAll();
    } else if (node instanceof UnresolvedDataSource source) {
      source(source);
    } else if (node instanceof InsertIntoDir insert) {
      Scala.optional(insert.storage().locationUri())
          .ifPresent(uri -> authorize(new Path(uri), Access.WRITE));
    } else if (node instanceof InsertIntoDataSourceDirCommand insert) {
      Scala.optional(insert.storage().locationUri())
          .ifPresent(uri -> authorize(new Path(uri), Access.WRITE));
    } else if (node instanceof V2CreateTablePlan create) {
      refuseManagedFiles(node, create);
    }
    // Some commands hold their table in a field that is not one of their children.
    for (int i = 0; i < node.productArity(); i++) {
      if (node.productElement(i) instanceof LogicalPlan inner
          && !node.children().exists(child -> child == inner)) {
        prepare(inner);
      }
    }
    Scala.list(node.children()).forEach(this::prepare);
  }

  private void relation(UnresolvedRelation relation) {
    Seq<String> parts = relation.multipartIdentifier();
    if (parts.size() == 2
        && parts.last().contains("/")
        && FILE_FORMATS.contains(parts.head().toLowerCase(Locale.ROOT))) {
      authorizeRead(parts.last(), relation.options());
    }
    table(parts);
  }

  private void table(Seq<String> parts) {
    if (parts.size() == 3) {
      requireCatalog(parts.head());
    }
  }

  private void schema(Seq<String> parts) {
    if (parts.size() == 2) {
      requireCatalog(parts.head());
    } else if (parts.size() == 1) {
      session.tryDiscover(parts.head());
    }
  }

  /** Under another plugin's catalog, the first part may be a namespace. */
  private void requireCatalog(String name) {
    String current = session.currentCatalog();
    if (!session.governs(current) && !current.equals(CatalogManager.SESSION_CATALOG_NAME())) {
      session.tryDiscover(name);
    } else if (!session.discover(name) && session.hasServer()) {
      throw Securable.catalog(name).missing();
    }
  }

  /** IDENTIFIER(…) becomes a name only later, so every catalog must be known by then. */
  private void discoverAll() {
    if (session.hasServer()) {
      session
          .connection(Session.SYSTEM_CATALOG)
          .client()
          .catalogNamesAtOnce()
          .forEach(session::discover);
    }
  }

  private void source(UnresolvedDataSource source) {
    if (FILE_FORMATS.contains(source.format().toLowerCase(Locale.ROOT))) {
      Map<String, String> options = Scala.javaMap(source.options());
      Stream.concat(
              Scala.list(source.paths()).stream(),
              Scala.optional(source.options().get("path")).stream())
          .forEach(path -> authorizeRead(path, options));
    }
  }

  /**
   * Spark reports a file system's refusal as "unsupported data source", and Delta as "not a table".
   */
  private void authorizeRead(String text, Map<String, String> options) {
    if (mayBeGoverned(text) && !GLOB.matcher(text).find()) {
      authorize(new Path(text), Access.READ, options);
    }
  }

  private static boolean mayBeGoverned(String path) {
    return path.contains("Volumes")
        || path.contains("__unitystorage")
        || (path.contains(":/") && !path.startsWith("file:"));
  }

  private void authorize(Path path, Access access) {
    if (mayBeGoverned(path.toString())) {
      authorize(path, access, Map.of());
    }
  }

  private void authorize(Path path, Access access, Map<String, String> options) {
    Configuration conf = session.hadoopConf(options);
    if (path.isUriPathAbsolute() && Routing.governs(conf, path)) {
      new Router(conf).authorize(path, access);
    }
  }

  /** By the time the catalog sees it, USING PARQUET looks like a DataFrame writer's default. */
  private void refuseManagedFiles(LogicalPlan plan, V2CreateTablePlan create) {
    if (plan.origin().sqlText().isEmpty()
        || !(create.name() instanceof UnresolvedIdentifier name)) {
      return;
    }
    for (int i = 0; i < plan.productArity(); i++) {
      if (plan.productElement(i) instanceof TableSpecBase spec
          && spec.location().isEmpty()
          && spec.provider().isDefined()) {
        String format = spec.provider().get();
        Optional<ObjectName> table =
            session.governedTable(new ObjectName(Scala.list(name.nameParts())));
        if (!format.equalsIgnoreCase("delta")
            && table.isPresent()
            && !(plan instanceof ReplaceTableAsSelect)) {
          throw TableCreation.managedMustBeDelta(table.get(), format);
        }
      }
    }
  }

  private Optional<Statement> takeOver(LogicalPlan plan) {
    if (plan instanceof ShowCatalogsCommand show) {
      return Optional.of(Containers.showCatalogs(Scala.optional(show.pattern())));
    }
    if (plan instanceof DescribeNamespace describe
        && describe.namespace() instanceof UnresolvedNamespace name) {
      return session
          .governedSchema(new ObjectName(Scala.list(name.multipartIdentifier())))
          .map(schema -> Containers.describeSchema(schema, describe.extended()));
    }
    return ViewPlans.takeOver(session, plan);
  }

  private LogicalPlan stream(UnresolvedRelation relation) {
    Optional<ObjectName> name =
        session.governedTable(new ObjectName(Scala.list(relation.multipartIdentifier())));
    if (name.isEmpty() || name.get().last().contains("/")) {
      return relation;
    }
    ObjectName table = name.get();
    Table loaded =
        SparkErrors.guard(
            () ->
                session
                    .catalog(table.part(0))
                    .loadTable(Identifier.of(new String[] {table.part(1)}, table.last())));
    return GovernedStreamSource.relation(
            session, table.part(0), loaded, relation.options().asCaseSensitiveMap())
        .<LogicalPlan>map(
            source -> {
              LogicalPlan aliased = SubqueryAlias$.MODULE$.apply(Scala.seq(table.parts()), source);
              aliased.copyTagsFrom(relation);
              return aliased;
            })
        .orElse(relation);
  }
}
