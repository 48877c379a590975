package dev.lakegate.catalog;

import dev.lakegate.access.TableHandle;
import dev.lakegate.engine.spark.Columns;
import dev.lakegate.engine.spark.FileLayout;
import dev.lakegate.engine.spark.FileTable;
import dev.lakegate.engine.spark.FileTableWrites;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.TableFiles;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.governance.NewTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;

/** An external file table being created, or having its rows replaced. */
final class StagedFileTable implements StagedTable, SupportsWrite {
  private static final Set<String> RESERVED_PROPERTIES =
      Set.of(
          TableCatalog.PROP_COMMENT,
          TableCatalog.PROP_LOCATION,
          TableCatalog.PROP_PROVIDER,
          TableCatalog.PROP_OWNER,
          TableCatalog.PROP_EXTERNAL);

  private final Session session;
  private final TableCreation.Request request;
  private final boolean replacing;
  private FileLayout layout;
  private boolean written;

  private StagedFileTable(
      Session session, TableCreation.Request request, FileLayout layout, boolean replacing) {
    this.session = session;
    this.request = request;
    this.layout = layout;
    this.replacing = replacing;
  }

  static StagedTable creating(
      Session session, TableCreation.Request request, String format, TableHandle handle) {
    return new StagedFileTable(
        session,
        request,
        layout(request, format, FileTable.optionsIn(request.properties()), handle),
        false);
  }

  static StagedTable replacing(
      Session session, TableCreation.Request request, TableInfo existing, TableHandle handle) {
    FileLayout layout =
        layout(request, existing.format(), FileTable.optionsIn(existing.properties()), handle);
    if (!Columns.same(layout.schema(), Columns.fromCatalog(existing.columns()))
        || !layout.partitionColumns().equals(existing.partitionColumns())) {
      throw new LakegateException(
          ErrorClass.UNSUPPORTED_OPERATION,
          "REPLACE cannot change the columns of the %s table %s. Drop it first, or use a Delta table."
              .formatted(existing.format(), existing.name()));
    }
    String comment = request.properties().get(TableCatalog.PROP_COMMENT);
    if (!layout
            .options()
            .entrySet()
            .containsAll(FileTable.optionsIn(request.properties()).entrySet())
        || (comment != null && !existing.comment().equals(Optional.of(comment)))) {
      throw new LakegateException(
          ErrorClass.UNSUPPORTED_OPERATION,
          "REPLACE cannot change the options or the comment of the %s table %s. Drop it first, which keeps its files."
              .formatted(existing.format(), existing.name()));
    }
    return new StagedFileTable(session, request, layout, true);
  }

  private static FileLayout layout(
      TableCreation.Request request,
      String format,
      Map<String, String> options,
      TableHandle handle) {
    List<String> partitionColumns = new ArrayList<>();
    for (Transform partition : request.partitions()) {
      if (!partition.name().equals("identity")) {
        throw new LakegateException(
            ErrorClass.UNSUPPORTED_OPERATION,
            "A %s table is partitioned by plain columns only. Remove %s."
                .formatted(format, partition.describe()));
      }
      partitionColumns.add(partition.references()[0].fieldNames()[0]);
    }
    if (Stream.of(request.columns())
        .anyMatch(
            column ->
                column.generationExpression() != null || column.identityColumnSpec() != null)) {
      throw new LakegateException(
          ErrorClass.UNSUPPORTED_OPERATION,
          "Generated and identity columns need a Delta table. Leave out USING " + format + ".");
    }
    return new FileLayout(
        handle, format, options, Columns.schema(request.columns()), partitionColumns);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo write) {
    return session.run(
        () -> {
          if (!replacing) {
            if (!NewTables.isEmpty(session, layout.handle())) {
              throw new LakegateException(
                  ErrorClass.INVALID_PATH,
                  layout.handle().location()
                      + " already holds files. Choose an empty folder, or leave out AS SELECT to register those files.");
            }
            // A DataFrame writer's options, such as a CSV header, are needed again to read the
            // files.
            Map<String, String> options = new HashMap<>(write.options().asCaseSensitiveMap());
            options
                .keySet()
                .removeIf(
                    key -> key.matches("(?i)path|__.*") || FileLayout.isFileSystemSetting(key));
            options.putAll(layout.options());
            layout =
                new FileLayout(
                    layout.handle(),
                    layout.format(),
                    options,
                    layout.schema(),
                    layout.partitionColumns());
            layout.makeFolder(session);
          }
          written = true;
          FileTableWrites writes = new FileTableWrites(session, layout, write.options());
          return replacing ? writes.replacingEverything() : writes.creating();
        });
  }

  @Override
  public void commitStagedChanges() {
    session.run(
        () -> {
          if (!replacing) {
            register();
          } else if (!written && !new TableFiles(session, layout).isEmpty()) {
            throw new LakegateException(
                ErrorClass.UNSUPPORTED_OPERATION,
                "REPLACE without a query would delete the files of the %s table %s. To keep them write CREATE TABLE IF NOT EXISTS; to delete them, TRUNCATE TABLE."
                    .formatted(layout.format(), name()));
          }
          return layout;
        });
  }

  private void register() {
    if (!written) {
      layout.makeFolder(session);
      layout = layout.inferred(session);
    }
    Map<String, String> properties = new HashMap<>(request.properties());
    properties
        .keySet()
        .removeIf(key -> RESERVED_PROPERTIES.contains(key) || layout.options().containsKey(key));
    layout
        .options()
        .forEach((key, value) -> properties.put(TableCatalog.OPTION_PREFIX + key, value));
    Map<String, Object> definition =
        new HashMap<>(
            Map.of(
                "columns",
                Columns.toCatalog(layout.schema(), layout.partitionColumns()),
                "properties",
                properties));
    Optional.ofNullable(request.properties().get(TableCatalog.PROP_COMMENT))
        .ifPresent(comment -> definition.put("comment", comment));
    // If this fails the files stay: the folder may by now be another creator's table.
    NewTables.registerExternal(layout.handle(), layout.format(), definition);
  }

  /** A write that fails removes its own files. */
  @Override
  public void abortStagedChanges() {}

  @Override
  public String name() {
    return layout.handle().name().toString();
  }

  @Override
  public Column[] columns() {
    return request.columns();
  }

  @Override
  public Transform[] partitioning() {
    return request.partitions();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return FileTable.WRITE_CAPABILITIES;
  }
}
