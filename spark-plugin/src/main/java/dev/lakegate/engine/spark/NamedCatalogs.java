package dev.lakegate.engine.spark;

import dev.lakegate.catalog.Securable;
import org.apache.spark.sql.catalyst.analysis.PlanWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.analysis.UnresolvedView;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.execution.command.SetCatalogCommand;
import scala.collection.immutable.Seq;

/** Makes the catalogs that a plan names known to Spark, before it looks for them. */
final class NamedCatalogs {
  private final Session session;

  NamedCatalogs(Session session) {
    this.session = session;
  }

  void findThoseOf(LogicalPlan node) {
    if (node instanceof UnresolvedRelation relation) {
      table(relation.multipartIdentifier());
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
    }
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
}
