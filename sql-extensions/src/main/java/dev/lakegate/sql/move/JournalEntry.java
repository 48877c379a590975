package dev.lakegate.sql.move;

import dev.lakegate.path.StorageUrl;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One file of the journal.
 *
 * @param at the writer's time, in milliseconds
 * @param holder the statement that wrote it, which holds the move for {@code leaseSeconds} more
 */
record JournalEntry(
    int format,
    Step step,
    long at,
    String holder,
    int leaseSeconds,
    Tally.Counts progress,
    Detail detail) {
  static final int FORMAT = 1;

  /**
   * What a move is, fixed when it starts.
   *
   * @param claims the names that it takes from other moves
   */
  record Header(
      String id,
      String from,
      String to,
      boolean withoutHistory,
      @Nullable String user,
      List<List<String>> claims) {
    Ends ends() {
      return new Ends(StorageUrl.fromCatalog(from), StorageUrl.fromCatalog(to));
    }
  }

  /** Storage that the catalog has set aside for a managed table's twin. */
  record Staged(String id, String location) {}

  /** What some steps carry. */
  record Detail(
      @Nullable Header move,
      @Nullable Map<String, Staged> staged,
      @Nullable List<Unit> units,
      @Nullable String unit,
      @Nullable List<String> synced) {
    static final Detail NONE = new Detail(null, null, null, null, null);

    static Detail of(Header move) {
      return new Detail(move, null, null, null, null);
    }

    static Detail of(Map<String, Staged> staged) {
      return new Detail(null, staged, null, null, null);
    }

    static Detail of(List<Unit> units) {
      return new Detail(
          null,
          null,
          units.stream()
              .map(
                  unit ->
                      new Unit(
                          unit.key(), unit.members().stream().map(Member::forJournal).toList()))
              .toList(),
          null,
          null);
    }

    static Detail about(Unit unit) {
      return new Detail(null, null, null, unit.key(), null);
    }

    static Detail ofSynced(List<String> names) {
      return new Detail(null, null, null, null, names);
    }
  }
}
