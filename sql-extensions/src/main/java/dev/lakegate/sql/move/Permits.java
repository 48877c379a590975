package dev.lakegate.sql.move;

import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Grant;
import dev.lakegate.catalog.Grants;
import dev.lakegate.catalog.Need;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object's owner, and the privileges granted on it by principal. */
record Permits(@Nullable String owner, Map<String, List<String>> grants) {
  static Permits read(CatalogClient client, SecurableInfo info) {
    Map<String, List<String>> grants = new TreeMap<>();
    for (Grant grant : client.grants().on(info.securable())) {
      grants
          .computeIfAbsent(grant.principal(), principal -> new ArrayList<>())
          .add(grant.privilege());
    }
    return new Permits(info.owner().orElse(null), grants);
  }

  /** The owner alone, which is all that a new object has. */
  static Permits ownerOf(SecurableInfo info) {
    return new Permits(info.owner().orElse(null), Map.of());
  }

  Map<String, List<String>> grantsTo(Set<String> principals) {
    Map<String, List<String>> theirs = new TreeMap<>(grants);
    theirs.keySet().retainAll(principals);
    return theirs;
  }

  /**
   * What an object should have that a killed run had begun to give these, and that has been in use
   * since. Its grants arrive in one request, so if it has any of them, what it lacks was revoked.
   * If it has none, they were all revoked or never made, and the user must say which. It belongs to
   * one of the move's creators until it is handed over.
   */
  Permits resumed(Permits found, Move move, Securable object) {
    Set<String> creators = move.creators();
    boolean handedOver = found.owner != null && !creators.contains(found.owner);
    Map<String, List<String>> all = new TreeMap<>(found.grants);
    if (grants.keySet().stream()
        .allMatch(principal -> without(found, principal).equals(grants.get(principal)))) {
      grants.forEach(
          (principal, privileges) -> {
            if (!handedOver && principal.equals(found.owner)) {
              // An owner gains nothing by them, and the move needs them after the handover.
              all.merge(
                  principal,
                  privileges,
                  (first, second) -> Stream.concat(first.stream(), second.stream()).toList());
            } else {
              move.warn(
                  "Not granted again, as it may have been revoked since the move was interrupted: "
                      + new Need(object, privileges).grantTo(ObjectName.quote(principal)));
            }
          });
    }
    return new Permits(handedOver ? found.owner : owner, all);
  }

  /** Makes on an object the changes that lead from {@code before} to these. */
  void applyOver(Permits before, CatalogClient client, Securable object) {
    // The caller may lose the right to grant with a grant or with the ownership, so takes the
    // ownership first and gives it away last.
    Optional<String> newOwner = Optional.ofNullable(owner).filter(to -> !to.equals(before.owner));
    boolean taken = newOwner.equals(client.currentUser());
    if (taken) {
      newOwner.ifPresent(to -> client.update(object, Map.of("owner", to)));
    }
    Set<String> principals = new TreeSet<>(grants.keySet());
    principals.addAll(before.grants.keySet());
    client
        .grants()
        .change(
            object,
            principals.stream()
                .map(
                    principal ->
                        new Grants.Change(
                            principal, without(before, principal), before.without(this, principal)))
                .filter(change -> !change.add().isEmpty() || !change.remove().isEmpty())
                .toList());
    if (!taken) {
      newOwner.ifPresent(to -> client.update(object, Map.of("owner", to)));
    }
  }

  private List<String> without(Permits other, String principal) {
    List<String> privileges = new ArrayList<>(grants.getOrDefault(principal, List.of()));
    privileges.removeAll(other.grants.getOrDefault(principal, List.of()));
    return privileges;
  }
}
