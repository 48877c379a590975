package dev.lakegate.engine.spark;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.TableInfo;
import dev.lakegate.catalog.TableRename;
import dev.lakegate.catalog.Views;
import dev.lakegate.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.analysis.UnresolvedView;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.AlterViewAs;
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.catalyst.plans.logical.DropView;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RenameTable;
import org.apache.spark.sql.catalyst.plans.logical.SetViewProperties;
import org.apache.spark.sql.catalyst.plans.logical.ShowCreateTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowViews;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias$;
import org.apache.spark.sql.catalyst.plans.logical.UnsetViewProperties;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.V1Table;
import scala.collection.immutable.Seq;

/** Spark has views only in its own catalog. This turns its view commands into Lakegate's. */
public final class ViewPlans {
  private ViewPlans() {}

  static Optional<Statement> takeOver(Session session, LogicalPlan plan) {
    if (plan instanceof CreateView create) {
      List<Views.DeclaredColumn> columns =
          Scala.list(create.userSpecifiedColumns()).stream()
              .map(column -> new Views.DeclaredColumn(column._1(), Scala.optional(column._2())))
              .toList();
      return named(session, create.child())
          .map(
              view ->
                  Views.create(
                      view,
                      new Views.Declaration(
                          create.originalText().get(),
                          columns,
                          Scala.optional(create.comment()),
                          Scala.javaMap(create.properties()),
                          create.viewSchemaMode().toString()),
                      create.allowExisting(),
                      create.replace()));
    }
    if (plan instanceof AlterViewAs alter) {
      return named(session, alter.child()).map(view -> Views.setQuery(view, alter.originalText()));
    }
    if (plan instanceof DropView drop) {
      return named(session, drop.child()).map(view -> Views.drop(view, drop.ifExists()));
    }
    if (plan instanceof SetViewProperties set) {
      return named(session, set.child())
          .map(
              view ->
                  Views.changeProperties(
                      view, properties -> properties.putAll(Scala.javaMap(set.properties()))));
    }
    if (plan instanceof UnsetViewProperties unset) {
      return named(session, unset.child())
          .map(
              view ->
                  Views.changeProperties(
                      view,
                      properties -> Scala.list(unset.propertyKeys()).forEach(properties::remove)));
    }
    if (plan instanceof RenameTable rename) {
      return named(session, rename.child())
          .map(
              table ->
                  TableRename.statement(
                      table, new ObjectName(Scala.list(rename.newName())), rename.isView()));
    }
    if (plan instanceof ShowCreateTable show) {
      return named(session, show.child())
          .flatMap(name -> session.connection(name.part(0)).client().findTable(name))
          .filter(TableInfo::isView)
          .map(Views::showCreate);
    }
    if (plan instanceof ShowViews show) {
      List<String> typed =
          show.namespace() instanceof UnresolvedNamespace name
              ? Scala.list(name.multipartIdentifier())
              : List.of();
      return session
          .names()
          .governedSchema(new ObjectName(typed))
          .map(
              schema ->
                  Views.show(schema, Scala.optional(show.pattern()), temporaryViews(session)));
    }
    return Optional.empty();
  }

  private static List<String> temporaryViews(Session session) {
    return Scala.list(session.spark().sessionState().catalog().listLocalTempViews("*")).stream()
        .map(TableIdentifier::table)
        .toList();
  }

  private static Optional<ObjectName> named(Session session, LogicalPlan name) {
    Seq<String> parts;
    if (name instanceof UnresolvedIdentifier identifier) {
      parts = identifier.nameParts();
      // A temporary view does not hide the name that a new view is to have.
      if (!identifier.allowTemp() && parts.size() == 1) {
        return session
            .names()
            .governedTable(session.names().complete(ObjectName.of(parts.head()), 3));
      }
    } else if (name instanceof UnresolvedView view) {
      parts = view.multipartIdentifier();
    } else if (name instanceof UnresolvedTableOrView either) {
      parts = either.multipartIdentifier();
    } else {
      return Optional.empty();
    }
    return session
        .names()
        .governedTable(new ObjectName(Scala.list(parts)))
        .filter(table -> !table.last().contains("/"));
  }

  /**
   * Spark labels every view as its own catalog's, so {@code catalog.schema.view.column} would not
   * resolve.
   */
  static LogicalPlan requalify(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.SUBQUERY_ALIAS())) {
      return plan;
    }
    return plan.resolveOperatorsUp(
        Scala.total(
            node -> {
              if (node instanceof SubqueryAlias alias
                  && alias.child() instanceof View view
                  && !view.isTempView()
                  && alias.identifier().qualifier().contains(CatalogManager.SESSION_CATALOG_NAME())
                  && !view.desc()
                      .identifier()
                      .nameParts()
                      .contains(CatalogManager.SESSION_CATALOG_NAME())) {
                return SubqueryAlias$.MODULE$.apply(view.desc().identifier().nameParts(), view);
              }
              return node;
            }));
  }

  public static Table table(Session session, String catalog, TableInfo view) {
    CatalogTable described = CatalogTables.ofView(catalog, view);
    Scala.optional(described.viewCatalogAndNamespace().headOption())
        .ifPresent(session::tryDiscover);
    return new V1Table(described);
  }
}
