package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNull;

import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.DeltaTables;
import dev.lakegate.catalog.Inventory;
import dev.lakegate.catalog.Need;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.move.JournalEntry.Staged;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Builds, beside each container that moves, a twin on the new storage, and keeps it in step with
 * its original. Nothing here touches a twin that has been put in use.
 */
final class Twins {
  private final Move move;
  private final CatalogClient client;

  /** What the twins hold, by parked name. */
  private final Map<Securable, SecurableInfo> present = new ConcurrentHashMap<>();

  Twins(Move move) {
    this.move = move;
    this.client = move.client();
  }

  /** Gives the members their new places. */
  List<Unit> build(List<Unit> planned) {
    // All containers come first: the catalog takes no managed location above a table or volume.
    List<Unit> housed =
        planned.stream().map(unit -> unit.rebuilt() ? containers(unit) : unit).toList();
    Map<String, Staged> before = move.state().staged();
    Map<String, Staged> staged = new ConcurrentHashMap<>();
    List<Unit> placed =
        housed.stream()
            .map(
                unit ->
                    unit.map(
                        member ->
                            unit.rebuilt() && member.kind() == Kind.MANAGED_TABLE
                                ? stage(unit, member, before, staged)
                                : member))
            .toList();
    if (!staged.equals(before)) {
      move.journal().append(Step.STAGED, JournalEntry.Detail.of(Map.copyOf(staged)));
      discardFiles(before.values().stream().filter(place -> !staged.containsValue(place)).toList());
    }
    prune(placed);
    return placed.stream()
        .map(
            unit ->
                unit.map(
                    member ->
                        member.kind() == Kind.MANAGED_VOLUME
                            ? placed(member, ensure(unit, member))
                            : member))
        .toList();
  }

  private static Member placed(Member member, SecurableInfo twin) {
    return member.withTwin(
        twin.id(), member.kind() == Kind.CONTAINER ? twin.storageRoot() : twin.location());
  }

  private Unit containers(Unit unit) {
    client
        .findExactly(move.parked(unit, Side.NEW, unit.root()))
        .ifPresent(twin -> present.putAll(Survey.within(client, twin)));
    Member root = placed(unit.root(), container(unit, unit.root()));
    return unit.map(
        member -> {
          if (member.equals(unit.root())) {
            return root;
          }
          return member.kind() == Kind.CONTAINER ? placed(member, container(unit, member)) : member;
        });
  }

  private SecurableInfo container(Unit unit, Member member) {
    Securable name = move.parked(unit, Side.NEW, member);
    Optional<StorageUrl> root = member.place(Side.NEW);
    Optional<StorageUrl> ownRoot = root.map(url -> url.resolve(List.of("lakegate_" + move.id())));
    SecurableInfo found = present.get(name);
    if (found != null) {
      if ((found.storageRoot().equals(root) || found.storageRoot().equals(ownRoot))
          && describe(member, found)) {
        return found;
      }
      drop(name);
    }
    try {
      return create(name, member.fields(Side.NEW));
    } catch (LakegateException e) {
      if (!e.is(ErrorClass.LOCATION_OVERLAP) || ownRoot.isEmpty()) {
        throw e;
      }
      // Tables lie below that root, or dropped ones that the server has yet to purge.
      return create(name, member.withTwin("", ownRoot).fields(Side.NEW));
    }
  }

  /** Brings a twin's comment and properties up to date; false if the server cannot. */
  private boolean describe(Member member, SecurableInfo twin) {
    if (Definitions.digest(twin).equals(member.digest())) {
      return true;
    }
    Map<String, Object> fields = member.fields(Side.NEW);
    fields.keySet().retainAll(Set.of("comment", "properties"));
    fields.putIfAbsent("comment", "");
    client.update(twin.securable(), fields);
    return Definitions.digest(client.get(twin.securable())).equals(member.digest());
  }

  private Member stage(
      Unit unit, Member member, Map<String, Staged> before, Map<String, Staged> staged) {
    Securable name = move.parked(unit, Side.NEW, member);
    String key = member.id() + " " + requireNonNull(present.get(name.parent())).id();
    Staged place = before.get(key);
    // A staged place is registered once, so a table that was altered or renamed since needs
    // another.
    boolean spent =
        place != null
            && present.values().stream()
                .anyMatch(
                    twin ->
                        twin.id().equals(place.id())
                            && !(twin.securable().equals(name)
                                && Definitions.digest(twin).equals(member.digest())));
    Staged used = place;
    if (used == null || spent) {
      DeltaTables.Staging staging =
          client
              .deltaTables()
              .stage(
                  present.containsKey(name)
                      ? name.name().parent().child(UUID.randomUUID().toString())
                      : name.name());
      used = new Staged(staging.id(), staging.location().toCatalog());
    }
    staged.put(key, used);
    return member.withTwin(used.id(), Optional.of(StorageUrl.fromCatalog(used.location())));
  }

  /** Drops the twins of objects that have since been dropped, renamed or redefined. */
  private void prune(List<Unit> units) {
    Map<Securable, Member> wanted = new HashMap<>();
    units.stream()
        .filter(Unit::rebuilt)
        .forEach(
            unit ->
                unit.members()
                    .forEach(member -> wanted.put(move.parked(unit, Side.NEW, member), member)));
    for (SecurableInfo twin : List.copyOf(present.values())) {
      Member member = wanted.get(twin.securable());
      if (present.containsKey(twin.securable()) && (member == null || !fits(member, twin))) {
        drop(twin.securable());
      }
    }
    dropContainers(twin -> !wanted.containsKey(twin));
  }

  private boolean fits(Member member, SecurableInfo twin) {
    return switch (member.kind()) {
      case CONTAINER -> true;
      case MANAGED_VOLUME -> Kind.of(twin) == member.kind() && describe(member, twin);
      default -> member.matches(twin, Side.NEW) && Definitions.digest(twin).equals(member.digest());
    };
  }

  /**
   * Registers a member in its twin container, with the owner and grants that it has now.
   *
   * @return whether it was registered by this call
   */
  boolean register(Unit unit, Member member) {
    Securable name = move.parked(unit, Side.NEW, member);
    boolean fresh = !present.containsKey(name);
    SecurableInfo twin = ensure(unit, member);
    member
        .permits()
        .applyOver(fresh ? Permits.ownerOf(twin) : Permits.read(client, twin), client, name);
    return fresh;
  }

  private SecurableInfo ensure(Unit unit, Member member) {
    Securable name = move.parked(unit, Side.NEW, member);
    SecurableInfo found = present.get(name);
    return found != null ? found : create(name, member.fields(Side.NEW));
  }

  private SecurableInfo create(Securable name, Map<String, Object> fields) {
    move.journal().requireHeld();
    SecurableInfo created = client.create(name, fields, Need.ownership(name.parent()));
    present.put(name, created);
    return created;
  }

  private void drop(Securable name) {
    move.journal().requireHeld();
    client.delete(name, name.name().parts().size() < 3);
    present.keySet().removeIf(twin -> twin.equals(name) || twin.containers().contains(name));
  }

  /** Removes all twins. The server purges the files of those that were registered. */
  void discard() {
    discardFiles(List.copyOf(move.state().staged().values()));
    dropContainers(twin -> true);
  }

  private void dropContainers(Predicate<Securable> unwanted) {
    Inventory inventory = new Inventory(client);
    List<SecurableInfo> catalogs = inventory.catalogs();
    Stream.concat(inventory.children(SecurableType.SCHEMA, catalogs).stream(), catalogs.stream())
        .map(SecurableInfo::securable)
        .filter(twin -> twin.name().last().startsWith(move.prefix(Side.NEW)) && unwanted.test(twin))
        .forEach(this::drop);
  }

  /** The server never purges a staged place that was not registered. */
  private void discardFiles(List<Staged> places) {
    Parallel.forEach(
        places.iterator(),
        Unit.WIDTH,
        place -> {
          move.journal().requireHeld();
          try {
            move.managedTable(
                    ObjectName.of(move.prefix(Side.NEW), "staged", place.id()),
                    place.id(),
                    StorageUrl.fromCatalog(place.location()))
                .delete("");
          } catch (LakegateException | UncheckedIOException e) {
            LoggerFactory.getLogger(Twins.class)
                .warn(
                    "Could not delete the unused copy at {}: {}", place.location(), e.getMessage());
          }
        });
  }
}
