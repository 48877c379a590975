package dev.lakegate.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The catalog's permissions API. Privileges are spelt as in SQL, with spaces. An instance remembers
 * what it has read, so it serves one statement.
 */
public final class Grants {
  /** Stands in a result for grants that the caller may not see. */
  public static final String HIDDEN = "(grants hidden from you)";

  private final CatalogClient client;
  private final LoadingCache<Securable, List<Grant>> grantsRead =
      Caffeine.newBuilder().build(this::read);
  private final LoadingCache<Securable, Optional<String>> owners =
      Caffeine.newBuilder().build(this::readOwner);

  Grants(CatalogClient client) {
    this.client = client;
  }

  /**
   * The grants made on the object itself. To a caller who may not see them all, the server shows
   * only their own: see {@link #seesAll}.
   */
  public List<Grant> on(Securable securable) {
    return grantsRead.get(securable);
  }

  private List<Grant> read(Securable securable) {
    return client.named(
        securable,
        stored -> {
          List<Grant> grants = new ArrayList<>();
          for (JsonNode assignment :
              client.allPages(Call.get(path(stored)), "privilege_assignments", stored)) {
            String principal = assignment.path("principal").asText();
            for (JsonNode privilege : assignment.path("privileges")) {
              grants.add(new Grant(principal, privilege.asText().replace('_', ' '), stored));
            }
          }
          return grants;
        });
  }

  /** The grants on the object and on its containers, whose grants reach it. */
  public List<Grant> reaching(Securable securable) {
    List<Grant> grants = new ArrayList<>(on(securable));
    for (Securable container : securable.containers()) {
      on(container).stream()
          .filter(grant -> Privileges.appliesTo(grant.privilege(), securable.type()))
          .forEach(grants::add);
    }
    return grants;
  }

  /** Whether {@link #on} shows the caller everyone's grants on the object. */
  public boolean seesAll(Securable securable) {
    Optional<String> user = client.currentUser();
    if (user.isEmpty()
        || (securable.type() != SecurableType.METASTORE && seesAll(securable.parent()))) {
      return true;
    }
    if (owners.get(securable).filter(client::isCaller).isPresent()) {
      return true;
    }
    boolean entitled =
        on(securable).stream()
            .map(Grant::privilege)
            .anyMatch(Set.of("MANAGE", "READ METADATA")::contains);
    if (client.dialect() == Dialect.DATABRICKS) {
      // Another principal in the list proves nothing there: it may be one of the caller's groups.
      return entitled;
    }
    return on(securable).stream().anyMatch(grant -> !client.isCaller(grant.principal()))
        || (entitled && securable.containers().stream().allMatch(this::mayUse));
  }

  private boolean mayUse(Securable container) {
    return holds(container, Optional.empty(), "USE " + container.type().sql());
  }

  /** Empty if the caller may not see it. */
  public Optional<String> owner(Securable securable) {
    return owners.get(securable);
  }

  /** Whether the caller owns a container or was granted a privilege on it by name. */
  public boolean holds(Securable container, String privilege) {
    return holds(container, owners.get(container), privilege);
  }

  /** As {@link #holds(Securable, String)}, for any object whose owner is known. */
  public boolean holds(Securable on, Optional<String> owner, String privilege) {
    Optional<String> user = client.currentUser();
    return user.isEmpty()
        || user.equals(owner)
        // A grant on a container spares a request for each object in it.
        || Stream.concat(on.containers().stream(), Stream.of(on))
            .anyMatch(
                link ->
                    on(link).stream()
                        .anyMatch(
                            grant ->
                                grant.principal().equals(user.get())
                                    && grant.privilege().equals(privilege)));
  }

  /** Throws unless {@link #seesAll}; {@code wayOut} ends the message. */
  public void requireAll(Securable securable, String wayOut) {
    if (!seesAll(securable)) {
      throw new LakegateException(
          ErrorClass.PARTIAL_GRANTS,
          "The catalog shows you only your own grants on the %s. To see everyone's takes its ownership, MANAGE or READ METADATA. %s"
              .formatted(securable, wayOut));
    }
  }

  private Optional<String> readOwner(Securable securable) {
    if (securable.type() == SecurableType.METASTORE) {
      // The open-source server's metastore always belongs to its built-in user.
      return client.dialect() == Dialect.OPEN_SOURCE
          ? Optional.of("admin")
          : Json.text(metastore().path("owner"));
    }
    try {
      return client.get(securable).owner();
    } catch (LakegateException e) {
      if (e.errorClass().isRefusal()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The privileges that one principal gains and loses. */
  public record Change(String principal, List<String> add, List<String> remove) {}

  /** Makes the changes in one request. */
  public void change(Securable securable, List<Change> changes) {
    if (changes.isEmpty()) {
      return;
    }
    List<Map<String, Object>> spelt =
        changes.stream()
            .map(
                change ->
                    Map.<String, Object>of(
                        "principal",
                        change.principal(),
                        "add",
                        spelt(change.add()),
                        "remove",
                        spelt(change.remove())))
            .toList();
    client.named(
        securable,
        stored ->
            client.send(
                Call.repeatable("PATCH", path(stored), Map.of("changes", spelt)),
                stored,
                Need.ownership(stored)));
  }

  private List<String> spelt(List<String> privileges) {
    return privileges.stream().map(client.dialect()::privilege).toList();
  }

  private String path(Securable securable) {
    String name =
        securable.type() == SecurableType.METASTORE
            ? metastore().path("metastore_id").asText()
            : securable.name().dotted();
    return Call.path("permissions", client.dialect().permissionsType(securable.type()), name);
  }

  private JsonNode metastore() {
    return client.send(
        Call.get(Call.path("metastore_summary")),
        Securable.METASTORE,
        Need.toSee(Securable.METASTORE));
  }
}
