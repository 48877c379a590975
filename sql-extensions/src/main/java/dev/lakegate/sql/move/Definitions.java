package dev.lakegate.sql.move;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakegate.catalog.DeltaTables;
import dev.lakegate.catalog.Json;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.TableInfo;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the catalog needs to create an object again, its place aside. */
final class Definitions {
  private static final List<String> FIELDS =
      List.of(
          "table_type",
          "volume_type",
          "data_source_format",
          "columns",
          "comment",
          "properties",
          "view_definition",
          "view_dependencies");

  /** These differ between a table and its twin, or follow from every commit. */
  private static final List<String> UNSTEADY_PROPERTIES =
      List.of(
          DeltaTables.ID_PROPERTY,
          "delta.lastCommitTimestamp",
          "delta.lastUpdateVersion",
          "delta.rowTracking.rowIdHighWaterMark");

  private Definitions() {}

  static JsonNode of(SecurableInfo info) {
    ObjectNode fields = JsonNodeFactory.instance.objectNode();
    FIELDS.stream()
        .filter(info.json()::hasNonNull)
        .forEach(field -> fields.set(field, info.json().get(field)));
    return fields;
  }

  /** Equal for two objects that a user could not tell apart by their definitions. */
  static String digest(SecurableInfo info) {
    Map<String, String> properties = new TreeMap<>(info.properties());
    UNSTEADY_PROPERTIES.forEach(properties::remove);
    return Texts.digest(
        Json.write(
            List.of(
                Kind.of(info),
                info.comment().orElse(""),
                info.text("data_source_format").orElse(""),
                info.text("view_definition").orElse(""),
                info instanceof TableInfo table ? table.columns() : List.of(),
                properties)));
  }
}
