package dev.lakegate.sql.move;

import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Grants;
import dev.lakegate.catalog.Need;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.path.StorageUrl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The privileges that the caller lacks for a move. A twin gets its original's owner and grants, so
 * whatever the caller may do to an object they may later do to its twin.
 */
final class Rights {
  private final Grants grants;
  private final Optional<String> user;
  private final Map<Securable, SecurableInfo> known = new HashMap<>();
  private final List<SecurableInfo> locations;

  Rights(CatalogClient client, List<SecurableInfo> objects) {
    this.grants = client.grants();
    this.user = client.currentUser();
    this.locations = client.list(SecurableType.EXTERNAL_LOCATION, Securable.METASTORE);
    Stream.concat(objects.stream(), locations.stream())
        .forEach(info -> known.put(info.securable(), info));
  }

  /** What the move as a whole lacks. */
  List<String> forMove(SecurableInfo newLocation) {
    List<String> lacking =
        new ArrayList<>(
            explain(List.of(Need.of(newLocation.securable(), "READ FILES", "WRITE FILES"))));
    if (!grants.seesAll(Securable.METASTORE)) {
      lacking.add(
          "The catalog hides from you the objects and grants that you have no privilege on, so the plan may not be whole. "
              + grant(Need.of(Securable.METASTORE, "READ METADATA")));
    }
    return lacking;
  }

  List<String> forMember(Unit unit, Member member) {
    Securable object = member.securable();
    List<Need> needs = new ArrayList<>();
    object.containers().forEach(in -> needs.add(Need.of(in, "USE " + in.type().sql())));
    switch (member.type()) {
      case CATALOG ->
          needs.addAll(
              List.of(
                  Need.of(Securable.METASTORE, "CREATE CATALOG"), Need.of(object, "USE CATALOG")));
      case SCHEMA -> needs.add(Need.of(object.parent(), "CREATE SCHEMA"));
      default -> needs.add(Need.of(object.parent(), "CREATE " + member.type().sql()));
    }
    if (member.copied()) {
      needs.add(
          member.type() == SecurableType.VOLUME
              ? Need.of(object, "READ VOLUME", "WRITE VOLUME")
              : Need.of(object, "SELECT", "MODIFY"));
    }
    if (member.kind() == Kind.CONTAINER) {
      member
          .place(Side.NEW)
          .flatMap(this::locationOf)
          .ifPresent(location -> needs.add(Need.of(location, "CREATE MANAGED STORAGE")));
    }
    if (member.kind().isExternal()) {
      // The old location too: a rollback registers there, and FINALIZE looks there for late writes.
      String create = "CREATE EXTERNAL " + member.type().sql();
      Stream.of(Side.values())
          .flatMap(side -> locationOf(member.url(side)).stream())
          .forEach(
              location ->
                  needs.add(
                      member.copied()
                          ? Need.of(location, create, "READ FILES", "WRITE FILES")
                          : Need.of(location, create)));
    }
    if (Stream.concat(Stream.of(object), object.containers().stream())
        .noneMatch(on -> has(on, "MANAGE"))) {
      needs.add(Need.ownership(unit.rebuilt() ? unit.root().securable() : object));
    }
    List<String> lacking = new ArrayList<>(explain(needs));
    if (member.kind() == Kind.VIEW && !owns(object) && !owns(Securable.METASTORE)) {
      lacking.add(
          "Only the metastore's owner can give a view to another user. Have that user run the move.");
    }
    return lacking;
  }

  private Optional<Securable> locationOf(StorageUrl url) {
    return locations.stream()
        .filter(location -> location.location().orElseThrow().contains(url))
        .map(SecurableInfo::securable)
        .findAny();
  }

  private List<String> explain(List<Need> needs) {
    return needs.stream()
        .map(
            need ->
                new Need(
                    need.on(),
                    need.privileges().stream()
                        .filter(privilege -> !has(need.on(), privilege))
                        .toList()))
        .filter(need -> !need.privileges().isEmpty())
        .distinct()
        .map(need -> "You need " + need + ". " + grant(need))
        .toList();
  }

  private String grant(Need need) {
    return "An owner can run: " + need.grantTo(ObjectName.quote(user.orElse("<user>")));
  }

  private boolean has(Securable on, String privilege) {
    return grants.holds(on, owner(on), privilege);
  }

  /** With authorization off there is no user, and everything is allowed. */
  private boolean owns(Securable on) {
    return user.isEmpty() || user.equals(owner(on));
  }

  private Optional<String> owner(Securable of) {
    SecurableInfo listed = known.get(of);
    return listed == null ? grants.owner(of) : listed.owner();
  }
}
