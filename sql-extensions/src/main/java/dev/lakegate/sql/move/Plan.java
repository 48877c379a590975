package dev.lakegate.sql.move;

import dev.lakegate.catalog.Securable;
import dev.lakegate.engine.delta.LogFacts;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.copy.Totals;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a move would do now.
 *
 * @param live for WITHOUT HISTORY, the current files of each Delta table, by its id
 */
record Plan(List<Unit> units, List<Line> lines, Map<String, LogFacts.LiveFiles> live) {
  /** One row of DRY RUN. */
  record Line(
      String type,
      String name,
      String method,
      Optional<Totals> size,
      List<String> blockers,
      String note) {
    static Line of(
        Securable object,
        String method,
        Optional<Totals> size,
        List<String> blockers,
        String note) {
      return new Line(object.type().sql(), object.name().toString(), method, size, blockers, note);
    }

    /** An object that stays where it is, with a reason that blocks the move or only warns. */
    static Line outsider(Securable object, boolean blocks, String reason) {
      return of(
          object,
          "none",
          Optional.empty(),
          blocks ? List.of(reason) : List.of(),
          blocks ? "" : reason);
    }

    /** Something that stands in the way of the move as a whole. */
    static Line blocking(Ends ends, List<String> blockers) {
      return new Line("MOVE", ends.from().toString(), "none", Optional.empty(), blockers, "");
    }
  }

  List<List<String>> claims() {
    return units.stream().flatMap(unit -> unit.claims().stream()).toList();
  }

  void requireClear(Ends ends) {
    List<String> blockers =
        lines.stream()
            .filter(line -> !line.blockers().isEmpty())
            .map(line -> line.name() + ": " + String.join(" ", line.blockers()))
            .toList();
    if (!blockers.isEmpty()) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "The move is blocked, as %s DRY RUN shows in full. %s"
              .formatted(ends.sql(), Texts.listed(blockers)));
    }
  }
}
