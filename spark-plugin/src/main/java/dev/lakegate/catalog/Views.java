package dev.lakegate.catalog;

import static java.util.stream.Collectors.joining;

import dev.lakegate.engine.spark.AnalyzedView;
import dev.lakegate.engine.spark.Columns;
import dev.lakegate.engine.spark.Scala;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SqlText;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.clone.ResumableStaging;
import dev.lakegate.sql.governance.Redefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The statements on views that the catalog stores. */
public final class Views {
  /** Spark keeps what it needs to resolve a view in properties that start with this. */
  private static final String SPARK_PREFIX = "view.";

  public record DeclaredColumn(String name, Optional<String> comment) {}

  /** A view as CREATE VIEW gives it. */
  public record Declaration(
      String query,
      List<DeclaredColumn> columns,
      Optional<String> comment,
      Map<String, String> properties,
      String schemaMode) {
    /** The query's columns under the declared names, if there are any. */
    public StructType schemaFor(ObjectName view, StructType queried) {
      if (!columns.isEmpty() && columns.size() != queried.size()) {
        throw new LakegateException(
            ErrorClass.INVALID_PARAMETER_VALUE,
            "The view %s names %d column(s), and its query gives %d. Make them agree."
                .formatted(view, columns.size(), queried.size()));
      }
      StructType named = new StructType();
      for (int i = 0; i < queried.size(); i++) {
        StructField source = queried.fields()[i];
        StructField field =
            DataTypes.createStructField(
                columns.isEmpty() ? source.name() : columns.get(i).name(),
                source.dataType(),
                source.nullable());
        Optional<String> comment =
            columns.isEmpty() ? Scala.optional(source.getComment()) : columns.get(i).comment();
        named = named.add(comment.map(field::withComment).orElse(field));
      }
      return named;
    }
  }

  private Views() {}

  public static Statement create(
      ObjectName name, Declaration declaration, boolean ifNotExists, boolean replace) {
    return Statement.action(
        "CREATE VIEW",
        session -> {
          CatalogClient client = session.connection(name.part(0)).client();
          Optional<TableInfo> existing = client.findTable(name);
          if (existing.isEmpty()) {
            Securable view = client.newName(Securable.table(name));
            client.create(
                view, definition(session, name, declaration), DeltaTables.toCreate(view.name()));
          } else if (replace) {
            redefine(session, name, definition(session, name, declaration));
          } else if (!ifNotExists) {
            throw existing.get().securable().duplicate();
          }
        });
  }

  public static Statement setQuery(ObjectName name, String query) {
    return Statement.action(
        "ALTER VIEW",
        session -> {
          TableInfo view = view(session, name);
          String mode = view.properties().getOrDefault("view.schemaMode", "");
          redefine(
              session,
              name,
              definition(
                  session,
                  name,
                  new Declaration(query, List.of(), view.comment(), userProperties(view), mode)));
        });
  }

  public static Statement changeProperties(ObjectName name, Consumer<Map<String, String>> change) {
    return Statement.action(
        "ALTER VIEW",
        session -> {
          Map<String, String> properties = view(session, name).properties();
          change.accept(properties);
          Optional<String> comment =
              Optional.ofNullable(properties.remove(TableCatalog.PROP_COMMENT));
          redefine(
              session,
              name,
              comment.isPresent()
                  ? Map.of("properties", properties, "comment", comment.get())
                  : Map.of("properties", properties));
        });
  }

  private static void redefine(Session session, ObjectName name, Map<String, Object> fields) {
    new Redefinition(session.connection(name.part(0)).client(), view(session, name)).change(fields);
    session.refresh(name);
  }

  private static Map<String, Object> definition(
      Session session, ObjectName name, Declaration declaration) {
    AnalyzedView query = AnalyzedView.of(session, name, declaration);
    if (query.viewsUsed().stream().anyMatch(name::matches)) {
      throw new LakegateException(
          ErrorClass.RECURSIVE_VIEW,
          "The view %s would depend on itself (its query uses %s). Base it on tables or on other views."
              .formatted(
                  name,
                  query.viewsUsed().stream()
                      .map(ObjectName::toString)
                      .distinct()
                      .collect(joining(", "))));
    }
    return Map.of(
        "table_type", "VIEW",
        "view_definition", declaration.query(),
        "columns", Columns.toCatalog(query.schema(), List.of()),
        "properties", query.properties(),
        "comment", declaration.comment().orElse(""));
  }

  public static Statement drop(ObjectName name, boolean ifExists) {
    return Statement.action(
        "DROP VIEW",
        session -> {
          CatalogClient client = session.connection(name.part(0)).client();
          if (!ifExists || client.findTable(name).isPresent()) {
            client.delete(view(session, name).securable(), false);
          }
        });
  }

  public static Statement show(
      ObjectName schema, Optional<String> pattern, List<String> temporaryViews) {
    return Statement.query(
        "SHOW VIEWS",
        "namespace STRING, viewName STRING, isTemporary BOOLEAN",
        session ->
            Stream.concat(
                    session.connection(schema.part(0)).client().tables(schema, false).stream()
                        .filter(table -> table.isView() && !ResumableStaging.isMarker(table.name()))
                        .map(view -> Statement.row(view.name().part(1), view.name().last(), false)),
                    temporaryViews.stream().map(view -> Statement.row("", view, true)))
                .filter(row -> SqlText.matches(row.getString(1), pattern))
                .toList());
  }

  public static Statement showCreate(TableInfo view) {
    String columns =
        view.columns().stream()
            .map(
                column ->
                    ObjectName.quote(column.name())
                        + comment(" ", Optional.ofNullable(column.comment())))
            .collect(joining(",\n  "));
    String properties =
        userProperties(view).entrySet().stream()
            .map(entry -> SqlText.quote(entry.getKey()) + " = " + SqlText.quote(entry.getValue()))
            .collect(joining(",\n  "));
    String sql =
        "CREATE VIEW %s (\n  %s)%s%s\nAS %s\n"
            .formatted(
                view.name(),
                columns,
                comment("\n", view.comment()),
                properties.isEmpty() ? "" : "\nTBLPROPERTIES (\n  " + properties + ")",
                view.text("view_definition").orElse(""));
    return Statement.query(
        "SHOW CREATE TABLE", "createtab_stmt STRING", session -> List.of(Statement.row(sql)));
  }

  private static String comment(String separator, Optional<String> comment) {
    return comment.map(text -> separator + "COMMENT " + SqlText.quote(text)).orElse("");
  }

  private static Map<String, String> userProperties(TableInfo view) {
    Map<String, String> properties = view.properties();
    properties.keySet().removeIf(key -> key.startsWith(SPARK_PREFIX));
    return properties;
  }

  private static TableInfo view(Session session, ObjectName name) {
    TableInfo info = session.connection(name.part(0)).client().table(name);
    if (!info.isView()) {
      throw wrongKind(info);
    }
    return info;
  }

  /** For a table statement on a view, or a view statement on a table. */
  public static LakegateException wrongKind(TableInfo info) {
    return new LakegateException(
        ErrorClass.WRONG_COMMAND_FOR_OBJECT_TYPE,
        info.isView()
            ? info.name()
                + " is a view, not a table. Use a VIEW statement, or name the table under it."
            : info.name()
                + " is a table, not a view. Use a TABLE statement, or choose another name.");
  }
}
