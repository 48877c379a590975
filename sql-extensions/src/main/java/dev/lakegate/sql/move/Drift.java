package dev.lakegate.sql.move;

import dev.lakegate.catalog.DeltaTables;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.concurrent.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds what has changed in a unit since it was planned or cut over. */
final class Drift {
  private final Move move;
  private final Unit unit;

  Drift(Move move, Unit unit) {
    this.move = move;
    this.unit = unit;
  }

  /**
   * The objects that were created, dropped or altered on one side.
   *
   * @param whole false if the side's external objects may be unregistered
   */
  List<String> objects(Side side, boolean whole) {
    Switch sides = new Switch(move, unit);
    Supplier<List<String>> immovable = Parallel.start(() -> sides.immovable(side));
    Map<Securable, SecurableInfo> found = sides.objects(side);
    List<String> changes = new ArrayList<>();
    for (Member member : unit.members()) {
      SecurableInfo now = found.remove(member.securable());
      if (now == null) {
        if (whole || !member.kind().isExternal()) {
          changes.add(member + " was dropped or renamed");
        }
      } else if (!member.matches(now, side) || !Definitions.digest(now).equals(member.digest())) {
        changes.add(member + " was altered");
      }
    }
    Stream.concat(found.keySet().stream().map(Securable::toString), immovable.get().stream())
        .forEach(name -> changes.add(name + " was created"));
    return changes;
  }

  /** The objects whose data was written on one side after the cutover. */
  List<String> writes(Side side, Predicate<Member> among) {
    Optional<String> rootName =
        unit.rebuilt()
            ? new Switch(move, unit).container(side).map(found -> found.name().last())
            : Optional.empty();
    return Parallel.findAll(
        unit.where(among.and(Member::copied)),
        Unit.WIDTH,
        member ->
            written(member, side, unit.under(rootName.orElse(""), member).name())
                .map(what -> member + " " + what));
  }

  private Optional<String> written(Member member, Side side, ObjectName name) {
    if (!member.kind().isDelta()) {
      return Optional.of(new LateFiles(move, unit, member, side).names())
          .filter(names -> !names.isEmpty())
          .map(names -> "has changed files (" + Texts.listed(names) + ")");
    }
    long version = Manifest.read(move, member).version();
    boolean unchanged;
    if (member.kind() == Kind.EXTERNAL_DELTA) {
      LogSeal seal = new LogSeal(move.folder(member, side));
      unchanged = side == Side.OLD ? seal.endsAt(version, true) : seal.endsAt(version + 1, false);
    } else {
      DeltaTables.State state = move.client().deltaTables().load(name);
      // The old side ends with the cutover's fence, and the new one may end with a rollback's.
      String fence = Ratifier.fenceName(version, move.state().timeOf(Step.RETURNING));
      boolean fenced =
          side == Side.OLD
              || state.unpublished().stream().anyMatch(commit -> commit.fileName().equals(fence));
      unchanged = state.latestVersion() == version + (fenced ? 1 : 0);
    }
    return unchanged ? Optional.empty() : Optional.of("has commits after version " + version);
  }

  private static boolean isStaged(String name, Set<String> present) {
    return LogNames.isCommit(name)
        && present.stream()
            .anyMatch(
                file ->
                    file.startsWith(
                        LogNames.STAGED + "/" + LogNames.number(LogNames.version(name)) + "."));
  }

  /** The objects of which the old storage has lost files since the cutover. */
  List<String> lostOriginals() {
    return Parallel.findAll(
        unit.copied(),
        Unit.WIDTH,
        member -> {
          Set<String> present = Contents.list(move, member, Side.OLD).keySet();
          boolean delta = member.kind().isDelta();
          // A commit that was copied from its staged file need not be there under its published
          // name.
          boolean lost =
              (delta && present.stream().noneMatch(LogNames::isCommit))
                  || Manifest.read(move, member).files().keySet().stream()
                      .anyMatch(
                          name -> !present.contains(name) && !(delta && isStaged(name, present)));
          return lost
              ? Optional.of(member + " lacks files at " + member.url(Side.OLD))
              : Optional.<String>empty();
        });
  }
}
