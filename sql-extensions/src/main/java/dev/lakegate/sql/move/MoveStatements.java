package dev.lakegate.sql.move;

import dev.lakegate.catalog.Securable;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.copy.Totals;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;

/** MOVE STORAGE in its five forms, and SHOW STORAGE MOVES. */
public final class MoveStatements {
  private static final String NAME = "MOVE STORAGE";
  private static final String COUNTS =
      "objects BIGINT, synced_objects BIGINT, files BIGINT, bytes BIGINT, copied_files BIGINT, copied_bytes BIGINT, longest_pause_ms BIGINT";

  private MoveStatements() {}

  public static Statement dryRun(String from, String to, boolean withoutHistory) {
    return Statement.query(
        NAME,
        "object_type STRING, object_name STRING, method STRING, files BIGINT, bytes BIGINT, blocker STRING, note STRING",
        session ->
            plan(session, Ends.parse(from, to), withoutHistory).stream()
                .map(
                    line ->
                        Statement.row(
                            line.type(),
                            line.name(),
                            line.method(),
                            line.size().map(Totals::files),
                            line.size().map(Totals::bytes),
                            orNull(String.join(" ", line.blockers())),
                            orNull(line.note())))
                .toList());
  }

  private static Optional<String> orNull(String text) {
    return Optional.of(text).filter(given -> !given.isEmpty());
  }

  private static List<Plan.Line> plan(Session session, Ends ends, boolean withoutHistory) {
    try (Move move = new Move(session, ends)) {
      return new Planner(move, withoutHistory).plan().lines();
    } catch (Exception e) {
      LakegateException refusal =
          LakegateException.within(e)
              .filter(known -> known.errorClass().isRefusal())
              .orElseThrow(() -> SparkErrors.raise(e));
      return List.of(Plan.Line.blocking(ends, List.of(refusal.detail())));
    }
  }

  /** SYNC, or with {@code cutOver} the move itself. */
  public static Statement advance(String from, String to, boolean withoutHistory, boolean cutOver) {
    return change(from, to, move -> new Advance(move, withoutHistory).run(cutOver));
  }

  public static Statement rollback(String from, String to) {
    return change(from, to, move -> new Rollback(begun(move)).run());
  }

  public static Statement finish(String from, String to) {
    return change(from, to, move -> new Finalization(begun(move)).run());
  }

  private static Move begun(Move move) {
    if (!move.state().exists()) {
      throw new LakegateException(
          ErrorClass.NOT_FOUND,
          "No move from %s to %s has been begun. SHOW STORAGE MOVES lists those that have."
              .formatted(move.ends().from(), move.ends().to()));
    }
    return move;
  }

  private static Statement change(String from, String to, Consumer<Move> work) {
    return Statement.query(
        NAME,
        "state STRING, warning STRING, " + COUNTS,
        session -> {
          try (Move move = new Move(session, Ends.parse(from, to))) {
            move.journal().awaitFree();
            try {
              work.accept(move);
            } catch (Exception e) {
              throw explained(move, e);
            }
            return List.of(
                row(move.journal().tally().counts(), move.state().label(), warning(move)));
          }
        });
  }

  private static Optional<String> warning(Move move) {
    List<String> warnings = new ArrayList<>(move.warnings());
    List<String> skipped = move.journal().tally().skipped(move.state());
    if (move.state().unfinished() && !move.state().returning() && !skipped.isEmpty()) {
      warnings.add(
          "Skipped, as dropped or renamed since it was copied: " + Texts.listed(skipped) + ".");
    }
    return orNull(String.join("\n", warnings));
  }

  /** A failure in mid-move says where that leaves the lake. */
  private static RuntimeException explained(Move move, Exception failure) {
    Optional<LakegateException> known = LakegateException.within(failure);
    MoveState state = move.state();
    List<Unit> paused =
        state.phase() == Step.RETURNING || state.phase() == Step.RESTORING
            ? state.switched()
            : state.units(Step.CLOSING, Step.OPENING);
    boolean refusal = known.filter(e -> e.errorClass().sqlState().startsWith("55")).isPresent();
    if (!state.unfinished()
        || (refusal && (paused.isEmpty() || known.get().is(ErrorClass.MOVE_IN_PROGRESS)))) {
      return SparkErrors.raise(failure);
    }
    String done =
        state.units(Step.OPENED).isEmpty()
            ? "Nothing has been cut over."
            : "Cut over so far: " + names(state.units(Step.OPENED)) + ".";
    return new LakegateException(
        ErrorClass.MOVE_INCOMPLETE,
        "The move stopped while %s. %s%s Run the statement again, or ROLLBACK. Cause: %s"
            .formatted(
                state.label(),
                done,
                paused.isEmpty() ? "" : " Until then these may be closed: " + names(paused) + ".",
                known.map(Throwable::getMessage).orElse(failure.toString())),
        failure);
  }

  private static String names(List<Unit> units) {
    return Texts.listed(units.stream().map(Unit::toString).toList());
  }

  public static Statement show() {
    return Statement.query(
        "SHOW STORAGE MOVES",
        "source STRING, target STRING, state STRING, running BOOLEAN, without_history BOOLEAN, started_by STRING, started_at TIMESTAMP, updated_at TIMESTAMP, "
            + COUNTS,
        session ->
            new MoveIndex(session.client(Securable.METASTORE), session.hadoopConf(Map.of()))
                .all().stream().map(MoveStatements::describe).toList());
  }

  private static Row describe(MoveState state) {
    JournalEntry last = state.last().orElseThrow();
    Ends ends = state.header().ends();
    boolean running =
        last.step() != Step.RELEASED
            && System.currentTimeMillis() < last.at() + last.leaseSeconds() * 1000L;
    return row(
        state.progress(),
        ends.from().toString(),
        ends.to().toString(),
        state.label(),
        running,
        state.header().withoutHistory(),
        Optional.ofNullable(state.header().user()),
        new Timestamp(state.timeOf(Step.STARTED)),
        new Timestamp(last.at()));
  }

  private static Row row(Tally.Counts counts, Object... first) {
    return Statement.row(
        Stream.concat(
                Stream.of(first),
                Stream.of(
                    counts.objects(),
                    counts.syncedObjects(),
                    counts.files(),
                    counts.bytes(),
                    counts.copiedFiles(),
                    counts.copiedBytes(),
                    counts.longestPauseMs()))
            .toArray());
  }
}
