package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakegate.it.RawStore;
import dev.lakegate.it.Rest;
import dev.lakegate.it.move.MovingLake;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

/** MOVE STORAGE from MinIO to MinIO, beside a runbook that moves table after table. */
class MoveBenchmark extends Bench {
  private static final List<Integer> TABLES = ladder(200, 3);
  private static final int WARM_UP_TABLES = 2;
  private static final String CLONE = "CREATE TABLE $c.v2.%1$s DEEP CLONE $s.%1$s;\n";
  private static final String SWAP =
      """
      ALTER TABLE $s.%1$s RENAME TO $s.%1$s_old;
      CREATE VIEW $s.%1$s AS SELECT * FROM $c.v2.%1$s;
      """;
  private static final String FINISH =
      """
      GRANT SELECT ON TABLE $c.v2.%1$s TO `analyst@example.com`;
      DROP TABLE $s.%1$s_old;
      """;

  private static final String UNDO =
      """
      DROP VIEW $s.%1$s;
      ALTER TABLE $s.%1$s_old RENAME TO $s.%1$s;
      DROP TABLE $c.v2.%1$s;
      """;

  /** One table's seconds in the runbook, and those of them in which its writers must wait. */
  private record ByHand(double whole, double pause) {}

  @Test
  void movesAndTheirPauses() {
    List<ByHand> runbook = runbook(TABLES.get(Math.max(0, TABLES.size() - 2)));
    warmUp(1, run -> move(WARM_UP_TABLES));
    for (int tables : TABLES) {
      int timed = Math.min(tables, runbook.size());
      report(
          "MOVE STORAGE and FINALIZE",
          counted(tables, "tables"),
          move(tables),
          timed == tables ? "runbook" : "runbook (scaled up from " + timed + " tables)",
          runbook.stream().limit(timed).mapToDouble(ByHand::whole).sum() * tables / timed);
    }

    String baseline = "runbook's pause of one table";
    double theirs = runbook.stream().mapToDouble(ByHand::pause).average().orElseThrow();
    for (int tables : TABLES) {
      double ours = pause(lake(tables), "$move");
      report("Move's pause, managed tables", counted(tables, "tables"), ours, baseline, theirs);
    }
    for (int tables : ladder(20, 2)) {
      MovingLake lake = emptyLake();
      for (int table = 0; table < tables; table++) {
        lake.run("CREATE TABLE $s.t%1$d (id BIGINT) LOCATION '$url/ext/t%1$d'".formatted(table));
      }
      grant(lake, tables);
      double ours = pause(lake, "MOVE STORAGE FROM '$url/ext' TO '$new'");
      report("Move's pause, external tables", counted(tables, "tables"), ours, baseline, theirs);
    }
  }

  @Test
  void plansAndRollbacks() {
    warmUp(1, run -> lake(WARM_UP_TABLES).run("$move DRY RUN;\n$move;\n$move ROLLBACK"));
    for (int tables : ladder(20, 2)) {
      MovingLake lake = lake(tables);
      String size = counted(tables, "tables");
      double plan = timed(1, 3, run -> lake.run("$move DRY RUN"));
      String look = "DESCRIBE DETAIL $s.%1$s;\nSHOW GRANTS ON TABLE $s.%1$s";
      report("DRY RUN", size, plan, "details and grants of each", forEach(lake, tables, look));
      lake.run("$move");
      double back = delayed(() -> lake.run("$move ROLLBACK"));
      assertThat(lake.old().location("$s.t0")).contains("oldlake");
      lake.run("CREATE SCHEMA $c.v2 MANAGED LOCATION '$new/v2'");
      IntStream.range(0, tables).forEach(table -> lake.run((CLONE + SWAP).formatted("t" + table)));
      report("ROLLBACK", size, back, "runbook undone", forEach(lake, tables, UNDO));
    }
  }

  private static double forEach(MovingLake lake, int tables, String script) {
    return delayed(
        () -> IntStream.range(0, tables).forEach(table -> lake.run(script.formatted("t" + table))));
  }

  private static List<ByHand> runbook(int tables) {
    MovingLake lake = lake(WARM_UP_TABLES + tables);
    lake.run("CREATE SCHEMA $c.v2 MANAGED LOCATION '$new/v2'");
    warmUp(WARM_UP_TABLES, table -> byHand(lake, "t" + table));
    return IntStream.range(WARM_UP_TABLES, WARM_UP_TABLES + tables)
        .mapToObj(table -> byHand(lake, "t" + table))
        .toList();
  }

  private static ByHand byHand(MovingLake lake, String table) {
    double copy = delayed(() -> lake.run(CLONE.formatted(table)));
    double pause = delayed(() -> lake.run((CLONE + SWAP).formatted(table)));
    double finish = delayed(() -> lake.run(FINISH.formatted(table)));
    assertThat(lake.old().count("$s." + table)).isEqualTo(100);
    return new ByHand(copy + pause + finish, pause);
  }

  private static double move(int tables) {
    MovingLake lake = lake(tables);
    double seconds = delayed(() -> lake.run("$move;\n$move FINALIZE"));
    assertMoved(lake, "$s.t" + (tables - 1), 100);
    return seconds;
  }

  /** The longest that a writer waits in a cutover that follows a SYNC and one more commit. */
  private static double pause(MovingLake lake, String move) {
    lake.run(move + " SYNC;\nINSERT INTO $s.t0 VALUES (100)");
    long rows = lake.old().count("$s.t0");
    delayRequests(true);
    long millis = lake.row(move).<Long>getAs("longest_pause_ms");
    delayRequests(false);
    assertMoved(lake, "$s.t0", rows);
    return millis / 1000.0;
  }

  private static void assertMoved(MovingLake lake, String table, long rows) {
    assertThat(lake.old().location(table)).contains("newlake");
    assertThat(lake.old().count(table)).isEqualTo(rows);
  }

  private static MovingLake emptyLake() {
    MovingLake lake = MovingLake.between(sandbox(), Storage.S3, Storage.S3);
    lake.old().spark().conf().set("spark.lakegate.move.cloneSearch", lake.old().name());
    return lake;
  }

  private static void grant(MovingLake lake, int tables) {
    for (int table = 0; table < tables; table++) {
      lake.run("GRANT SELECT ON TABLE $s.t" + table + " TO `analyst@example.com`");
    }
  }

  /**
   * Tables t0, t1, … of two files each. Only the first is written by Spark; the rest are its
   * copies.
   */
  private static MovingLake lake(int tables) {
    MovingLake lake = emptyLake();
    lake.run("CREATE TABLE $s.t0 AS SELECT id FROM range(0, 100, 1, 2)");
    Rest rest = new Rest(sandbox());
    JsonNode first = rest.get(lake.expand("tables/$s.t0"));
    IntStream.range(1, tables).parallel().forEach(table -> copy(lake, rest, first, "t" + table));
    grant(lake, tables);
    return lake;
  }

  private static void copy(MovingLake lake, Rest rest, JsonNode first, String name) {
    JsonNode staged =
        rest.post(
            lake.expand("delta/v1/catalogs/$c/schemas/s/staging-tables"), Map.of("name", name));
    String id = staged.path("table-id").asText();
    String from = first.path("storage_location").asText();
    String to = staged.path("location").asText();
    RawStore store = lake.old().raw();
    try {
      for (Path file : store.files(from)) {
        try (InputStream in = store.fs().open(file);
            OutputStream out = store.fs().create(new Path(file.toString().replace(from, to)))) {
          String bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
          out.write(
              bytes
                  .replace(first.path("table_id").asText(), id)
                  .getBytes(StandardCharsets.ISO_8859_1));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, Object> table =
        new HashMap<>(
            Map.of(
                "name",
                name,
                "storage_location",
                to,
                "properties",
                first
                    .path("properties")
                    .<ObjectNode>deepCopy()
                    .put("io.unitycatalog.tableId", id)));
    Stream.of("catalog_name", "schema_name", "table_type", "data_source_format", "columns")
        .forEach(field -> table.put(field, first.get(field)));
    rest.post("tables", table);
  }
}
