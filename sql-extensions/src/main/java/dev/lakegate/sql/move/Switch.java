package dev.lakegate.sql.move;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Need;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives a unit's names to one side or the other. Each step first looks at what the catalog has, so
 * that it can be repeated from wherever a run was killed.
 */
final class Switch {
  private final Move move;
  private final CatalogClient client;
  private final Unit unit;

  Switch(Move move, Unit unit) {
    this.move = move;
    this.client = move.client();
    this.unit = unit;
  }

  /** One side's container, under its parked name or its real one. */
  Optional<SecurableInfo> container(Side side) {
    return Stream.of(move.parked(unit, side, unit.root()), unit.root().securable())
        .flatMap(name -> client.findExactly(name).stream())
        .filter(found -> unit.root().matches(found, side))
        .findFirst();
  }

  private SecurableInfo require(Side side) {
    return container(side)
        .orElseThrow(
            () ->
                new LakegateException(
                    ErrorClass.MOVE_BLOCKED,
                    "The %s side of the %s was dropped or renamed. If it was renamed, call it %s."
                        .formatted(
                            side.name().toLowerCase(Locale.ROOT),
                            unit,
                            move.parked(unit, side, unit.root()).name())));
  }

  /** The objects of one side that the catalog has now, by their real names. */
  Map<Securable, SecurableInfo> objects(Side side) {
    Map<Securable, SecurableInfo> found = new LinkedHashMap<>();
    if (unit.rebuilt()) {
      int depth = unit.root().name().size() - 1;
      Survey.within(client, require(side))
          .forEach(
              (name, info) -> {
                List<String> parts = new ArrayList<>(name.name().parts());
                parts.set(depth, unit.realName());
                found.put(new Securable(name.type(), new ObjectName(parts)), info);
              });
    } else {
      Parallel.map(
              unit.members(),
              Unit.WIDTH,
              member ->
                  client.findExactly(member.securable()).filter(info -> member.matches(info, side)))
          .forEach(info -> info.ifPresent(object -> found.put(object.securable(), object)));
    }
    return found;
  }

  List<String> immovable(Side side) {
    return unit.rebuilt() ? Survey.immovable(client, require(side)) : List.of();
  }

  /** Whether one side's container is the one that users reach. */
  boolean hasRealName(Side side) {
    return unit.rebuilt() && require(side).name().last().equals(unit.realName());
  }

  /** Takes the real name from one side's container. Commits by that name fail from here on. */
  void park(Side side) {
    if (hasRealName(side)) {
      rename(unit.root().securable(), move.parkedName(unit, side));
    }
  }

  /** Puts one side in use. The other must be parked, and its Delta tables fenced. */
  void open(Side side, boolean sealed) {
    String rootName = unit.rebuilt() ? require(side).name().last() : unit.realName();
    if (!unit.rebuilt() || !rootName.equals(unit.realName())) {
      // A twin has had its own external objects since before the pause.
      Parallel.forEach(
          unit.where(
                  member ->
                      member.kind().isExternal() && (side == Side.OLD || !unit.holdsBoth(member)))
              .iterator(),
          Unit.WIDTH,
          member -> register(member, side));
    }
    release(rootName, side, sealed);
  }

  /** Undoes the parking and sealing of a side whose objects are all still registered. */
  void reopen(Side side) {
    release(unit.rebuilt() ? require(side).name().last() : unit.realName(), side, true);
  }

  private void release(String rootName, Side side, boolean sealed) {
    if (!rootName.equals(unit.realName())) {
      rename(unit.under(rootName, unit.root()), unit.realName());
    }
    Connection.forgetVerdicts();
    Parallel.forEach(
        unit.where(member -> sealed && member.copied() && member.kind() == Kind.EXTERNAL_DELTA)
            .iterator(),
        Unit.WIDTH,
        member -> {
          move.journal().requireHeld();
          new LogSeal(move.folder(member, side)).open();
        });
    unit.where(member -> member.type() == SecurableType.TABLE)
        .forEach(table -> move.session().uncache(table.securable().name()));
  }

  private void register(Member member, Side side) {
    move.journal().requireHeld();
    Securable name = move.parked(unit, side, member);
    if (!unit.holdsBoth(member)) {
      drop(member, side.other());
    }
    Optional<SecurableInfo> found = client.findExactly(name);
    if (found.isPresent() && !member.matches(found.get(), side)) {
      throw taken(name);
    }
    if (found.isEmpty()) {
      SecurableInfo created =
          client.create(name, member.fields(side), Need.ownership(name.parent()));
      member.permits().applyOver(Permits.ownerOf(created), client, name);
    } else if (!found.get().id().equals(member.id())) {
      Permits now = Permits.read(client, found.get());
      // In a parked container nobody has used it.
      Permits due = unit.rebuilt() ? member.permits() : member.permits().resumed(now, move, name);
      due.applyOver(now, client, name);
    }
  }

  /** Forgets one side of an external object. Its files stay. */
  void drop(Member member, Side side) {
    move.journal().requireHeld();
    if (move.isParked(unit, side, member)) {
      client.delete(move.parked(unit, side, member), false);
    }
  }

  private void rename(Securable container, String newName) {
    move.journal().requireHeld();
    Securable target = container.parent().child(container.type(), newName);
    try {
      client.update(container, Map.of("new_name", newName));
    } catch (LakegateException e) {
      throw e.errorClass() == target.duplicate().errorClass() ? taken(target) : e;
    }
  }

  private static LakegateException taken(Securable name) {
    return new LakegateException(
        ErrorClass.MOVE_BLOCKED,
        "Someone created another " + name + " while the name was free. Rename or drop that one.");
  }
}
