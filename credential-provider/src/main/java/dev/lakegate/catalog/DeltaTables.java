package dev.lakegate.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The catalog's Delta API: staging, creating and committing. */
public final class DeltaTables {
  /** Storage set aside for a managed table that is not registered yet. */
  public record Staging(String id, StorageUrl location, Map<String, String> requiredProperties) {}

  /** A commit that the catalog has ratified but that is not yet published in the log. */
  public record Commit(
      long version, long timestamp, String fileName, long fileSize, long modified) {
    /** The update that asks the catalog to ratify it. */
    public Map<String, Object> toUpdate() {
      return Map.of(
          "action",
          "add-commit",
          "commit",
          Map.of(
              "version", version,
              "timestamp", timestamp,
              "file-name", fileName,
              "file-size", fileSize,
              "file-modification-timestamp", modified));
    }
  }

  /** Where a table stands. {@code etag} changes whenever the catalog's record of it does. */
  public record State(
      String id, String etag, long latestVersion, List<Commit> unpublished, boolean mayCompact) {}

  public enum Outcome {
    APPLIED,
    VERSION_TAKEN,
    TOO_MANY_UNPUBLISHED,
    UNKNOWN
  }

  /** The property in which a managed table's log names the catalog's id for it. */
  public static final String ID_PROPERTY = "io.unitycatalog.tableId";

  /** Comes with a 429 that waiting does not cure: the client must publish its commits. */
  static final String TOO_MANY_COMMITS = "Max number of commits";

  private final CatalogClient client;
  private final Cache<String, State> justCommitted =
      Caffeine.newBuilder().maximumSize(1000).expireAfterWrite(Duration.ofSeconds(10)).build();

  /** Changes that may have been made unseen. Delta repeats a commit for some minutes. */
  private final Cache<Call, Boolean> inDoubt =
      Caffeine.newBuilder().maximumSize(1000).expireAfterWrite(Duration.ofMinutes(10)).build();

  DeltaTables(CatalogClient client) {
    this.client = client;
  }

  public Staging stage(ObjectName table) {
    Call call =
        Call.repeatable("POST", path(table, "staging-tables"), Map.of("name", table.last()));
    JsonNode reply = client.send(call, Securable.table(table), toCreate(table));
    Map<String, String> properties = Json.strings(reply.path("required-properties"));
    // An empty value asks the engine to choose one.
    properties.values().removeIf(String::isEmpty);
    reply
        .at("/required-protocol/writer-features")
        .forEach(feature -> properties.put("delta.feature." + feature.asText(), "supported"));
    return new Staging(
        reply.path("table-id").asText(),
        StorageUrl.fromCatalog(reply.path("location").asText()),
        properties);
  }

  /** Registers a staged table. It is safe to repeat: the staging id tells ours from another's. */
  public void create(ObjectName table, String stagingId, Map<String, Object> definition) {
    Securable securable = Securable.table(table);
    change(
        securable,
        Call.repeatable("POST", path(table, "tables"), definition),
        reply -> {
          if (!reply.succeeded()
              && client.findTable(table).filter(found -> found.id().equals(stagingId)).isEmpty()) {
            throw client.errors().failure(reply, securable, List.of(toCreate(table)));
          }
          return Outcome.APPLIED;
        });
  }

  /**
   * Sends a change that is safe to repeat. A refusal of the repeat says nothing of the attempt
   * before it, since the table may have been moved or renamed between the two.
   */
  private Outcome change(Securable table, Call call, Function<Reply, Outcome> judge) {
    try {
      Outcome outcome = judge.apply(client.transport().send(call, () -> inDoubt.put(call, true)));
      if (outcome == Outcome.UNKNOWN) {
        inDoubt.put(call, true);
      } else if (outcome == Outcome.APPLIED) {
        inDoubt.invalidate(call);
      }
      return outcome;
    } catch (LakegateException e) {
      if (inDoubt.getIfPresent(call) == null || e.is(ErrorClass.CATALOG_UNAVAILABLE)) {
        throw e;
      }
      throw new LakegateException(
          ErrorClass.CATALOG_UNAVAILABLE,
          "The catalog did not confirm a change to the %s, which may have been made. Asked again, it refused: %s"
              .formatted(table, e.detail()),
          e);
    }
  }

  public State load(ObjectName table) {
    return state(
        client.named(
            Securable.table(table),
            stored ->
                client.send(
                    Call.get(path(stored.name(), "tables", stored.name().last())),
                    stored,
                    Need.toSee(stored))));
  }

  /**
   * Where one particular table stands. Delta may ask this as the last step of a write, which must
   * not fail because the table has moved since: the reply to that commit then answers.
   */
  public State load(ObjectName table, String id) {
    State afterCommit = justCommitted.getIfPresent(id);
    try {
      State state = load(table);
      if (!state.id().equals(id)) {
        throw Errors.replaced(table);
      }
      return state;
    } catch (LakegateException e) {
      if (afterCommit == null || !e.errorClass().isMissingObject()) {
        throw e;
      }
      return afterCommit;
    }
  }

  private static State state(JsonNode reply) {
    List<Commit> commits =
        reply
            .path("commits")
            .valueStream()
            .map(
                commit ->
                    new Commit(
                        commit.path("version").asLong(),
                        commit.path("timestamp").asLong(),
                        commit.path("file-name").asText(),
                        commit.path("file-size").asLong(),
                        commit.path("file-modification-timestamp").asLong()))
            .toList();
    return new State(
        reply.at("/metadata/table-uuid").asText(),
        reply.at("/metadata/etag").asText(),
        reply.path("latest-table-version").asLong(-1),
        commits,
        reply
            .path("allowed-maintenance-operations")
            .valueStream()
            .anyMatch(allowed -> allowed.asText().equals("DATA_REORGANIZATION")));
  }

  /** The update that lets the catalog forget the commits up to a version. */
  public static Map<String, Object> published(long version) {
    return Map.of("action", "set-latest-backfilled-version", "latest-published-version", version);
  }

  /** Applies updates as one. Repeating a commit is safe: the server knows it by its file. */
  public Outcome update(ObjectName table, String id, List<Map<String, Object>> updates) {
    return update(table, id, updates, state -> {});
  }

  /** As {@link #update}, for a write by Delta: see {@link #load(ObjectName, String)}. */
  public Outcome commit(ObjectName table, String id, List<Map<String, Object>> updates) {
    return update(table, id, updates, state -> justCommitted.put(id, state));
  }

  private Outcome update(
      ObjectName table, String id, List<Map<String, Object>> updates, Consumer<State> applied) {
    Map<String, Object> body =
        Map.of(
            "requirements",
            List.of(Map.of("type", "assert-table-uuid", "uuid", id)),
            "updates",
            updates);
    return client.named(Securable.table(table), stored -> update(stored, body, applied));
  }

  private Outcome update(Securable securable, Map<String, Object> body, Consumer<State> applied) {
    ObjectName table = securable.name();
    return change(
        securable,
        Call.repeatable("POST", path(table, "tables", table.last()), body),
        reply -> outcome(securable, reply, applied));
  }

  private Outcome outcome(Securable securable, Reply reply, Consumer<State> applied) {
    if (reply.succeeded()) {
      applied.accept(state(reply.body()));
      return Outcome.APPLIED;
    }
    if (reply.status() == 409 && !reply.message().contains("assert-table-uuid")) {
      return Outcome.VERSION_TAKEN;
    }
    if (reply.status() == 429) {
      return Outcome.TOO_MANY_UNPUBLISHED;
    }
    if (reply.status() >= 500) {
      return Outcome.UNKNOWN;
    }
    throw client
        .errors()
        .failure(reply, securable, List.of(Need.of(securable, "SELECT", "MODIFY")));
  }

  void rename(ObjectName table, String newName) {
    Securable securable = Securable.table(table);
    Call call =
        Call.change(
            "POST", path(table, "tables", table.last(), "rename"), Map.of("new-name", newName));
    client.send(call, securable, Need.ownership(securable), toCreate(table));
  }

  public static Need toCreate(ObjectName table) {
    return Need.of(Securable.schema(table.parent()), "CREATE TABLE");
  }

  private static String path(ObjectName table, String... rest) {
    return Call.path(
        Stream.concat(
                Stream.of("delta", "v1", "catalogs", table.part(0), "schemas", table.part(1)),
                Stream.of(rest))
            .toArray(String[]::new));
  }
}
