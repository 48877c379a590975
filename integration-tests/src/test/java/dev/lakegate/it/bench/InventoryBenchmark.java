package dev.lakegate.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.it.Lake;
import dev.lakegate.it.Rest;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** On a catalog server of its own, since both sides read all that it holds. */
class InventoryBenchmark extends Bench {
  private static final int TABLES_PER_SCHEMA = 50;

  @Test
  void everyTable() {
    try (Sandbox sandbox = Sandbox.builder().start()) {
      Lake lake = Lake.on(sandbox, Storage.LOCAL, "oldlake");
      Rest rest = new Rest(sandbox);
      Map<String, String> views = new TreeMap<>();
      views.put(
          "information_schema.tables",
          "system.information_schema.tables WHERE storage_path LIKE '%/$c/%'");
      views.put("table_access", "system.lakegate.table_access WHERE readable");
      int made = 0;
      for (int schemas : ladder(100, 3)) {
        sandbox.traffic(Service.CATALOG).setLatency(Duration.ZERO);
        IntStream.range(made, schemas).parallel().forEach(schema -> fill(lake, rest, "s" + schema));
        int warmUps = made == 0 ? 10 : 1;
        made = schemas;
        int tables = schemas * TABLES_PER_SCHEMA;
        sandbox.traffic(Service.CATALOG).setLatency(LATENCY);
        double paging = timed(warmUps, 3, run -> assertThat(pageThrough(rest)).isEqualTo(tables));
        views.forEach(
            (view, query) ->
                report(
                    view,
                    counted(tables, "tables"),
                    timed(warmUps, 3, run -> assertThat(lake.count(query)).isEqualTo(tables)),
                    "listing by REST, one call at a time",
                    paging));
      }
    }
  }

  private static void fill(Lake lake, Rest rest, String schema) {
    rest.post("schemas", Map.of("catalog_name", lake.name(), "name", schema));
    for (int table = 0; table < TABLES_PER_SCHEMA; table++) {
      rest.createTable(
          lake.name(), schema, "t" + table, lake.expand("$url/" + schema + "/t" + table));
    }
  }

  private static long pageThrough(Rest rest) {
    long tables = 0;
    for (String catalog : names(rest, "catalogs", "")) {
      for (String schema : names(rest, "schemas", "catalog_name=" + catalog)) {
        tables +=
            names(rest, "tables", "catalog_name=" + catalog + "&schema_name=" + schema).size();
      }
    }
    return tables;
  }

  private static List<String> names(Rest rest, String kind, String query) {
    List<String> names = new ArrayList<>();
    String token = "";
    do {
      JsonNode page =
          rest.get(
              kind
                  + "?"
                  + query
                  + (token.isEmpty() ? "" : "&page_token=" + URLEncoder.encode(token, UTF_8)));
      page.path(kind).forEach(item -> names.add(item.path("name").asText()));
      token = page.path("next_page_token").asText("");
    } while (!token.isEmpty());
    return names;
  }
}
