package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNullElse;

import dev.lakegate.sql.copy.Totals;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** How far one statement is. Many threads count, and the journal publishes the counts. */
final class Tally {
  /**
   * @param longestPauseMs the longest time for which the statement kept an object from its writers
   */
  record Counts(
      long objects,
      long syncedObjects,
      long files,
      long bytes,
      long copiedFiles,
      long copiedBytes,
      long longestPauseMs) {}

  private final Map<String, Totals> synced = new HashMap<>();
  private final Set<String> inThisPlan = new HashSet<>();
  private final Set<String> inAnyPlan = new HashSet<>();
  private long objects;
  private Totals all = Totals.NONE;
  private Totals copied = Totals.NONE;
  private long longestPauseMs;

  synchronized void plan(long count) {
    objects = count;
    synced.clear();
    inThisPlan.clear();
    all = Totals.NONE;
  }

  synchronized void synced(Member member, Totals size) {
    Totals before = requireNonNullElse(synced.put(member.id(), size), Totals.NONE);
    all = all.plus(new Totals(size.files() - before.files(), size.bytes() - before.bytes()));
    inThisPlan.add(member.toString());
    inAnyPlan.add(member.toString());
  }

  /** The objects that the statement has synced, under any of its plans. */
  synchronized List<String> syncedNames() {
    return inAnyPlan.stream().sorted().toList();
  }

  /** What the move once synced but no longer finds, at the end of a statement that synced all. */
  synchronized List<String> skipped(MoveState state) {
    Set<String> gone = new TreeSet<>(state.syncedNames());
    gone.addAll(inAnyPlan);
    gone.removeAll(inThisPlan);
    state
        .switched()
        .forEach(unit -> unit.members().forEach(moved -> gone.remove(moved.toString())));
    return List.copyOf(gone);
  }

  synchronized void copied(Totals more) {
    copied = copied.plus(more);
  }

  synchronized void pausedSince(long startNanos) {
    longestPauseMs =
        Math.max(longestPauseMs, Duration.ofNanos(System.nanoTime() - startNanos).toMillis());
  }

  synchronized Counts counts() {
    return new Counts(
        objects,
        synced.size(),
        all.files(),
        all.bytes(),
        copied.files(),
        copied.bytes(),
        longestPauseMs);
  }
}
