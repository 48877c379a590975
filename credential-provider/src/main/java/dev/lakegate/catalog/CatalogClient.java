package dev.lakegate.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One identity's client of a Unity Catalog server, open-source or Databricks. Names match without
 * regard to case, listings are whole, and every failure is a {@link LakegateException}.
 */
public final class CatalogClient {
  private final DeltaTables deltaTables = new DeltaTables(this);
  private final Transport transport;
  private final Dialect dialect;
  private final Errors errors;
  private final Spellings spellings;
  private volatile @Nullable String currentUser;
  private volatile Set<String> groups = Set.of();

  public CatalogClient(ConnectionSettings settings) {
    this.transport = new Transport(settings);
    this.dialect = settings.dialect();
    this.errors = new Errors(transport, dialect, this::currentUserIfKnown);
    this.spellings = new Spellings((type, parent) -> pages(type, parent, false));
  }

  public Dialect dialect() {
    return dialect;
  }

  public Grants grants() {
    return new Grants(this);
  }

  public DeltaTables deltaTables() {
    return deltaTables;
  }

  /** With {@code patient} false, an outage is reported at once, not waited out. */
  public Vending vending(boolean patient) {
    return new Vending(this, patient ? transport::send : transport::sendOnce);
  }

  public Browser browser() {
    return new Browser(this);
  }

  public PathDenials denials() {
    return new PathDenials(this);
  }

  /** Empty where the server has authorization off, or does not say. */
  public Optional<String> currentUser() {
    if (currentUser == null) {
      Reply reply = transport.send(Call.get(dialect.currentUserPath()));
      if (!reply.succeeded() && !reply.body().toString().contains("No user found")) {
        throw new LakegateException(
            ErrorClass.CATALOG_ERROR,
            "The catalog would not say who is signed in (HTTP " + reply.status() + "). Try again.");
      }
      groups = Set.copyOf(reply.body().path("groups").findValuesAsText("display"));
      currentUser =
          reply.body().path("userName").asText(reply.body().at("/emails/0/value").asText());
    }
    return Optional.of(currentUser).filter(name -> !name.isEmpty());
  }

  /** Whether a principal is the signed-in user, or one of their groups. */
  boolean isCaller(String principal) {
    return currentUser().filter(principal::equals).isPresent() || groups.contains(principal);
  }

  public SecurableInfo get(Securable securable) {
    return named(
        securable,
        stored ->
            info(stored.type(), send(Call.get(dialect.path(stored)), stored, Need.toSee(stored))));
  }

  public Optional<SecurableInfo> find(Securable securable) {
    try {
      return Optional.of(get(securable));
    } catch (LakegateException e) {
      if (e.errorClass().isMissingObject()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** As {@link #find}, for a name that is known to be spelt as stored. */
  public Optional<SecurableInfo> findExactly(Securable securable) {
    if (!securable.name().parts().stream().allMatch(NameRules::canExist)) {
      return Optional.empty();
    }
    Reply reply = transport.send(Call.get(dialect.path(securable)));
    return reply.status() == 404
        ? Optional.empty()
        : Optional.of(
            info(securable.type(), errors.check(reply, securable, List.of(Need.toSee(securable)))));
  }

  /** The catalogs, without waiting for a server that is not up. */
  public List<String> catalogNamesAtOnce() {
    transport.sendOnce(Call.get(Call.path("metastore_summary")));
    return list(SecurableType.CATALOG, Securable.METASTORE).stream()
        .map(info -> info.name().last())
        .toList();
  }

  public TableInfo table(ObjectName name) {
    return (TableInfo) get(Securable.table(name));
  }

  public Optional<TableInfo> findTable(ObjectName name) {
    return find(Securable.table(name)).map(TableInfo.class::cast);
  }

  /** The objects of a kind in a schema, a catalog or the metastore, that the caller may see. */
  public List<SecurableInfo> list(SecurableType type, Securable parent) {
    return named(parent, stored -> pages(type, stored, false));
  }

  /** Tables and views; {@code detailed} adds their columns and properties. */
  public List<TableInfo> tables(ObjectName schema, boolean detailed) {
    return named(Securable.schema(schema), stored -> pages(SecurableType.TABLE, stored, detailed))
        .stream()
        .map(TableInfo.class::cast)
        .toList();
  }

  /** The names of the registered models in a schema. */
  public List<String> modelNames(ObjectName schema) {
    Call call =
        Call.get(Call.path("models"))
            .with("catalog_name", schema.part(0))
            .with("schema_name", schema.part(1));
    return allPages(call, "registered_models", Securable.schema(schema)).stream()
        .map(model -> model.path("name").asText())
        .toList();
  }

  /** The location that covers a URL, among those that the caller may see. */
  public Optional<SecurableInfo> locationCovering(StorageUrl url) {
    return list(SecurableType.EXTERNAL_LOCATION, Securable.METASTORE).stream()
        .filter(location -> location.location().orElseThrow().contains(url))
        .findFirst();
  }

  private List<SecurableInfo> pages(SecurableType type, Securable parent, boolean detailed) {
    Call call = listing(type, parent);
    if (type == SecurableType.TABLE && !detailed) {
      call = call.with("omit_columns", true).with("omit_properties", true);
    }
    return allPages(call, dialect.collection(type).replace('-', '_'), parent).stream()
        .map(json -> info(type, json))
        .toList();
  }

  Call listing(SecurableType type, Securable parent) {
    Call call = Call.get(Call.path(dialect.collection(type)));
    List<String> parentFields = List.of("catalog_name", "schema_name");
    for (int i = 0; i < parent.name().parts().size(); i++) {
      call = call.with(parentFields.get(i), parent.name().part(i));
    }
    return call;
  }

  /** A page may be empty and still not be the last. */
  List<JsonNode> allPages(Call call, String field, Securable subject) {
    return pageBodies(call, subject).stream()
        .flatMap(page -> page.path(field).valueStream())
        .toList();
  }

  List<JsonNode> pageBodies(Call call, Securable subject) {
    Call first = call.with("max_results", 0);
    List<JsonNode> pages = new ArrayList<>();
    Set<String> tokens = new HashSet<>();
    Call next = first;
    while (true) {
      JsonNode page = send(next, subject, Need.toSee(subject));
      pages.add(page);
      Optional<String> token = Json.text(page.path("next_page_token"));
      if (token.isEmpty()) {
        return pages;
      }
      if (!tokens.add(token.get())) {
        throw new LakegateException(
            ErrorClass.CATALOG_ERROR, "The catalog repeats a page while listing " + subject + ".");
      }
      next = first.with("page_token", token.get());
    }
  }

  /** The name that an object would be created under; refuses one that the server would not take. */
  public Securable newName(Securable typed) {
    String name = NameRules.forNewObject(typed.type(), typed.name().last(), dialect);
    Securable parent =
        typed.containers().isEmpty() ? typed.parent() : get(typed.parent()).securable();
    return parent.child(typed.type(), name);
  }

  /** Creates an object under a name from {@link #newName}. */
  public SecurableInfo create(Securable securable, Map<String, Object> fields, Need... needs) {
    Map<String, Object> body = new HashMap<>(fields);
    body.put("name", securable.name().last());
    securable.containers().forEach(in -> body.put(in.type().noun() + "_name", in.name().last()));
    Call call = Call.change("POST", Call.path(dialect.collection(securable.type())), body);
    return info(securable.type(), send(call, securable, needs));
  }

  public void update(Securable securable, Map<String, Object> fields, Need... alsoNeeds) {
    named(
        securable,
        stored -> {
          Need[] needs =
              Stream.concat(Stream.of(Need.ownership(stored)), Stream.of(alsoNeeds))
                  .toArray(Need[]::new);
          return send(Call.change("PATCH", dialect.path(stored), fields), stored, needs);
        });
  }

  /** Renames an object within its container. Of tables, only Delta ones can be. */
  public void rename(Securable securable, String newName) {
    Securable stored = get(securable).securable();
    Securable target = newName(stored.parent().child(stored.type(), newName));
    if (find(target).filter(taken -> !taken.securable().equals(stored)).isPresent()) {
      throw target.duplicate();
    }
    if (stored.type() == SecurableType.TABLE) {
      deltaTables().rename(stored.name(), target.name().last());
    } else {
      update(stored, Map.of("new_name", target.name().last()));
    }
    spellings.forget(stored);
  }

  public void delete(Securable securable, boolean force) {
    named(
        securable,
        stored -> {
          Call call = Call.change("DELETE", dialect.path(stored), null);
          JsonNode reply =
              send(force ? call.with("force", true) : call, stored, Need.ownership(stored));
          spellings.forget(stored);
          return reply;
        });
  }

  <T> T named(Securable typed, Function<Securable, T> request) {
    if (!typed.name().parts().stream().allMatch(NameRules::canExist)) {
      throw typed.missing();
    }
    return dialect == Dialect.OPEN_SOURCE
        ? spellings.request(typed, request)
        : request.apply(typed);
  }

  JsonNode send(Call call, Securable subject, Need... needs) {
    Reply reply = transport.send(call);
    if (reply.succeeded() && call.method().equals("GET") && !reply.body().isObject()) {
      throw errors.notTheApi(reply);
    }
    return errors.check(reply, subject, List.of(needs));
  }

  Transport transport() {
    return transport;
  }

  Errors errors() {
    return errors;
  }

  /** For the text of a denial, which must not be lost over a name. */
  private Optional<String> currentUserIfKnown() {
    try {
      return currentUser();
    } catch (LakegateException e) {
      return Optional.empty();
    }
  }

  static SecurableInfo info(SecurableType type, JsonNode json) {
    return type == SecurableType.TABLE ? new TableInfo(json) : new SecurableInfo(type, json);
  }
}
