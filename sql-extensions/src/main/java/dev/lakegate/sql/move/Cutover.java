package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNull;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.move.JournalEntry.Detail;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Swaps one unit's sides: prepares, pauses its writers, copies the rest, and opens the new side.
 */
final class Cutover {
  /** In the pause most tables need one request to the catalog, and nothing else. */
  private static final int PAUSE_WIDTH = 48;

  private final Move move;
  private final Journal journal;
  private final CatalogClient client;
  private final Twins twins;
  private final Function<Member, Transfer> transfers;

  Cutover(Move move, Twins twins, Function<Member, Transfer> transfers) {
    this.move = move;
    this.journal = move.journal();
    this.client = move.client();
    this.twins = twins;
    this.transfers = transfers;
  }

  /** Returns what changed in the catalog meanwhile, if that kept the old side in use. */
  List<String> run(Unit planned) {
    List<String> changes;
    try {
      changes = swap(planned);
    } catch (Exception e) {
      try {
        // An OPENING that seemed to fail may be in the store. This finds it, or takes its number.
        if (isAt(planned, Step.CLOSING)) {
          journal.append(Step.WORKING);
        }
        if (!isAt(planned, Step.OPENING, Step.OPENED)) {
          Custody.take(move, planned, Side.NEW);
        }
      } catch (RuntimeException second) {
        e.addSuppressed(second);
      }
      throw e;
    }
    if (!changes.isEmpty()) {
      Custody.take(move, planned, Side.NEW);
    }
    return changes;
  }

  private boolean isAt(Unit planned, Step... steps) {
    return move.state().units(steps).stream().anyMatch(unit -> unit.key().equals(planned.key()));
  }

  private List<String> swap(Unit planned) {
    Unit unit = prepare(planned);
    List<String> changes = new Drift(move, unit).objects(Side.OLD, true);
    if (!changes.isEmpty()) {
      return changes;
    }
    // Once more, for what was written while the other tables were being prepared.
    Parallel.forEach(
        unit.copied().iterator(), Unit.WIDTH, member -> transfers.apply(member).prepare());
    journal.append(Step.CLOSING, Detail.of(List.of(unit)));
    long start = System.nanoTime();
    try {
      changes = close(unit);
    } catch (Exception e) {
      try {
        reopen(move, unit);
      } catch (RuntimeException second) {
        e.addSuppressed(second);
      }
      throw e;
    }
    if (changes.isEmpty()) {
      Unit last = withLatestPermits(unit);
      journal.append(Step.OPENING, Detail.about(last));
      new Switch(move, last).open(Side.NEW, false);
      journal.tally().pausedSince(start);
      complete(move, last);
    } else {
      reopen(move, unit);
      journal.tally().pausedSince(start);
    }
    return changes;
  }

  /** An object that is dropped and registered again would lose a grant made during its copy. */
  private Unit withLatestPermits(Unit unit) {
    if (unit.where(member -> !unit.holdsBoth(member)).isEmpty()) {
      return unit;
    }
    Map<Securable, SecurableInfo> now = new Switch(move, unit).objects(Side.OLD);
    Unit last = unit.map(member -> unit.holdsBoth(member) ? member : withPermitsIn(now, member));
    if (!last.equals(unit)) {
      journal.append(Step.CLOSING, Detail.of(List.of(last)));
    }
    return last;
  }

  private Unit prepare(Unit planned) {
    Map<Securable, SecurableInfo> now = new Switch(move, planned).objects(Side.OLD);
    Unit unit =
        planned.map(member -> planned.holdsBoth(member) ? withPermitsIn(now, member) : member);
    // Outermost first: the caller's rights in a container that is handed over come from its grants.
    unit.where(member -> member.kind() == Kind.CONTAINER)
        .forEach(container -> twins.register(unit, container));
    Parallel.forEach(
        unit.where(member -> member.kind() != Kind.CONTAINER && unit.holdsBoth(member)).iterator(),
        Unit.WIDTH,
        member -> {
          boolean fresh = twins.register(unit, member);
          if (member.copied()) {
            if (!fresh) {
              transfers.apply(member).resume();
            }
            transfers.apply(member).prepare();
          }
        });
    // These are dropped in the pause, and their grants with them, so they are read last.
    return unit.map(member -> unit.holdsBoth(member) ? member : withPermitsIn(now, member));
  }

  private Member withPermitsIn(Map<Securable, SecurableInfo> objects, Member member) {
    return member.with(
        Permits.read(
            client,
            Optional.ofNullable(objects.get(member.securable()))
                .orElseThrow(member.securable()::missing)));
  }

  private List<String> close(Unit unit) {
    new Switch(move, unit).park(Side.OLD);
    Supplier<List<String>> drift =
        Parallel.start(() -> new Drift(move, unit).objects(Side.OLD, true));
    // Those that may have files to copy go first.
    List<Member> members =
        unit.copied().stream()
            .sorted(Comparator.comparing(member -> member.kind() == Kind.MANAGED_TABLE))
            .toList();
    List<String> changes =
        new ArrayList<>(
            Parallel.findAll(
                members,
                PAUSE_WIDTH,
                member ->
                    transfers.apply(member).freeze()
                        ? Optional.<String>empty()
                        : Optional.of(member + " was altered")));
    changes.addAll(drift.get());
    return changes;
  }

  /** Ends a pause on the side on which it began. */
  static void reopen(Move move, Unit unit) {
    new Switch(move, unit).reopen(Side.OLD);
    move.journal().append(Step.REOPENED, Detail.about(unit));
  }

  /** Ends a pause on the new side, after a run was killed in it. */
  static void finishOpening(Move move, Unit unit) {
    // A rollback that was refused may have sealed this side.
    new Switch(move, unit).open(Side.NEW, true);
    complete(move, unit);
  }

  /** Carries over the grants and owners that changed just before the pause, and tidies up. */
  private static void complete(Move move, Unit unit) {
    CatalogClient client = move.client();
    if (unit.rebuilt()) {
      Switch sides = new Switch(move, unit);
      Map<Securable, SecurableInfo> parked = sides.objects(Side.OLD);
      Parallel.forEach(
          unit.where(member -> parked.containsKey(member.securable())).iterator(),
          Unit.WIDTH,
          member -> {
            try {
              Permits.read(client, requireNonNull(parked.get(member.securable())))
                  .applyOver(member.permits(), client, member.securable());
            } catch (LakegateException e) {
              if (!e.errorClass().isMissingObject()) {
                throw e;
              }
            }
            // Or a stream would go on reading the old table, and never see a row again.
            if (member.kind().isExternal()) {
              sides.drop(member, Side.OLD);
            }
          });
      Connection.forgetVerdicts();
    }
    move.journal().append(Step.OPENED, Detail.about(unit));
    // Only now: a run that finds OPENING would take the missing grants for revoked ones.
    Custody.take(move, unit, Side.OLD);
  }
}
