package dev.lakegate.engine.spark;

import static java.util.Objects.requireNonNullElse;

import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.FileTree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.connector.write.SupportsOverwrite;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.AlwaysTrue;
import org.apache.spark.sql.sources.EqualNullSafe;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Writes to a file table. An overwrite adds the new files first and removes the old ones after, so
 * a job that fails, or that reads the table it writes, loses nothing.
 */
public final class FileTableWrites implements SupportsOverwrite {
  private static final String REPLACE_PARTITIONS = "lakegate.replacePartitions";
  private final Session session;
  private final TableFiles files;
  private final FileLayout layout;
  private final CaseInsensitiveStringMap writeOptions;

  /** The partition values whose files are replaced. Null if the write only appends. */
  private @Nullable Map<String, Optional<Object>> replaced;

  private boolean everything;
  private boolean creating;

  public FileTableWrites(
      Session session, FileLayout layout, CaseInsensitiveStringMap writeOptions) {
    this.session = session;
    this.files = new TableFiles(session, layout);
    this.layout = layout;
    this.writeOptions = writeOptions;
  }

  /**
   * Spark has no dynamic overwrite for this kind of table, so it becomes an append that says so.
   */
  static LogicalPlan rewriteDynamicOverwrite(LogicalPlan plan) {
    if (plan instanceof OverwritePartitionsDynamic write
        && write.table() instanceof DataSourceV2Relation relation
        && relation.table() instanceof FileTable) {
      Map<String, String> options = Scala.javaMap(write.writeOptions());
      options.put(REPLACE_PARTITIONS, "true");
      return new AppendData(
          write.table(),
          write.query(),
          Scala.map(options),
          write.isByName(),
          Option.empty(),
          Option.empty());
    }
    return plan;
  }

  @Override
  public WriteBuilder overwrite(Filter[] filters) {
    Map<String, Optional<Object>> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Filter filter : filters) {
      if (filter instanceof EqualTo equal && isPartition(equal.attribute())) {
        values.put(equal.attribute(), Optional.of(equal.value()));
      } else if (filter instanceof EqualNullSafe equal && isPartition(equal.attribute())) {
        values.put(equal.attribute(), Optional.ofNullable(equal.value()));
      } else if (filter instanceof IsNull absent && isPartition(absent.attribute())) {
        values.put(absent.attribute(), Optional.empty());
      } else if (!(filter instanceof AlwaysTrue)) {
        throw new LakegateException(
            ErrorClass.UNSUPPORTED_OPERATION,
            "A "
                + layout.format()
                + " table is overwritten whole or by partition. To replace other rows, use a Delta table.");
      }
    }
    replaced = values;
    return this;
  }

  private boolean isPartition(String column) {
    return layout.partitionColumns().stream().anyMatch(column::equalsIgnoreCase);
  }

  @Override
  public Write build() {
    return (V1Write) () -> (data, overwrite) -> write(data);
  }

  /** An overwrite of all rows, whatever the table's options say of partitions. */
  public WriteBuilder replacingEverything() {
    everything = true;
    return truncate();
  }

  /** The first rows of a table, which no other writer's may join. */
  public WriteBuilder creating() {
    creating = true;
    return replacingEverything();
  }

  private void write(Dataset<Row> data) {
    files.prepareForWrite();
    FileTransaction.Replacement replacement = null;
    if (replaced != null || isDynamic()) {
      Set<String> known = creating ? Set.of() : committedNames();
      replacement = new FileTransaction.Replacement(known, this::inScope);
    }
    new FileTransaction(session, layout, replacement)
        .write(data, writeOptions.asCaseSensitiveMap());
  }

  private Set<String> committedNames() {
    return TableFiles.in(files.partitions(CommittedFiles.of(session, layout), Map.of())).keySet();
  }

  private Map<String, FileTree.Entry> inScope(FileIndex index, Set<String> added) {
    List<TableFiles.Partition> all =
        files.partitions(index, requireNonNullElse(replaced, Map.of()));
    return TableFiles.in(isDynamic() ? writtenTo(all, added) : all);
  }

  /** By value, as another writer may have spelt a folder month=01 where Spark writes month=1. */
  private static List<TableFiles.Partition> writtenTo(
      List<TableFiles.Partition> all, Set<String> added) {
    Set<String> folders = added.stream().map(FileTableWrites::folderOf).collect(Collectors.toSet());
    Set<InternalRow> values =
        all.stream()
            .filter(
                partition ->
                    partition.files().stream()
                        .anyMatch(file -> folders.contains(folderOf(file.relative()))))
            .map(TableFiles.Partition::values)
            .collect(Collectors.toSet());
    return all.stream().filter(partition -> values.contains(partition.values())).toList();
  }

  private static String folderOf(String name) {
    return name.substring(0, name.lastIndexOf('/') + 1);
  }

  private boolean isDynamic() {
    String key = DataSourceUtils.PARTITION_OVERWRITE_MODE();
    String mode =
        writeOptions.getOrDefault(key, new CaseInsensitiveStringMap(layout.options()).get(key));
    return writeOptions.getBoolean(REPLACE_PARTITIONS, false)
        || (replaced != null
            && !everything
            && !layout.partitionColumns().isEmpty()
            && "dynamic".equalsIgnoreCase(mode));
  }

  public void removeAll() {
    files.prepareForWrite();

    new FileTransaction(
            session, layout, new FileTransaction.Replacement(committedNames(), this::inScope))
        .writeNothing();
  }
}
