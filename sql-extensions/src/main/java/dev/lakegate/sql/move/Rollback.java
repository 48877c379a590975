package dev.lakegate.sql.move;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.Folder;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.move.JournalEntry.Detail;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Gives the names back to the old side, unless that would lose a write to the new one. */
final class Rollback {
  private final Move move;
  private final Journal journal;
  private final MoveState state;
  private final CatalogClient client;

  Rollback(Move move) {
    this.move = move;
    this.journal = move.journal();
    this.state = move.state();
    this.client = move.client();
  }

  void run() {
    if (state.phase() == Step.FINALIZING || state.phase() == Step.FINALIZED) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "FINALIZE has dropped what a rollback needs. To go back, move the lake to an empty URL on the old storage.");
    }
    if (!state.unfinished()) {
      return;
    }
    move.resume();
    state.units(Step.CLOSING).forEach(unit -> Cutover.reopen(move, unit));
    if (state.returning()) {
      recordLatestPermits();
    } else if (!state.switched().isEmpty()) {
      requireOriginals();
      // Users have had the new side of these, and what they changed there counts.
      state.units(Step.OPENING).stream()
          .filter(unit -> new Switch(move, unit).hasRealName(Side.NEW))
          .forEach(unit -> Cutover.finishOpening(move, unit));
      refuse(newWrites());
      refuse(newShallowClones());
      journal.append(
          Step.RETURNING,
          Detail.of(state.switched().stream().map(this::withPermitsOfNewSide).toList()));
    }
    long start = System.nanoTime();
    if (state.phase() == Step.RETURNING) {
      closeNewSide();
    }
    if (state.phase() == Step.RESTORING) {
      state.switched().forEach(unit -> new Switch(move, unit).open(Side.OLD, true));
      journal.tally().pausedSince(start);
      state.switched().forEach(unit -> Custody.take(move, unit, Side.NEW));
      journal.append(Step.RESTORED);
    }
    Optional<String> unsettled =
        move.settling().await(state.switched(), Side.NEW, state.timeOf(Step.RESTORED));
    carryLateFilesBack();
    if (unsettled.isPresent()) {
      // Or a stream would go on reading the copy of an external table, and see no more rows.
      for (Unit unit : state.switched()) {
        unit.where(member -> unit.rebuilt() && member.kind().isExternal())
            .forEach(member -> new Switch(move, unit).drop(member, Side.NEW));
      }
      move.warn(
          "The old storage is in use again. The copy is kept until you run ROLLBACK once more. "
              + unsettled.get());
      return;
    }
    new Twins(move).discard();
    Connection.forgetVerdicts();
    journal.append(Step.ROLLED_BACK);
  }

  private void requireOriginals() {
    List<String> losses = new ArrayList<>();
    for (Unit unit : state.switched()) {
      Map<Securable, SecurableInfo> kept = new Switch(move, unit).objects(Side.OLD);
      unit.where(member -> !member.kind().isExternal() && !kept.containsKey(member.securable()))
          .forEach(member -> losses.add(member + " was dropped"));
      losses.addAll(losses.isEmpty() ? new Drift(move, unit).lostOriginals() : List.of());
    }
    if (!losses.isEmpty()) {
      throw new LakegateException(
          ErrorClass.MOVE_WOULD_LOSE_WRITES,
          "The old side is no longer whole: "
              + Texts.listed(losses)
              + ". Restore it, or stay on the new storage and run FINALIZE.");
    }
  }

  private List<String> newWrites() {
    List<String> writes = new ArrayList<>();
    for (Unit unit : state.switched()) {
      Drift drift = new Drift(move, unit);
      List<String> changed = drift.objects(Side.NEW, state.units(Step.OPENED).contains(unit));
      writes.addAll(changed);
      // A run that was killed checked the originals, but that may be long ago.
      writes.addAll(
          Parallel.findAll(
              unit.where(member -> member.kind() == Kind.MANAGED_VOLUME),
              Unit.WIDTH,
              volume ->
                  move.isDroppedVolume(unit, Side.OLD, volume)
                      ? Optional.of(volume + " was dropped on the old side")
                      : Optional.<String>empty()));
      writes.addAll(
          drift.writes(
              Side.NEW,
              member -> changed.stream().noneMatch(change -> change.startsWith(member + " "))));
    }
    return writes;
  }

  /** The new side's managed files are about to be purged. */
  private List<String> newShallowClones() {
    List<StorageUrl> purged =
        state.switched().stream()
            .flatMap(unit -> unit.where(member -> member.kind() == Kind.MANAGED_TABLE).stream())
            .map(member -> member.url(Side.NEW))
            .toList();
    if (purged.isEmpty()) {
      return List.of();
    }
    Pointers.requireFullView(move);
    // The moved tables return to their originals, so one that cannot be read is no obstacle.
    Set<Securable> moved =
        state.switched().stream()
            .flatMap(unit -> unit.copied().stream())
            .map(Member::securable)
            .collect(Collectors.toSet());
    return new Pointers(move, purged)
        .among(Survey.outsideMove(move)).stream()
            .filter(found -> found.certain() || !moved.contains(found.table()))
            .map(found -> found.table() + ": " + found.reason())
            .toList();
  }

  private void refuse(List<String> writes) {
    if (!writes.isEmpty()) {
      throw new LakegateException(
          ErrorClass.MOVE_WOULD_LOSE_WRITES,
          "A rollback would lose what was written after the cutover: %s. The lake stays on the new storage. To go back with those writes, run FINALIZE and move it to an empty URL on the old storage."
              .formatted(Texts.listed(writes)));
    }
  }

  /** A run that was killed may have left the new side in use. */
  private void recordLatestPermits() {
    // From RESTORING on, a twin is parked and may have lost its grants to the mover's custody.
    List<Unit> known =
        state.switched().stream()
            .filter(
                unit ->
                    state.phase() == Step.RETURNING
                        || (state.phase() == Step.RESTORING && !unit.rebuilt()))
            .toList();
    List<Unit> latest = known.stream().map(this::withPermitsOfNewSide).toList();
    if (!latest.equals(known)) {
      // Not RETURNING again: its time names the fences that may have been made.
      journal.append(Step.WORKING, Detail.of(latest));
    }
  }

  /** Grants and owners that changed after the cutover go back with the names. */
  private Unit withPermitsOfNewSide(Unit unit) {
    boolean opened = state.units(Step.OPENED).contains(unit);
    if (!opened && unit.rebuilt()) {
      return unit;
    }
    Map<Securable, SecurableInfo> now = new Switch(move, unit).objects(Side.NEW);
    return unit.map(
        member -> {
          SecurableInfo info = now.get(member.securable());
          // The move has unregistered it, or a user has, which the check in the pause finds.
          if (info == null) {
            return member;
          }
          Permits found = Permits.read(client, info);
          return member.with(
              opened ? found : member.permits().resumed(found, move, member.securable()));
        });
  }

  private void closeNewSide() {
    for (Unit unit : state.switched()) {
      if (unit.rebuilt() && state.units(Step.OPENED).contains(unit)) {
        endCustody(unit);
      }
    }
    for (Unit unit : state.switched()) {
      new Switch(move, unit).park(Side.NEW);
      Parallel.forEach(unit.copied().iterator(), Unit.WIDTH, member -> fence(unit, member));
    }
    List<String> writes = newWrites();
    if (!writes.isEmpty()) {
      state.units(Step.OPENED).forEach(unit -> new Switch(move, unit).reopen(Side.NEW));
      state.units(Step.OPENING).forEach(unit -> new Switch(move, unit).open(Side.NEW, true));
      state.units(Step.OPENED).forEach(unit -> Custody.take(move, unit, Side.OLD));
      journal.append(Step.STAYING);
      refuse(writes);
    }
    journal.append(Step.RESTORING);
  }

  private void endCustody(Unit unit) {
    Map<Securable, SecurableInfo> parked = new Switch(move, unit).objects(Side.OLD);
    Consumer<Member> restore =
        member -> {
          SecurableInfo old = parked.get(member.securable());
          if (old != null) {
            member.permits().applyOver(Permits.read(client, old), client, old.securable());
          }
        };
    // The caller's rights to the rest come from the container, so those must not be in flux.
    restore.accept(unit.root());
    Parallel.forEach(unit.members().stream().skip(1).iterator(), Unit.WIDTH, restore);
  }

  /** A fence that loses to a writer shows as a write in the check that follows. */
  private void fence(Unit unit, Member member) {
    journal.requireHeld();
    Folder folder = move.folder(member, Side.NEW);
    if (member.kind() == Kind.EXTERNAL_DELTA) {
      LogSeal seal = new LogSeal(folder);
      // Not by name: a killed cutover may have left the table unregistered.
      seal.close(
          seal.head(
              () ->
                  new LogSeal(move.folder(member, Side.OLD))
                      .sealedProtocol(Manifest.read(move, member).version())));
    } else if (member.kind() == Kind.MANAGED_TABLE && move.isParked(unit, Side.NEW, member)) {
      long version = Manifest.read(move, member).version();
      Ratifier twin = new Ratifier(move, unit, member, Side.NEW);
      twin.fence(
          twin.draftFence(
              version,
              LogText.timestamp(folder, version).orElseThrow(),
              state.timeOf(Step.RETURNING)));
    }
  }

  /** Writers that cannot be fenced may have gone on using the new side, which is about to go. */
  private void carryLateFilesBack() {
    List<Unit> units = state.switched();
    if (LateFiles.unfenced(units).isEmpty()) {
      return;
    }

    // A run that was killed may have dropped some twins already.
    List<Unit> left =
        units.stream()
            .filter(
                unit -> !unit.rebuilt() || new Switch(move, unit).container(Side.NEW).isPresent())
            .toList();
    LateFiles.carryAll(move, left, Side.NEW);
    List<String> late =
        left.stream()
            .flatMap(
                unit ->
                    new Drift(move, unit)
                        .writes(Side.NEW, member -> !member.kind().isDelta()).stream())
            .toList();
    if (!late.isEmpty()) {
      throw new LakegateException(
          ErrorClass.MOVE_WOULD_LOSE_WRITES,
          "The old storage is in use again, but a writer went on using the new: %s. Make the two sides agree on those files, and run ROLLBACK again. Managed volumes are kept under %s…."
              .formatted(Texts.listed(late), move.prefix(Side.NEW)));
    }
  }
}
