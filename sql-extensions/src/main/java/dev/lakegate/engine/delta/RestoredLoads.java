package dev.lakegate.engine.delta;

import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.spark.LakegateCommand;
import dev.lakegate.engine.spark.Scala;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.ingest.LoadHistory;
import java.io.FileNotFoundException;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.CommitInfo;
import org.apache.spark.sql.delta.actions.SetTransaction;
import org.apache.spark.sql.delta.commands.RestoreTableCommand;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Makes a table's load history follow RESTORE, which brings back rows and leaves transaction ids as
 * they are. Lakegate's own RESTORE corrects them at once. After another engine's, or a crash, the
 * next load finds the RESTORE among the commits since the load before.
 */
public final class RestoredLoads {
  private static final int MOST_COMMITS_AT_ONCE = 32;

  /** A commit of the log. It has no info if its writer gave none, or if it has expired. */
  private record Logged(long version, boolean expired, Optional<CommitInfo> info) {
    String operation() {
      return info.map(CommitInfo::operation).orElse("");
    }
  }

  /** After each of these, the transaction ids match the rows. */
  private static final Set<String> SETTLING =
      Set.of(LoadOperation.LOAD, LoadOperation.CORRECTION, "CLONE");

  private final Session session;
  private final Option<CatalogTable> table;
  private final String name;
  private long commitsSearched;

  RestoredLoads(Session session, Option<CatalogTable> table, String name) {
    this.name = name;
    this.session = session;
    this.table = table;
  }

  public static LogicalPlan rewrite(LogicalPlan plan) {
    if (!(plan instanceof RestoreTableCommand restore)) {
      return plan;
    }
    return new LakegateCommand(
        new Statement(
            "RESTORE",
            restore.schema(),
            session -> {
              List<Row> result = Scala.list(restore.run(session.spark()));
              new LoadTransaction(session, restore.sourceTable()).correct();
              return result;
            }),
        restore.output());
  }

  /** A version's transaction ids, with the load history that matches its rows. */
  List<SetTransaction> transactions(Snapshot snapshot) {
    List<SetTransaction> recorded = new SnapshotSummary(snapshot).transactions();
    if (!snapshot.metadata().getConfiguration().containsKey(LoadHistory.PROPERTY)) {
      return recorded;
    }
    return Stream.concat(
            recorded.stream().filter(entry -> !LoadHistory.isEntry(entry.appId())),
            new SnapshotSummary(basis(snapshot))
                .transactions().stream().filter(entry -> LoadHistory.isEntry(entry.appId())))
        .toList();
  }

  /** The version whose transaction ids tell what was loaded into this one. */
  Snapshot basis(Snapshot snapshot) {
    long next = snapshot.version();
    // The latest commit is mostly a load, so the search starts with that one alone.
    for (int count = 1; next > 0; count = Math.min(2 * count, MOST_COMMITS_AT_ONCE)) {
      List<Long> versions =
          LongStream.iterate(next, version -> version > 0, version -> version - 1)
              .limit(count)
              .boxed()
              .toList();
      for (Logged commit :
          Parallel.map(versions, count, version -> session.run(() -> read(snapshot, version)))) {
        commitsSearched++;
        if (commit.operation().equals("RESTORE")) {
          return basis(
              restored(snapshot.deltaLog(), commit.info().orElseThrow(), commit.version()));
        }
        if (commit.expired() || SETTLING.contains(commit.operation())) {
          return snapshot;
        }
      }
      next -= count;
    }
    return snapshot;
  }

  long commitsSearched() {
    return commitsSearched;
  }

  private static Logged read(Snapshot snapshot, long version) {
    try (Stream<Action> actions = Commits.read(snapshot, version)) {
      return new Logged(
          version,
          false,
          actions.filter(CommitInfo.class::isInstance).map(CommitInfo.class::cast).findFirst());
    } catch (FileNotFoundException expired) {
      return new Logged(version, true, Optional.empty());
    }
  }

  private Snapshot restored(DeltaLog log, CommitInfo restore, long at) {
    try {
      long version =
          parameter(restore, "version")
              .map(Long::valueOf)
              .orElseGet(() -> versionAt(log, parameter(restore, "timestamp").orElseThrow()));
      Snapshot snapshot = log.getSnapshotAt(version, Option.empty(), table, false);
      // A time is recorded without its zone, so another session may have meant another version.
      Optional<String> size =
          Scala.optional(restore.operationMetrics())
              .map(metrics -> Scala.javaMap(metrics).get("tableSizeAfterRestore"));
      if (version < at
          && size.map(bytes -> Long.parseLong(bytes) == snapshot.sizeInBytes()).orElse(true)) {
        return snapshot;
      }
    } catch (Exception e) {
      throw unknown(at, e);
    }
    throw unknown(at, null);
  }

  private LakegateException unknown(long at, @Nullable Exception cause) {
    return new LakegateException(
        ErrorClass.LOAD_HISTORY_UNUSABLE,
        "Version %d of %s is a RESTORE, and the version that it went back to cannot be read, so its loaded files are not known. Try again, RESTORE with VERSION AS OF, or start a new history with ALTER TABLE … UNSET TBLPROPERTIES ('%s')."
            .formatted(at, name, LoadHistory.PROPERTY),
        cause);
  }

  private long versionAt(DeltaLog log, String time) {
    ZoneId zone =
        DateTimeUtils.getZoneId(session.spark().sessionState().conf().sessionLocalTimeZone());
    long micros = (Long) DateTimeUtils.stringToTimestamp(UTF8String.fromString(time), zone).get();
    return log.history()
        .getActiveCommitAtTime(new Timestamp(micros / 1000), table, true, true, false)
        .version();
  }

  private static Optional<String> parameter(CommitInfo commit, String name) {
    return Optional.ofNullable(Scala.javaMap(commit.operationParameters()).get(name))
        .map(value -> value.replace("\"", ""))
        .filter(value -> !value.equals("null"));
  }
}
