package dev.lakegate.catalog;

import dev.lakegate.access.Connection;
import dev.lakegate.access.TableHandle;
import dev.lakegate.engine.delta.ColumnMapping;
import dev.lakegate.engine.delta.DeltaDefinition;
import dev.lakegate.engine.delta.DeltaOperationsCatalog;
import dev.lakegate.engine.delta.ManagedContract;
import dev.lakegate.engine.spark.Columns;
import dev.lakegate.engine.spark.FileLayout;
import dev.lakegate.engine.spark.FileTable;
import dev.lakegate.engine.spark.Scala;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.governance.NewTables;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Transform;

/**
 * CREATE and REPLACE. Files are written first and the name registered last, so no table is ever
 * half made.
 */
public final class TableCreation {
  public enum Mode {
    CREATE,
    REPLACE,
    CREATE_OR_REPLACE
  }

  /** What the statement asks for. */
  @SuppressWarnings("ArrayRecordComponent") // Spark takes and gives arrays.
  public record Request(
      Identifier table, Column[] columns, Transform[] partitions, Map<String, String> properties) {
    Optional<String> location() {
      return Optional.ofNullable(properties.get(TableCatalog.PROP_LOCATION));
    }

    Request with(Map<String, String> changed) {
      return new Request(table, columns, partitions, changed);
    }
  }

  private final Session session;
  private final String catalog;
  private final TableLoader tables;

  public TableCreation(Session session, String catalog, TableLoader tables) {
    this.session = session;
    this.catalog = catalog;
    this.tables = tables;
  }

  public StagedTable stage(Request request, Mode mode) {
    ObjectName typed =
        tables.name(request.table()).orElseThrow(() -> notInASchema(request.table()));
    request.properties().keySet().forEach(TableCreation::refuseStorageKey);
    Optional<TableInfo> existing = tables.find(request.table());
    if (existing.isPresent()) {
      if (mode == Mode.CREATE) {
        throw SparkErrors.raise(new TableAlreadyExistsException(Scala.seq(typed.parts())));
      }
      return replace(request, existing.get());
    }
    if (mode == Mode.REPLACE) {
      throw SparkErrors.raise(new NoSuchTableException(Scala.seq(typed.parts())));
    }
    Connection connection = session.connection(catalog);
    ObjectName name = NewTables.storedName(connection, typed);
    String format = format(request, "delta");
    if (format.equals("delta")) {
      return createDelta(
          request,
          request.location().isPresent()
              ? NewTables.external(
                  connection, name, request.location().get(), TableHandle.Kind.EXTERNAL_DELTA)
              : NewTables.managed(connection, name));
    }
    String location = request.location().orElseThrow(() -> managedMustBeDelta(name, format));
    FileTable.requireFormat(format);
    if (connection.client().dialect() == Dialect.DATABRICKS) {
      throw new LakegateException(
          ErrorClass.UNSUPPORTED_OPERATION,
          "Databricks lets other engines create Delta tables only. Create %s there, or write USING delta."
              .formatted(name));
    }
    return StagedFileTable.creating(
        session,
        request,
        format,
        NewTables.external(connection, name, location, TableHandle.Kind.EXTERNAL_FILES).handle());
  }

  /** A DataFrame writer always names a format: Spark's default, if the user named none. */
  private String format(Request request, String unnamed) {
    String named =
        request
            .properties()
            .getOrDefault(TableCatalog.PROP_PROVIDER, unnamed)
            .toLowerCase(Locale.ROOT);
    return request.location().isEmpty() && named.equalsIgnoreCase(session.defaultFormat())
        ? unnamed
        : named;
  }

  private StagedTable createDelta(Request request, NewTables.Place place) {
    TableHandle handle = place.handle();
    boolean managed = handle.kind() == TableHandle.Kind.MANAGED_DELTA;
    Map<String, String> properties = deltaProperties(request, place.requiredProperties());
    properties.put(TableCatalog.PROP_LOCATION, handle.location().toPath().toString());
    if (managed) {
      properties.put(TableCatalog.PROP_IS_MANAGED_LOCATION, "true");
    }
    // Files at a place that was empty, under a log that we committed, are ours to remove.

    AtomicBoolean registering = new AtomicBoolean();
    AtomicBoolean registered = new AtomicBoolean();
    Runnable register =
        () -> {
          registering.set(true);
          DeltaDefinition.at(session, handle).register(handle);
          registered.set(true);
        };
    return new StagedDeltaTable(
        session,
        delta(register),
        request.with(properties),
        handle,
        false,
        failure -> {
          // An external folder is never cleared: it may by now be another creator's table.
          if (managed
              && !registered.get()
              && (!registering.get() || NewTables.surelyFailed(failure))) {
            NewTables.discard(session, handle);
          }
        });
  }

  private StagedTable replace(Request request, TableInfo existing) {
    // Refuses a view, and a caller who may not write.
    tables.load(request.table(), Access.WRITE);
    TableHandle handle = TableLoader.handle(session.connection(catalog), existing);
    String format = format(request, existing.format());
    if (!format.equals(existing.format())
        || request
            .location()
            .filter(url -> !StorageUrl.parse(url).equals(handle.location()))
            .isPresent()) {
      throw new LakegateException(
          ErrorClass.UNSUPPORTED_OPERATION,
          "%s is a %s table at %s, and REPLACE can change neither. Drop it first."
              .formatted(existing.name(), existing.format(), handle.location()));
    }
    if (!existing.isDelta()) {
      return StagedFileTable.replacing(session, request, existing, handle);
    }
    Map<String, String> kept =
        existing.isCatalogManaged() ? ManagedContract.keptFrom(existing.properties()) : Map.of();
    Map<String, String> properties = deltaProperties(request, kept);
    ColumnMapping.keptFrom(existing.properties()).forEach(properties::putIfAbsent);
    // With a location, Delta would record the change in Spark's own catalog.
    properties.remove(TableCatalog.PROP_LOCATION);
    return new StagedDeltaTable(
        session, delta(() -> {}), request.with(properties), handle, true, failure -> {});
  }

  private static Map<String, String> deltaProperties(
      Request request, Map<String, String> required) {
    Map<String, String> properties = new HashMap<>(request.properties());
    // SHOW CREATE TABLE prints these, and they belong to the table that it described.
    properties
        .keySet()
        .removeIf(
            key ->
                key.matches(
                    "io\\.unitycatalog\\.tableId|delta\\.feature\\.catalogManaged|delta\\.rowTracking\\.materialized.*"));
    required.forEach(
        (key, value) -> {
          if (!value.equalsIgnoreCase(properties.getOrDefault(key, value))) {
            throw new LakegateException(
                ErrorClass.INVALID_PARAMETER_VALUE,
                "The catalog requires %s = %s on a managed table. Leave it out, or give the table a LOCATION."
                    .formatted(key, value));
          }
          properties.put(key, value);
        });
    ColumnMapping.neededFor(Columns.schema(request.columns())).forEach(properties::putIfAbsent);
    properties.put(TableCatalog.PROP_PROVIDER, "delta");
    return properties;
  }

  private StagingTableCatalog delta(Runnable register) {
    return new DeltaOperationsCatalog(catalog, table -> tables.load(table, Access.READ), register)
        .catalog();
  }

  static void refuseStorageKey(String key) {
    if (FileLayout.isFileSystemSetting(key)) {
      throw new LakegateException(
          ErrorClass.INVALID_PARAMETER_VALUE,
          "A table cannot hold the file system setting "
              + key
              + ", which everyone could read. Remove it: the catalog supplies credentials.");
    }
  }

  public static LakegateException managedMustBeDelta(ObjectName table, String format) {
    return new LakegateException(
        ErrorClass.UNSUPPORTED_OPERATION,
        "A managed table is always Delta. Leave out USING %s, or give %s a LOCATION."
            .formatted(format, table));
  }

  private LakegateException notInASchema(Identifier table) {
    return new LakegateException(
        ErrorClass.INVALID_NAME,
        catalog + "." + table + " is not a table's name. Write catalog.schema.table.");
  }
}
