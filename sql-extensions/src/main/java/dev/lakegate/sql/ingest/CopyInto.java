package dev.lakegate.sql.ingest;

import static java.util.stream.Collectors.joining;

import dev.lakegate.catalog.Access;
import dev.lakegate.engine.delta.ColumnMapping;
import dev.lakegate.engine.delta.LoadTarget;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.engine.spark.ingest.FilesTable;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.UserPaths;
import dev.lakegate.sql.grammar.LakegateSqlParser;
import dev.lakegate.sql.ingest.infer.Declared;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.CreateTableWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** COPY INTO: loads the files that a table does not have yet, in one commit. */
public final class CopyInto {
  private static final String COLUMNS =
      "num_affected_rows BIGINT, num_inserted_rows BIGINT, num_skipped_corrupt_files BIGINT,"
          + " num_rescued_rows BIGINT, num_loaded_files BIGINT, num_skipped_files BIGINT";
  private static final int MAX_ATTEMPTS = 20;
  private static final int PREVIEW_ROWS = 50;
  private static final Set<ErrorClass> ROW_ERRORS =
      Set.of(
          ErrorClass.ROWS_SPAN_LINES,
          ErrorClass.MALFORMED_FILE,
          ErrorClass.AMBIGUOUS_FILE,
          ErrorClass.FILE_LIMIT_EXCEEDED,
          ErrorClass.VALUE_DOES_NOT_FIT);

  /** A table's first commit has room for one entry of history, which must stay of modest size. */
  private static final int MAX_FILES_AT_CREATION = 10_000;

  private final Session session;
  private final CopyRequest request;
  private final ReadFiles reader;

  private final List<SourceFile> files;
  private final Map<Path, List<String>> rootUrls = new HashMap<>();
  private ReadOptions options;
  private @Nullable FilesTable latestSource;

  private CopyInto(Session session, CopyRequest request) {
    this.session = session;
    this.request = request;
    this.options = request.options();
    this.reader = new ReadFiles(session, options);
    Path folder = UserPaths.qualified(session, request.source());
    this.files =
        request.files().isEmpty()
            ? reader.listing().matching(folder, request.pattern())
            : reader.listing().named(folder, request.files());
  }

  /** The columns of a VALIDATE depend on the table and the files, so those are looked at now. */
  public static Statement statement(LakegateSqlParser.CopyIntoContext context, Session parsing) {
    CopyRequest request = CopyRequest.of(context);
    if (request.validatedRows().isPresent()) {
      StructType columns = parsing.run(() -> new CopyInto(parsing, request).previewColumns());
      return new Statement(
          "COPY INTO",
          columns,
          session -> new CopyInto(session, request).retrying(copy -> copy.validate(columns)));
    }
    return Statement.query(
        "COPY INTO",
        COLUMNS,
        session -> List.of(new CopyInto(session, request).retrying(CopyInto::load)));
  }

  /** A run that loses a race has committed nothing, and starts again from the winner's history. */
  private <T> T retrying(Function<CopyInto, T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return work.apply(this);
      } catch (Exception e) {
        if (mayHaveCutAValue(e)) {
          options = options.withDefault("multiLine", "true");
        } else if (attempt >= MAX_ATTEMPTS || !lostRace(e)) {
          throw e;
        }
      }
    }
  }

  /**
   * A task that starts inside a quoted value takes the rest of it for rows. It may fail on those,
   * in any way that rows can, before the task ahead of it finds the open quote.
   */
  private boolean mayHaveCutAValue(Exception failure) {
    return options.flag("multiLine").isEmpty()
        && latestSource != null
        && latestSource.hasDividedCsv()
        && ExceptionUtils.getThrowableList(failure).stream().anyMatch(CopyInto::blamesRows);
  }

  private static boolean blamesRows(Throwable failure) {
    if (failure instanceof LakegateException ours) {
      return ROW_ERRORS.stream().anyMatch(ours::is);
    }
    // SQL's classes for a bad value and for a broken constraint.
    return failure instanceof SparkThrowable spark
        && String.valueOf(spark.getSqlState()).matches("2[23].*");
  }

  private static boolean lostRace(Exception failure) {
    return LoadTarget.isConflict(failure)
        || failure instanceof TableAlreadyExistsException
        || LakegateException.within(failure)
            .filter(found -> found.is(ErrorClass.TABLE_OR_VIEW_ALREADY_EXISTS))
            .isPresent();
  }

  /** The table as it is now, and the files that it lacks. */
  private record Pending(
      Optional<LoadTarget> target,
      LoadHistory history,
      List<SourceFile> files,
      List<String> keys) {}

  private Pending pending() {
    Optional<LoadTarget> target = LoadTarget.find(session, request.target());
    LoadHistory history = target.map(LoadTarget::history).orElseGet(LoadHistory::new);
    List<SourceFile> fresh = new ArrayList<>();
    List<String> keys = new ArrayList<>();
    for (SourceFile file : files) {
      List<String> own = keys(file);
      if (request.force() || own.stream().noneMatch(history::has)) {
        fresh.add(file);
        keys.addAll(own);
      }
    }
    return new Pending(target, history, fresh, keys);
  }

  private TargetRows rows(Pending pending) {
    ReadFiles source = new ReadFiles(session, withPositions(pending.target()));
    TargetRows load =
        TargetRows.of(request, source, source.survey(pending.files()), pending.target());
    latestSource = load.source();
    if (pending.target().filter(table -> table.needsMappingFor(load.rows().schema())).isPresent()) {
      throw LoadErrors.invalid(
          "The files have column names with spaces or punctuation, which %s takes only with column mapping. Run ALTER TABLE %1$s SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')."
              .formatted(request.target()));
    }
    return load;
  }

  private Row load() {
    Pending pending = pending();
    if (pending.files().isEmpty()) {
      pending.target().ifPresent(LoadTarget::settleHistory);
      return result(0, 0, 0);
    }
    TargetRows load = rows(pending);
    LoadHistory history = pending.history();
    if (pending.target().isPresent()) {
      pending.target().get().append(load.rows(), history.id(), history.entries(pending.keys()));
    } else if (pending.files().size() > MAX_FILES_AT_CREATION) {
      create(load.rows().limit(0), history, List.of());
      return load();
    } else {
      create(load.rows(), history, pending.keys());
    }
    return result(load.source().rowsRead(), load.source().rescuedRows(), pending.files().size());
  }

  private Row result(long rows, long rescued, long loadedFiles) {
    return Statement.row(rows, rows, 0L, rescued, loadedFiles, files.size() - loadedFiles);
  }

  private StructType previewColumns() {
    Pending pending = pending();
    StructType given =
        pending.files().isEmpty()
            ? pending.target().orElseThrow().columns()
            : rows(pending).rows().schema();
    return pending.target().map(table -> table.arranged(given)).orElse(given);
  }

  private List<Row> validate(StructType columns) {
    Pending pending = pending();
    if (pending.files().isEmpty()) {
      return List.of();
    }
    TargetRows load = rows(pending);
    Dataset<Row> rows = load.rows();
    int limit = request.validatedRows().orElseThrow();
    if (limit != CopyRequest.ALL_ROWS) {
      load.source().expectLimit();
    }
    // In one task, a limit stops the reading too.
    Dataset<Row> checked = limit == CopyRequest.ALL_ROWS ? rows : rows.coalesce(1).limit(limit);
    pending
        .target()
        .ifPresentOrElse(
            table -> table.check(checked),
            () -> checked.write().format("noop").mode("append").save());
    return rows.to(columns).takeAsList(Math.min(limit, PREVIEW_ROWS));
  }

  /** A file in a volume is known by both its paths: either may be used, and either may change. */
  private List<String> keys(SourceFile file) {
    return rootUrls
        .computeIfAbsent(
            file.root(),
            root -> {
              StorageUrl typed = StorageUrl.of(root);
              StorageUrl stored = UserPaths.storedAt(root, reader.conf(), Access.READ);
              return typed.equals(stored)
                  ? List.of(stored.toString())
                  : List.of("/" + typed.key(), stored.toString());
            })
        .stream()
        .map(
            root ->
                file.relative().isEmpty() ? root : root.replaceFirst("/?$", "/") + file.relative())
        .map(LoadHistory::key)
        .toList();
  }

  private ReadOptions withPositions(Optional<LoadTarget> target) {
    if (request.positions().isEmpty()) {
      return options;
    }
    LoadTarget table =
        target.orElseThrow(
            () ->
                LoadErrors.invalid(
                    "BY POSITION and a column list need the table's columns. Create %s first."
                        .formatted(request.target())));
    List<String> named = request.positions().get();
    Stream<StructField> columns =
        named.isEmpty()
            ? Stream.of(table.columns().fields()).filter(column -> !table.isComputed(column))
            : named.stream()
                .map(
                    name ->
                        Declared.find(table.columns(), name)
                            .orElseThrow(
                                () ->
                                    LoadErrors.invalid(
                                        request.target()
                                            + " has no column "
                                            + name
                                            + ". Check the column list.")));
    return options.withDefault(
        "schema",
        columns
            .map(
                column ->
                    DataTypes.createStructField(column.name(), column.dataType(), true).toDDL())
            .collect(joining(", ")));
  }

  /** The table, its rows and its history appear together or not at all. */
  private void create(Dataset<Row> rows, LoadHistory history, List<String> keys) {
    CreateTableWriter<Row> writer =
        rows.writeTo(request.target().toString())
            .using("delta")
            .tableProperty(LoadHistory.PROPERTY, history.id())
            .option("txnAppId", history.entry(keys))
            .option("txnVersion", "0");
    ColumnMapping.neededFor(rows.schema()).forEach(writer::tableProperty);
    SparkErrors.guard(
        () -> {
          writer.create();
          return writer;
        });
  }
}
