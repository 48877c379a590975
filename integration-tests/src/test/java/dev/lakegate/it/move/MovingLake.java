package dev.lakegate.it.move;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakegate.it.Lake;
import dev.lakegate.it.Rest;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.spark.sql.Row;
import org.assertj.core.api.AbstractStringAssert;

/**
 * A lake and the empty external location that it is moved to. In SQL, {@code $move} is the MOVE
 * STORAGE statement between the two, and {@code $new} the new URL.
 */
public record MovingLake(Sandbox sandbox, Lake old, Lake target) {
  public static MovingLake between(Sandbox sandbox, Storage from, Storage to) {
    Lake target = Lake.bare(sandbox, to, "newlake");
    target.run("CREATE EXTERNAL LOCATION $c URL '$url' WITH (STORAGE CREDENTIAL sandbox)");
    Lake old = Lake.on(sandbox, from, "oldlake");
    old.spark().conf().set("spark.lakegate.move.settleSeconds", "0");
    return new MovingLake(sandbox, old, target);
  }

  public String expand(String text) {
    return old.expand(
        text.replace("$move", "MOVE STORAGE FROM '$url' TO '$new'")
            .replace("$new", target.expand("$url")));
  }

  public void run(String script) {
    old.run(expand(script));
  }

  public Row row(String statement) {
    return old.row(expand(statement));
  }

  List<String> rows(String statement) {
    return old.rows(expand(statement));
  }

  AbstractStringAssert<?> refused(String statement) {
    return old.refused(expand(statement));
  }

  /** The state that a form of the statement leaves. */
  String move(String form) {
    return row("$move " + form).getAs("state");
  }

  /** The name of the old catalog after a cutover. */
  String parked() {
    return rows("SHOW CATALOGS LIKE 'lakegate_old_*_$c'").get(0);
  }

  /** What blocks each object, by its name. */
  Map<String, String> blockers(Lake user) {
    Map<String, String> blockers = new TreeMap<>();
    for (Row line : user.collect(expand("$move DRY RUN"))) {
      Optional.ofNullable(line.<String>getAs("blocker"))
          .ifPresent(text -> blockers.merge(line.getAs("object_name"), text, String::concat));
    }
    return blockers;
  }

  /** Every object of the test's catalogs, twins too, with all that a move must leave as it is. */
  List<String> objects() {
    Rest rest = new Rest(sandbox);
    List<String> described = new ArrayList<>();
    walk(
        (type, name, json) -> {
          ObjectNode kept =
              json.<ObjectNode>deepCopy()
                  .retain(
                      "owner",
                      "comment",
                      "properties",
                      "columns",
                      "table_type",
                      "volume_type",
                      "data_source_format",
                      "view_definition");
          kept.withObject("/properties", JsonNode.OverwriteMode.ALL, false)
              .remove("io.unitycatalog.tableId");
          Set<String> grants = new TreeSet<>();
          rest.get("permissions/" + type + "/" + name)
              .path("privilege_assignments")
              .forEach(
                  to ->
                      to.path("privileges")
                          .forEach(
                              privilege ->
                                  grants.add(
                                      to.path("principal").asText() + " " + privilege.asText())));
          Map<String, String> properties = new TreeMap<>();
          kept.remove("properties")
              .forEachEntry((key, value) -> properties.put(key, value.asText()));
          described.add(type + " " + name + " " + kept + " " + properties + " " + grants);
        });
    return described;
  }

  /** Where each object that has storage keeps it, by its name. */
  Map<String, String> places() {
    Map<String, String> places = new TreeMap<>();
    walk(
        (type, name, json) -> {
          if (json.hasNonNull("storage_location")) {
            places.put(name, json.get("storage_location").asText());
          }
        });
    return places;
  }

  void assertAllOn(String bucket) {
    assertThat(places())
        .isNotEmpty()
        .allSatisfy(
            (name, url) -> {
              if (!name.startsWith("lakegate_old_") && !name.contains(".lakegate_old_")) {
                assertThat(url).contains(bucket);
              }
            });
  }

  private interface Visitor {
    void visit(String type, String name, JsonNode json);
  }

  private void walk(Visitor visitor) {
    Rest rest = new Rest(sandbox);
    for (JsonNode catalog : rest.get("catalogs").path("catalogs")) {
      String name = catalog.path("name").asText();
      if (name.matches("(lakegate_\\w+_)?" + old.name() + "(_\\w+)?")) {
        visitor.visit("catalog", name, catalog);
        for (JsonNode schema : rest.get("schemas?catalog_name=" + name).path("schemas")) {
          String schemaName = schema.path("name").asText();
          visitor.visit("schema", name + "." + schemaName, schema);
          for (String type : List.of("table", "volume")) {
            rest.get(type + "s?catalog_name=" + name + "&schema_name=" + schemaName)
                .path(type + "s")
                .forEach(
                    leaf ->
                        visitor.visit(
                            type,
                            name + "." + schemaName + "." + leaf.path("name").asText(),
                            leaf));
          }
        }
      }
    }
  }
}
