package dev.lakegate.engine.spark;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.TableCreation;
import dev.lakegate.engine.delta.GovernedStreamSource;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.governance.Containers;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.DescribeNamespace;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias$;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.command.ShowCatalogsCommand;

/**
 * Runs before Spark resolves a plan. It makes the catalogs that the plan names known, asks for the
 * paths that it names, and takes over the commands that Spark has only for its own catalog.
 */
final class BeforeResolution implements UnaryOperator<LogicalPlan> {
  private final Session session;
  private final NamedCatalogs catalogs;
  private final NamedPaths paths;

  BeforeResolution(Session session) {
    this.session = session;
    this.catalogs = new NamedCatalogs(session);
    this.paths = new NamedPaths(session);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    session.concealSecrets();
    prepare(plan);
    Optional<Statement> statement = takeOver(plan);
    if (statement.isPresent()) {
      return LakegateCommand.of(statement.get());
    }
    if (!plan.containsPattern(TreePattern.UNRESOLVED_RELATION())) {
      return plan;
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
    catalogs.findThoseOf(node);
    paths.authorizeThoseOf(node);
    if (node instanceof V2CreateTablePlan create) {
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
            session.names().governedTable(new ObjectName(Scala.list(name.nameParts())));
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
          .names()
          .governedSchema(new ObjectName(Scala.list(name.multipartIdentifier())))
          .map(schema -> Containers.describeSchema(schema, describe.extended()));
    }
    return ViewPlans.takeOver(session, plan);
  }

  private LogicalPlan stream(UnresolvedRelation relation) {
    Optional<ObjectName> name =
        session.names().governedTable(new ObjectName(Scala.list(relation.multipartIdentifier())));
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
