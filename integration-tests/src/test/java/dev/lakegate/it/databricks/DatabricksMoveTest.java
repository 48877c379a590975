package dev.lakegate.it.databricks;

import static dev.lakegate.it.databricks.FakeWorkspace.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabricksMoveTest extends LakeTest {
  @Test
  void thePlanBlocksTheMoveAndOffersCloneAndRegrant(@TempDir Path folder) throws IOException {
    String root = "file://" + folder;
    try (FakeWorkspace workspace = new FakeWorkspace()) {
      Lake lake = Lake.bare(sandbox(), Storage.LOCAL, "oldlake");
      workspace.signIn(lake.spark());
      Map<String, Object> orders =
          Map.of(
              "name",
              "orders",
              "catalog_name",
              "dbx",
              "schema_name",
              "s",
              "table_type",
              "MANAGED",
              "data_source_format",
              "DELTA",
              "owner",
              "sales",
              "storage_location",
              root + "/old/s/__unitystorage/1");
      Map<String, Object> filtered = new HashMap<>(orders);
      filtered.putAll(Map.of("name", "filtered", "row_filter", Map.of("function_name", "dbx.s.f")));
      workspace.answer(
          "GET " + API + "external-locations",
          Map.of("external_locations", List.of(Map.of("name", "new", "url", root + "/new"))));
      workspace.answer(
          "GET " + API + "schemas",
          Map.of(
              "schemas",
              List.of(
                  Map.of("name", "s", "catalog_name", "dbx", "storage_root", root + "/old/s"))));
      workspace.answer("GET " + API + "tables", Map.of("tables", List.of(orders, filtered)));
      workspace.answer("GET " + API + "volumes", Map.of());
      workspace.answer("GET " + API + "permissions/schema/dbx.s", Map.of());
      workspace.answer(
          "GET " + API + "permissions/table/dbx.s.orders",
          Map.of(
              "privilege_assignments",
              List.of(Map.of("principal", "data analysts", "privileges", List.of("SELECT")))));

      String move = "MOVE STORAGE FROM '" + root + "/old' TO '" + root + "/new'";
      assertThat(lake.rows(move + " DRY RUN").toString())
          .contains(
              "clone and regrant",
              "row filter",
              "CREATE SCHEMA dbx.s_v2 MANAGED LOCATION '" + root + "/new/s';",
              "CREATE TABLE dbx.s_v2.orders DEEP CLONE dbx.s.orders;",
              "GRANT SELECT ON TABLE dbx.s_v2.orders TO `data analysts`;",
              "ALTER TABLE dbx.s_v2.orders OWNER TO sales;");
      lake.refused(move).contains("MOVE_BLOCKED");
      assertThat(folder).isEmptyDirectory();
    }
  }
}
