package dev.lakegate.sql.governance;

import static java.util.stream.Collectors.joining;

import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Inventory;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SqlText;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.Row;

/** The CATALOG and SCHEMA statements. */
public final class Containers {
  private Containers() {}

  static Statement create(
      Named container,
      boolean ifNotExists,
      Optional<StorageUrl> managedLocation,
      Optional<String> comment,
      Map<String, String> properties) {
    return Statement.action(
        "CREATE " + container.type().sql(),
        session -> create(session, container, ifNotExists, managedLocation, comment, properties));
  }

  /** For Spark's own CREATE SCHEMA. */
  public static void createSchema(
      Session session, ObjectName name, Optional<String> comment, Map<String, String> properties) {
    create(
        session,
        new Named(SecurableType.SCHEMA, name),
        false,
        Optional.empty(),
        comment,
        properties);
  }

  private static void create(
      Session session,
      Named container,
      boolean ifNotExists,
      Optional<StorageUrl> managedLocation,
      Optional<String> comment,
      Map<String, String> properties) {
    Map<String, Object> fields = new HashMap<>(Map.of("properties", properties));
    comment.ifPresent(text -> fields.put("comment", text));
    managedLocation.ifPresent(url -> fields.put("storage_root", url.toCatalog()));
    container.create(
        session,
        ifNotExists,
        (client, securable) -> {
          refuseReservedName(securable);
          Placement.create(client, securable, fields, managedLocation, "CREATE MANAGED STORAGE");
        });
    session.discover(container.in(session).name().part(0));
  }

  private static void refuseReservedName(Securable securable) {
    String reserved =
        securable.type() == SecurableType.CATALOG ? Session.SYSTEM_CATALOG : "information_schema";
    if (securable.name().last().equals(reserved)) {
      throw new LakegateException(
          ErrorClass.INVALID_NAME, "The name " + reserved + " is reserved. Choose another.");
    }
  }

  static Statement setManagedLocation(Named container, StorageUrl url) {
    return Statement.action(
        "ALTER " + container.type().sql(),
        session -> {
          Securable securable = container.in(session);
          CatalogClient client = session.client(securable);
          client.denials().requireLocation(url);
          client.update(securable, Map.of("storage_root", url.toCatalog()));
          // The open-source server says yes and changes nothing.
          if (!client.get(securable).storageRoot().equals(Optional.of(url))) {
            throw new LakegateException(
                ErrorClass.UNSUPPORTED_OPERATION,
                "This server cannot change the managed location of the %s. Create another %s at %s and DEEP CLONE the tables into it."
                    .formatted(securable, securable.type().noun(), url));
          }
        });
  }

  static Statement dropCatalog(Named catalog, boolean ifExists, boolean cascade) {
    return Statement.action(
        "DROP CATALOG",
        session ->
            catalog.drop(
                session,
                ifExists,
                (client, securable) -> {
                  List<SecurableInfo> schemas =
                      client.list(SecurableType.SCHEMA, securable).stream()
                          .filter(schema -> !schema.name().last().equals("information_schema"))
                          .toList();
                  if (!cascade && !schemas.isEmpty()) {
                    throw Dependents.inUse(securable, schemas, "Drop them first, or add CASCADE.");
                  }
                  client.delete(securable, cascade);
                }));
  }

  static Statement useCatalog(String name) {
    return Statement.action(
        "USE CATALOG",
        session -> {
          if (!session.discover(name)) {
            throw Securable.catalog(name).missing();
          }
          if (session.governs(name) && !name.equalsIgnoreCase(Session.SYSTEM_CATALOG)) {
            session.connection(name).client().get(Securable.catalog(name));
          }
          session.use(name);
        });
  }

  /** In place of Spark's, which knows only the catalogs that the session has already used. */
  public static Statement showCatalogs(Optional<String> pattern) {
    return Statement.query(
        "SHOW CATALOGS",
        "catalog STRING",
        session -> {
          Set<String> names = new TreeSet<>(session.otherCatalogs());
          names.addAll(session.handDeclaredCatalogs());
          if (session.hasServer()) {
            names.add(Session.SYSTEM_CATALOG);
            new Inventory(session.connection(Session.SYSTEM_CATALOG).client())
                .catalogs()
                .forEach(info -> names.add(info.name().last()));
          }
          return names.stream()
              .filter(name -> SqlText.matches(name, pattern))
              .map(name -> Statement.row(name))
              .toList();
        });
  }

  static Statement describeCatalog(Named catalog, boolean extended) {
    return Statement.query(
        "DESCRIBE CATALOG",
        "info_name STRING, info_value STRING",
        session -> {
          SecurableInfo info = catalog.get(session);
          List<Row> rows =
              new ArrayList<>(
                  List.of(
                      item("Catalog Name", Optional.of(info.name().last())),
                      item("Comment", info.comment()),
                      item("Owner", info.owner()),
                      item("Catalog Type", Optional.of(catalogType(info)))));
          if (extended) {
            rows.addAll(audit(info));
            rows.add(item("Storage Root", info.storageRoot()));
            rows.add(item("Storage Location", info.location()));
          }
          return rows;
        });
  }

  private static String catalogType(SecurableInfo catalog) {
    return catalog
        .text("catalog_type")
        .filter(type -> !type.equals("MANAGED_CATALOG"))
        .orElse("Regular");
  }

  public static Statement describeSchema(ObjectName schema, boolean extended) {
    return Statement.query(
        "DESCRIBE SCHEMA",
        "database_description_item STRING, database_description_value STRING",
        session -> {
          SecurableInfo info = new Named(SecurableType.SCHEMA, schema).get(session);
          List<Row> rows =
              new ArrayList<>(
                  List.of(
                      item("Catalog Name", Optional.of(info.name().part(0))),
                      item("Namespace Name", Optional.of(info.name().last())),
                      item("Comment", info.comment()),
                      item("Location", info.location()),
                      item("RootLocation", info.storageRoot()),
                      item("Owner", info.owner())));
          if (extended) {
            rows.addAll(audit(info));
            String properties =
                info.properties().entrySet().stream()
                    .map(entry -> "(" + entry.getKey() + "," + entry.getValue() + ")")
                    .collect(joining(", "));
            rows.add(
                item(
                    "Properties",
                    Optional.of(properties)
                        .filter(text -> !text.isEmpty())
                        .map(text -> "(" + text + ")")));
          }
          return rows;
        });
  }

  private static List<Row> audit(SecurableInfo info) {
    return List.of(
        item("Created By", info.text("created_by")),
        item("Created At", info.time("created_at")),
        item("Updated By", info.text("updated_by")),
        item("Updated At", info.time("updated_at")));
  }

  private static Row item(String name, Optional<?> value) {
    return Statement.row(name, value.map(Object::toString).orElse(""));
  }
}
