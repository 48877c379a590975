package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNull;

import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Takes a move forward: plans it, copies all files and, unless it is a SYNC, cuts each unit over.
 */
final class Advance {
  private static final int MAX_PLANS = 3;

  private final Move move;
  private final Journal journal;
  private final CatalogClient client;
  private final boolean withoutHistory;

  Advance(Move move, boolean withoutHistory) {
    this.move = move;
    this.journal = move.journal();
    this.client = move.client();
    this.withoutHistory = withoutHistory;
  }

  /** With {@code cutOver} false, it only copies. */
  void run(boolean cutOver) {
    Plan plan = move.state().unfinished() ? resume() : begin();
    for (int attempt = 1; ; attempt++) {
      List<String> changes = carryOut(plan, cutOver);
      if (changes.isEmpty()) {
        break;
      }
      if (attempt == MAX_PLANS) {
        throw new LakegateException(
            ErrorClass.MOVE_INCOMPLETE,
            "The catalog keeps changing under the move: "
                + Texts.listed(changes)
                + ". Hold such statements back for the cutover.");
      }
      plan = plan();
    }
    if (cutOver) {
      LateFiles.carryAll(move, move.state().switched(), Side.OLD);
    }
    journal.append(cutOver ? Step.MOVED : Step.SYNCED);
  }

  private Plan plan() {
    Plan plan = new Planner(move, withoutHistory).plan();
    plan.requireClear(move.ends());
    return plan;
  }

  private Plan begin() {
    Plan plan = plan();
    if (plan.units().isEmpty()) {
      throw new LakegateException(
          ErrorClass.PATH_NOT_FOUND,
          "No table, volume or managed location lies under "
              + move.ends().from()
              + ". Check the URL; SHOW STORAGE MOVES lists the moves that have ended.");
    }
    move.begin(withoutHistory, plan.claims());
    // Two moves that start together are each listed before they look, so one sees the other.
    List<String> conflicts = move.index().conflicts(move.ends(), plan.claims());
    if (!conflicts.isEmpty()) {
      journal.append(Step.ROLLED_BACK);
      throw new LakegateException(ErrorClass.MOVE_IN_PROGRESS, conflicts.get(0));
    }
    return plan;
  }

  private Plan resume() {
    MoveState state = move.state();
    JournalEntry.Header header = state.header();
    if (state.returning() || state.phase() == Step.FINALIZING) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "Finish what was begun first: "
              + move.ends().sql()
              + (state.returning() ? " ROLLBACK." : " FINALIZE."));
    }
    if (header.withoutHistory() != withoutHistory) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "This move was begun %s WITHOUT HISTORY. Go on in the same way, or run ROLLBACK first."
              .formatted(header.withoutHistory() ? "with the clause" : "without the clause"));
    }
    if (!Optional.ofNullable(header.user()).equals(client.currentUser())) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "The catalog lets only %s, who began this move, register its tables. Go on as that user, or run ROLLBACK first."
              .formatted(header.user()));
    }
    move.resume();
    for (Unit unit : state.units(Step.CLOSING)) {
      Cutover.reopen(move, unit);
      Custody.take(move, unit, Side.NEW);
    }
    state.units(Step.OPENED).forEach(unit -> Custody.take(move, unit, Side.OLD));
    state.units(Step.OPENING).forEach(unit -> Cutover.finishOpening(move, unit));
    return plan();
  }

  /** Returns what changed in the catalog meanwhile, if that stopped it. */
  private List<String> carryOut(Plan plan, boolean cutOver) {
    Twins twins = new Twins(move);
    List<Unit> units = twins.build(plan.units());
    List<Map.Entry<Unit, Member>> copied =
        units.stream()
            .flatMap(unit -> unit.copied().stream().map(member -> Map.entry(unit, member)))
            .toList();
    journal.tally().plan(copied.size());
    Map<String, Transfer> transfers = new ConcurrentHashMap<>();
    try {
      Parallel.forEach(
          copied.iterator(),
          Unit.WIDTH,
          entry -> {
            Member member = entry.getValue();
            Transfer transfer =
                new Transfer(
                    move,
                    entry.getKey(),
                    member,
                    Optional.ofNullable(plan.live().get(member.id())));
            firstSync(transfer, member);
            transfers.put(member.id(), transfer);
          });
      Cutover cutover =
          new Cutover(move, twins, member -> requireNonNull(transfers.get(member.id())));
      for (Unit unit : cutOver ? units : List.<Unit>of()) {
        List<String> changes = cutover.run(unit);
        if (!changes.isEmpty()) {
          return changes;
        }
      }
      return List.of();
    } catch (Exception e) {
      // An object that was dropped meanwhile is left out of the next plan.
      boolean paused = !move.state().units(Step.CLOSING, Step.OPENING).isEmpty();
      return LakegateException.within(e)
          .filter(known -> !paused && known.errorClass().isMissingObject())
          .map(known -> List.of(known.detail()))
          .orElseThrow(() -> SparkErrors.raise(e));
    }
  }

  /** A failure names a file, which does not tell the user whose it is. */
  private static void firstSync(Transfer transfer, Member member) {
    try {
      transfer.sync();
    } catch (Exception e) {
      throw LakegateException.within(e)
          .<RuntimeException>map(
              known ->
                  new LakegateException(
                      known.errorClass(),
                      "The " + member + " was not copied. " + known.detail(),
                      e))
          .orElseThrow(() -> SparkErrors.raise(e));
    }
  }
}
