package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNull;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.delta.LogFacts;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Drops the retired containers, once it is sure that they hold nothing that the new side lacks. */
final class Finalization {
  private final Move move;
  private final MoveState state;

  Finalization(Move move) {
    this.move = move;
    this.state = move.state();
  }

  void run() {
    if (state.phase() == Step.FINALIZED) {
      return;
    }
    if (state.phase() != Step.MOVED && state.phase() != Step.FINALIZING) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "The move is %s, and only one that has been cut over can be finalized. Run %s%s first."
              .formatted(state.label(), move.ends().sql(), state.returning() ? " ROLLBACK" : ""));
    }
    move.resume();
    if (state.phase() == Step.MOVED) {
      requireSettled();
      requireNoLateWrites();
      requireNothingLeft();
      // Last, as its way out cannot be undone.
      requireCopies();
      move.journal().append(Step.FINALIZING);
    }
    for (Unit unit : state.switched()) {
      if (unit.rebuilt()) {
        move.journal().requireHeld();
        if (move.isParked(unit, Side.OLD, unit.root())) {
          move.client().delete(move.parked(unit, Side.OLD, unit.root()), true);
        }
      }
    }
    Connection.forgetVerdicts();
    move.journal().append(Step.FINALIZED);
  }

  /** The old managed files are about to be purged, so the new ones must still be there. */
  private void requireCopies() {
    Map<String, SecurableInfo> byId = new HashMap<>();
    Survey.outsideMove(move).forEach(info -> byId.put(info.id(), info));
    List<Member> managed =
        state.switched().stream()
            .flatMap(unit -> unit.copied().stream())
            .filter(
                member ->
                    member.kind() == Kind.MANAGED_TABLE && byId.containsKey(member.id(Side.NEW)))
            .toList();
    List<String> lost =
        Parallel.findAll(
            managed,
            Unit.WIDTH,
            member ->
                isWhole(member, requireNonNull(byId.get(member.id(Side.NEW))))
                    ? Optional.<String>empty()
                    : Optional.of(member.toString()));
    if (!lost.isEmpty()) {
      throw new LakegateException(
          ErrorClass.MOVE_WOULD_LOSE_WRITES,
          "The new storage lacks files of "
              + Texts.listed(lost)
              + ". Restore them from the old storage, or drop those objects.");
    }
    for (Unit unit : state.switched()) {
      Parallel.forEach(
          unit.where(
                  member ->
                      member.kind() == Kind.MANAGED_VOLUME && byId.containsKey(member.id(Side.NEW)))
              .iterator(),
          Unit.WIDTH,
          volume -> requireVolumeFiles(unit, volume));
    }
  }

  /** Users may have vacuumed a table since, which is no loss. */
  private boolean isWhole(Member member, SecurableInfo now) {
    Set<String> present = Contents.list(move, member, Side.NEW).keySet();
    if (present.containsAll(Manifest.read(move, member).files().keySet())) {
      return true;
    }
    return present.stream().anyMatch(LogNames::isCommit)
        && LogFacts.liveFiles(move.session(), now.name(), false).paths().stream()
            .allMatch(file -> file.isAbsolute() || present.contains(file.toUri().getPath()));
  }

  /** A volume has no log to tell a deleted file from a lost one, so the user must. */
  private void requireVolumeFiles(Unit unit, Member volume) {
    Set<String> missing = new TreeSet<>(Manifest.read(move, volume).files().keySet());
    missing.removeAll(Contents.list(move, volume, Side.NEW).keySet());
    if (missing.isEmpty() || !move.isParked(unit, Side.OLD, volume)) {
      return;
    }
    missing.retainAll(Contents.list(move, volume, Side.OLD).keySet());
    if (!missing.isEmpty()) {
      ObjectName old = move.parked(unit, Side.OLD, volume).name();
      throw new LakegateException(
          ErrorClass.MOVE_WOULD_LOSE_WRITES,
          "The new storage lacks files of %s (%s). Copy them back from /Volumes/%s, or if they were deleted on purpose, run DROP VOLUME %s, which makes ROLLBACK impossible."
              .formatted(
                  volume, Texts.listed(List.copyOf(missing)), String.join("/", old.parts()), old));
    }
  }

  private void requireSettled() {
    Optional<String> unsettled =
        move.settling().await(state.switched(), Side.OLD, state.retiredAt());
    if (unsettled.isPresent()) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED, "It is too early to finalize. " + unsettled.get());
    }
  }

  private void requireNoLateWrites() {

    List<String> late = new ArrayList<>();
    for (Unit unit : state.switched()) {
      Switch sides = new Switch(move, unit);
      boolean retired = unit.rebuilt() && sides.container(Side.OLD).isPresent();
      Map<Securable, SecurableInfo> kept = retired ? sides.objects(Side.OLD) : new HashMap<>();
      Set<Member> intact =
          new HashSet<>(
              unit.where(
                  member ->
                      kept.containsKey(member.securable())
                          && member.matches(
                              requireNonNull(kept.get(member.securable())), Side.OLD)));
      intact.forEach(member -> kept.remove(member.securable()));
      kept.values().forEach(info -> late.add(info.securable() + " was created"));
      (retired ? sides.immovable(Side.OLD) : List.<String>of())
          .forEach(name -> late.add(name + " was created"));
      late.addAll(
          new Drift(move, unit)
              .writes(Side.OLD, member -> member.kind().isExternal() || intact.contains(member)));
    }
    if (!late.isEmpty()) {
      throw new LakegateException(
          ErrorClass.MOVE_WOULD_LOSE_WRITES,
          ("The old storage was written after the cutover: %s. Stop that writer, and run %s again, which carries new and changed files over."
                  + " What remains, bring over by hand and remove from the old side; its managed objects are kept under %s…."
                  + " If you have emptied the old storage yourself, set %s to true.")
              .formatted(
                  Texts.listed(late),
                  move.ends().sql(),
                  move.prefix(Side.OLD),
                  LateFiles.EMPTIED_SETTING));
    }
  }

  /** A table may have been created under the old URL since, or cloned from a retired one. */
  private void requireNothingLeft() {
    Pointers.requireFullView(move);
    List<SecurableInfo> objects = Survey.outsideMove(move);
    List<String> left = new ArrayList<>();
    objects.stream()
        .filter(info -> info.location().filter(move.ends().from()::contains).isPresent())
        .forEach(
            info ->
                left.add(
                    info.securable()
                        + " still lies under the old URL. Run the move again, or drop it"));
    boolean purges =
        state.switched().stream()
            .anyMatch(unit -> !unit.where(member -> member.kind() == Kind.MANAGED_TABLE).isEmpty());
    for (Pointers.Outsider found : Pointers.intoOldSide(move, state.switched()).among(objects)) {
      if (found.certain() || purges) {
        left.add(found.table() + ": " + found.reason());
      }
    }
    if (!left.isEmpty()) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED, "The old storage may still be needed: " + Texts.listed(left));
    }
  }
}
