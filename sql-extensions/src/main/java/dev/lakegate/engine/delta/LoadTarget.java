package dev.lakegate.engine.delta;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.spark.Columns;
import dev.lakegate.engine.spark.Scala;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkTables;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.ingest.LoadHistory;
import dev.lakegate.sql.ingest.infer.Declared;
import io.delta.exceptions.DeltaConcurrentModificationException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.delta.ColumnWithDefaultExprUtils;
import org.apache.spark.sql.delta.DeltaOptions;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.SetTransaction;
import org.apache.spark.sql.delta.catalog.DeltaTableV2;
import org.apache.spark.sql.delta.commands.WriteIntoDelta;
import org.apache.spark.sql.delta.schema.SchemaMergingUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;
import scala.Option;

/** A Delta table as one load sees it. The load commits on top of this version, or conflicts. */
public final class LoadTarget {
  private static final int PARALLEL_DELETES = 32;

  private final Session session;
  private final ObjectName name;
  private final DeltaTableV2 table;
  private final LoadTransaction load;
  private final OptimisticTransaction transaction;

  private LoadTarget(Session session, ObjectName name, DeltaTableV2 table) {
    this.session = session;
    this.name = name;
    this.table = table;
    this.load = new LoadTransaction(session, table);
    this.transaction = load.delta();
  }

  /** Empty if there is no table of that name. */
  public static Optional<LoadTarget> find(Session session, ObjectName name) {
    return SparkTables.loadForWrite(session, name)
        .map(
            found -> {
              if (found instanceof DeltaTableV2 delta) {
                return new LoadTarget(session, name, delta);
              }
              throw new LakegateException(
                  ErrorClass.WRONG_COMMAND_FOR_OBJECT_TYPE,
                  name
                      + " is not a Delta table, which COPY INTO needs. Use INSERT with read_files.");
            })
        .filter(target -> target.transaction.readVersion() >= 0);
  }

  /** Whether a failure means that another writer came first, and nothing was committed. */
  public static boolean isConflict(Throwable failure) {
    return failure instanceof DeltaConcurrentModificationException;
  }

  /**
   * Cancels the entries of a table's history that a clone does not bring. The clone removes their
   * rows, and Delta cannot remove a transaction id.
   */
  static List<SetTransaction> undoneLoads(Snapshot table, List<SetTransaction> cloned) {
    if (!table.metadata().getConfiguration().containsKey(LoadHistory.PROPERTY)) {
      return List.of();
    }
    Set<String> kept = cloned.stream().map(SetTransaction::appId).collect(Collectors.toSet());
    return LoadTransaction.cancellations(table, kept);
  }

  public StructType columns() {
    return transaction.metadata().schema();
  }

  /** Whether Delta computes the column's values when a write leaves it out. */
  public boolean isComputed(StructField column) {
    return ColumnWithDefaultExprUtils.columnHasDefaultExpr(transaction.protocol(), column, false);
  }

  public LoadHistory history() {
    return load.history(name);
  }

  /** For a load that has read the {@link #history} and found no new file. */
  public void settleHistory() {
    load.settle();
  }

  /** Fails as {@link #append} would, on a type or a constraint, and writes nothing. */
  public void check(Dataset<Row> rows) {
    ConstraintCheck.run(session, transaction, merged(rows.schema()), rows);
  }

  /** Writes the rows, and commits them with the history's new entries and any new columns. */
  public void append(Dataset<Row> rows, String historyId, List<String> entries) {
    updateMetadata(rows.schema(), historyId);
    DeltaOptions options =
        new DeltaOptions(
            Scala.<String, String>map(Map.of()), session.spark().sessionState().conf());
    List<Action> actions =
        Scala.list(
            new WriteIntoDelta(
                    table.deltaLog(),
                    SaveMode.Append,
                    options,
                    Scala.seq(List.of()),
                    Scala.map(Map.of()),
                    rows,
                    table.catalogTable(),
                    Option.empty(),
                    false)
                .write(transaction, session.spark(), Option.empty(), false));
    try {
      load.commit(actions, entries, new LoadOperation(LoadOperation.LOAD, options.userMetadata()));
    } catch (DeltaConcurrentModificationException lostRace) {
      discard(actions);
      throw lostRace;
    }
  }

  /** No VACUUM would ever remove these from a managed table. */
  private void discard(List<Action> written) {
    try {
      FileSystem fs =
          table.deltaLog().dataPath().getFileSystem(table.deltaLog().newDeltaHadoopConf());
      Parallel.forEachIo(
          written.stream()
              .filter(AddFile.class::isInstance)
              .map(file -> ((AddFile) file).absolutePath(table.deltaLog()))
              .iterator(),
          PARALLEL_DELETES,
          file -> fs.delete(file, false));
    } catch (IOException e) {
      LoggerFactory.getLogger(LoadTarget.class)
          .warn("Unused files remain in {}: {}", table.name(), e.getMessage());
    }
  }

  /** The columns of some rows, in the order and the types that the table would give them. */
  public StructType arranged(StructType written) {
    return Columns.storable(
        new StructType(
            Stream.of(merged(written).fields())
                .filter(column -> Declared.find(written, column.name()).isPresent())
                .map(
                    column ->
                        DataTypes.createStructField(
                            column.name(), column.dataType().asNullable(), true))
                .toArray(StructField[]::new)));
  }

  private StructType merged(StructType written) {
    return SchemaMergingUtils.mergeSchemas(
        columns(),
        written.asNullable(),
        false,
        true,
        SchemaMergingUtils.mergeSchemas$default$5(),
        false);
  }

  private void updateMetadata(StructType written, String historyId) {
    Metadata old = transaction.metadata();
    StructType columns = merged(written);
    Map<String, String> properties = new HashMap<>(old.getConfiguration());
    properties.put(LoadHistory.PROPERTY, historyId);
    if (old.schema().isEmpty()) {
      ColumnMapping.neededFor(columns).forEach(properties::putIfAbsent);
    }
    if (!columns.equals(old.schema()) || !properties.equals(old.getConfiguration())) {
      transaction.updateMetadata(
          old.copy(
              old.id(),
              old.name(),
              old.description(),
              old.format(),
              columns.json(),
              old.partitionColumns(),
              Scala.map(properties),
              old.createdTime()),
          false);
    }
  }

  /** Whether new columns of these names must wait for column mapping to be turned on. */
  public boolean needsMappingFor(StructType written) {
    return !columns().isEmpty()
        && !ColumnMapping.neededFor(written).isEmpty()
        && transaction.metadata().columnMappingMode().name().equals("none");
  }
}
