package dev.lakegate.engine.delta;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakegate.access.Connection;
import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Json;
import dev.lakegate.engine.spark.Columns;
import dev.lakegate.engine.spark.Scala;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.sql.governance.NewTables;
import io.delta.storage.commit.actions.AbstractDomainMetadata;
import io.delta.storage.commit.actions.AbstractMetadata;
import io.delta.storage.commit.actions.AbstractProtocol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.CommitInfo;
import org.apache.spark.sql.delta.actions.DomainMetadata;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** A Delta table's metadata in the words of the catalog's API. */
public final class DeltaDefinition {
  private static final Set<String> CATALOG_DOMAINS =
      Set.of("delta.clustering", "delta.rowTracking");
  private static final Map<String, String> RENAMED_KEYS =
      Map.of(
          "elementType", "element-type",
          "containsNull", "contains-null",
          "keyType", "key-type",
          "valueType", "value-type",
          "valueContainsNull", "value-contains-null");

  private static final List<Object> REGISTERING = Stream.generate(Object::new).limit(64).toList();

  /** The catalog wants a column. A table that waits for COPY INTO to give it some will get this. */
  private static final StructType NO_COLUMNS_YET = StructType.fromDDL("_rescued_data STRING");

  private final Metadata metadata;
  private final Protocol protocol;
  private final List<DomainMetadata> domains;
  private final long timestamp;

  DeltaDefinition(
      Metadata metadata, Protocol protocol, List<DomainMetadata> domains, long timestamp) {
    this.metadata = metadata;
    this.protocol = protocol;
    this.domains = domains;
    this.timestamp = timestamp;
  }

  /** Of the table that has just been written, or found, at a handle's location. */
  public static DeltaDefinition at(Session session, TableHandle handle) {
    Snapshot snapshot =
        DeltaLog.forTable(session.spark(), handle.location().toPath(), Scala.map(handle.options()))
            .unsafeVolatileSnapshot();
    boolean managed = handle.kind() == TableHandle.Kind.MANAGED_DELTA;
    return new DeltaDefinition(
        snapshot.metadata(),
        snapshot.protocol(),
        managed ? new SnapshotSummary(snapshot).domains() : List.of(),
        snapshot.timestamp());
  }

  /** From the actions of a table's first commit. */
  static DeltaDefinition of(List<Action> actions) {
    return new DeltaDefinition(
        only(actions, Metadata.class).findFirst().orElseThrow(),
        only(actions, Protocol.class).findFirst().orElseThrow(),
        only(actions, DomainMetadata.class).toList(),
        only(actions, CommitInfo.class).findFirst().orElseThrow().getTimestamp());
  }

  private static <T> Stream<T> only(List<Action> actions, Class<T> kind) {
    return actions.stream().filter(kind::isInstance).map(kind::cast);
  }

  /** Registers the table under the handle's name. */
  public void register(TableHandle handle) {
    // The open-source server lets two creations of one name both succeed, and then serves neither.
    int stripe = handle.name().toString().toLowerCase(Locale.ROOT).hashCode();
    synchronized (REGISTERING.get(Math.floorMod(stripe, REGISTERING.size()))) {
      registerAlone(handle);
    }
  }

  private void registerAlone(TableHandle handle) {
    CatalogClient client = Connection.byId(handle.connectionId()).client();
    Map<String, Object> fields = new HashMap<>(Map.of("properties", metadata.getConfiguration()));
    Optional.ofNullable(metadata.description())
        .ifPresent(comment -> fields.put("comment", comment));
    if (handle.kind() != TableHandle.Kind.MANAGED_DELTA) {
      fields.put("columns", Columns.toCatalog(metadata.schema(), metadata.getPartitionColumns()));
      NewTables.registerExternal(handle, "delta", fields);
      return;
    }
    fields.put("name", handle.name().last());
    fields.put("location", handle.location().toCatalog());
    fields.put("table-type", "MANAGED");
    fields.put(
        "columns",
        metadata.schema().isEmpty() ? columns(NO_COLUMNS_YET.json()) : columns(metadata));
    fields.put("partition-columns", metadata.getPartitionColumns());
    fields.put("protocol", protocol(protocol));
    fields.put("last-commit-timestamp-ms", timestamp);
    Map<String, Object> domainFields = domains(domains);
    if (!domainFields.isEmpty()) {
      fields.put("domain-metadata", domainFields);
    }
    client.deltaTables().create(handle.name(), handle.id(), fields);
  }

  /**
   * The requests that take the catalog's record from one metadata to the next. There are several
   * only if several columns were renamed, which the server takes one at a time.
   */
  static List<List<Map<String, Object>>> steps(AbstractMetadata before, AbstractMetadata after) {
    List<List<Map<String, Object>>> steps = new ArrayList<>();
    if (!Objects.equals(before.getSchemaString(), after.getSchemaString())
        || !before.getPartitionColumns().equals(after.getPartitionColumns())) {
      for (RenameSteps.Step step : RenameSteps.between(before, after)) {
        steps.add(
            new ArrayList<>(
                List.of(
                    Map.of("action", "set-columns", "columns", columns(step.schema().json())),
                    Map.of(
                        "action",
                        "set-partition-columns",
                        "partition-columns",
                        step.partitionColumns()))));
      }
    }
    List<Map<String, Object>> others = otherUpdates(before, after);
    if (steps.isEmpty()) {
      return others.isEmpty() ? steps : List.of(others);
    }
    steps.get(0).addAll(others);
    return steps;
  }

  private static List<Map<String, Object>> otherUpdates(
      AbstractMetadata before, AbstractMetadata after) {
    List<Map<String, Object>> updates = new ArrayList<>();
    if (!Objects.equals(before.getDescription(), after.getDescription())) {
      updates.add(
          Map.of(
              "action",
              "set-table-comment",
              "comment",
              requireNonNullElse(after.getDescription(), "")));
    }
    Map<String, String> set = new HashMap<>(after.getConfiguration());
    set.entrySet().removeAll(before.getConfiguration().entrySet());
    if (!set.isEmpty()) {
      updates.add(Map.of("action", "set-properties", "updates", set));
    }
    Set<String> removed = new TreeSet<>(before.getConfiguration().keySet());
    removed.removeAll(after.getConfiguration().keySet());
    if (!removed.isEmpty()) {
      updates.add(Map.of("action", "remove-properties", "removals", removed));
    }
    return updates;
  }

  static List<Map<String, Object>> domainUpdates(List<? extends AbstractDomainMetadata> changed) {
    List<Map<String, Object>> updates = new ArrayList<>();
    Map<String, Object> set = domains(changed);
    if (!set.isEmpty()) {
      updates.add(Map.of("action", "set-domain-metadata", "updates", set));
    }
    List<String> removed =
        changed.stream()
            .filter(domain -> domain.isRemoved() && CATALOG_DOMAINS.contains(domain.getDomain()))
            .map(AbstractDomainMetadata::getDomain)
            .toList();
    if (!removed.isEmpty()) {
      updates.add(Map.of("action", "remove-domain-metadata", "domains", removed));
    }
    return updates;
  }

  /** The catalog mirrors two domains; the rest live in the log alone. */
  private static Map<String, Object> domains(List<? extends AbstractDomainMetadata> domains) {
    Map<String, Object> fields = new HashMap<>();
    for (AbstractDomainMetadata domain : domains) {
      if (!domain.isRemoved() && CATALOG_DOMAINS.contains(domain.getDomain())) {
        fields.put(
            domain.getDomain(),
            ((ObjectNode) Json.read(domain.getConfiguration()))
                .retain("clusteringColumns", "rowIdHighWaterMark"));
      }
    }
    return fields;
  }

  static Map<String, Object> protocol(AbstractProtocol protocol) {
    return Map.of(
        "min-reader-version", protocol.getMinReaderVersion(),
        "min-writer-version", protocol.getMinWriterVersion(),
        "reader-features", requireNonNullElse(protocol.getReaderFeatures(), Set.of()),
        "writer-features", requireNonNullElse(protocol.getWriterFeatures(), Set.of()));
  }

  private static JsonNode columns(AbstractMetadata metadata) {
    return columns(metadata.getSchemaString());
  }

  private static JsonNode columns(String schemaJson) {
    JsonNode schema =
        Json.read(Columns.storable((StructType) DataType.fromJson(schemaJson)).json());
    renameKeys(schema);
    return schema;
  }

  private static void renameKeys(JsonNode type) {
    if (type instanceof ObjectNode object) {
      object.path("fields").forEach(field -> renameKeys(field.path("type")));
      RENAMED_KEYS.forEach(
          (spark, catalog) -> {
            if (object.has(spark)) {
              renameKeys(object.get(spark));
              object.set(catalog, object.remove(spark));
            }
          });
    }
  }
}
