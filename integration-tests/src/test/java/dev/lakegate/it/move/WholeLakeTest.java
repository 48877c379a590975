package dev.lakegate.it.move;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WholeLakeTest extends MoveTest {
  private static final String EACH_KIND =
      """
      CREATE TABLE $s.orders COMMENT 'All orders' TBLPROPERTIES (team = 'sales', delta.checkpointInterval = 2) AS SELECT id FROM range(0, 4, 1, 1);
      INSERT INTO $s.orders VALUES (4);
      CREATE TABLE $s.csv USING csv LOCATION '$url/ext/csv' AS SELECT 1 AS id;
      CREATE VIEW $s.big AS SELECT id FROM $s.orders WHERE id > 2;
      CREATE VOLUME $s.files COMMENT 'Checkpoints';
      CREATE CATALOG $c_ext;
      CREATE SCHEMA $c_ext.raw;
      CREATE SCHEMA $c_ext.own MANAGED LOCATION '$url/own';
      CREATE TABLE $c_ext.raw.events LOCATION '$url/ext/events' AS SELECT id FROM range(0, 2, 1, 1);
      INSERT INTO $c_ext.raw.events VALUES (2);
      CREATE EXTERNAL VOLUME $c_ext.raw.landing LOCATION '$url/landing';
      GRANT USE CATALOG, USE SCHEMA ON CATALOG $c TO `analyst@example.com`;
      GRANT SELECT ON TABLE $s.orders TO `analyst@example.com`;
      GRANT SELECT ON VIEW $s.big TO `analyst@example.com`;
      GRANT SELECT, MODIFY ON TABLE $c_ext.raw.events TO `engineer@example.com`;
      GRANT CREATE TABLE ON SCHEMA $c_ext.own TO `engineer@example.com`;
      GRANT READ VOLUME ON VOLUME $c_ext.raw.landing TO `engineer@example.com`;
      GRANT SELECT, MODIFY ON CATALOG $c TO admin;
      ALTER TABLE $s.csv OWNER TO `engineer@example.com`;
      """;

  @ParameterizedTest
  @CsvSource({"LOCAL, LOCAL", "S3, S3", "AZURE, AZURE", "S3, AZURE"})
  void everythingArrivesAndTheStreamGoesOn(Storage from, Storage to) throws Exception {
    MovingLake lake = MovingLake.between(sandbox(), from, to);
    lake.run(EACH_KIND);
    lake.old().write("/Volumes/$c_ext/raw/landing/a b/50%.txt", "first");
    assertThat(countSoFar(lake)).containsExactly(5L);

    assertThat(lake.blockers(lake.old())).isEmpty();
    assertThat(lake.move("SYNC")).isEqualTo("SYNCED");
    lake.run("INSERT INTO $s.orders VALUES (5)");
    lake.old().write("/Volumes/$c_ext/raw/landing/a b/50%.txt", "again");
    List<String> objects =
        lake.objects().stream().filter(object -> !object.contains("lakegate_new_")).toList();
    List<String> history = history(lake, "$s.orders");
    List<String> externalHistory = history(lake, "$c_ext.raw.events");
    String deltaId = lake.row("DESCRIBE DETAIL $s.orders").getAs("id");

    assertThat(lake.move("")).isEqualTo("MOVED");
    assertThat(lake.move("FINALIZE")).isEqualTo("FINALIZED");
    lake.old().raw().delete(lake.expand("$url"));

    assertThat(lake.objects()).isEqualTo(objects);
    lake.assertAllOn("newlake");
    assertThat(history(lake, "$s.orders")).isEqualTo(history);
    assertThat(history(lake, "$c_ext.raw.events")).containsAll(externalHistory).hasSize(3);
    assertThat(lake.row("DESCRIBE DETAIL $s.orders").<String>getAs("id")).isEqualTo(deltaId);
    // A listing may date a commit up to a second later than its history does.
    Instant created = Timestamp.valueOf(externalHistory.get(0).split(",", -1)[1]).toInstant();
    Instant inserted = Timestamp.valueOf(externalHistory.get(1).split(",", -1)[1]).toInstant();
    assertThat(
            lake.rows(
                "SELECT * FROM $c_ext.raw.events TIMESTAMP AS OF '"
                    + Collections.min(
                        List.of(
                            created.plusMillis(999),
                            inserted.plusMillis(from == Storage.LOCAL ? -1 : 999)))
                    + "'"))
        .contains("0", "1");
    assertThat(
            lake.rows(
                """
            SELECT 'orders', sum(id) FROM $s.orders UNION ALL SELECT 'first', sum(id) FROM $s.orders TIMESTAMP AS OF '%s'
            UNION ALL SELECT 'second', sum(id) FROM $s.orders VERSION AS OF 1 UNION ALL SELECT 'csv', sum(id) FROM $s.csv
            UNION ALL SELECT 'events', sum(id) FROM $c_ext.raw.events
            """
                    .formatted(history.get(0).split(",", -1)[1])))
        .containsExactly("csv,1", "events,3", "first,6", "orders,15", "second,10");
    assertThat(lake.old().as(Sandbox.ANALYST).rows("SELECT * FROM $s.big"))
        .containsExactly("3", "4", "5");
    assertThat(lake.old().read("/Volumes/$c_ext/raw/landing/a b/50%.txt")).isEqualTo("again");

    lake.run(
        "INSERT INTO $s.orders VALUES (6); \n INSERT INTO $c_ext.raw.events VALUES (3); \n CREATE TABLE $c_ext.own.later (id INT)");
    assertThat(countSoFar(lake)).containsExactly(7L);
    assertThat(lake.old().location("$c_ext.own.later")).contains("newlake");
    assertThat(lake.rows("SHOW STORAGE MOVES")).singleElement().asString().contains("FINALIZED");
  }

  @Test
  void aCloneIntoAMovedTableGoesOnSyncing() {
    MovingLake lake = MovingLake.between(sandbox(), Storage.LOCAL, Storage.LOCAL);
    lake.run(
        "CREATE TABLE $s.t AS SELECT 1 AS id;\nCREATE TABLE $s.backup DEEP CLONE $s.t LOCATION '$url/backup'");
    lake.move("");
    lake.run("INSERT INTO $s.t VALUES (2);\nCREATE TABLE $s.backup DEEP CLONE $s.t");
    assertThat(lake.rows("SELECT * FROM $s.backup")).containsExactly("1", "2");
  }

  private static List<String> history(MovingLake lake, String table) {
    return lake.old().collect("DESCRIBE HISTORY " + table).stream()
        .map(
            row ->
                row.getAs("version") + "," + row.getAs("timestamp") + "," + row.getAs("operation"))
        .sorted()
        .toList();
  }

  /** Runs a counting stream, whose state is in a managed volume, over what it has not seen. */
  private static List<Long> countSoFar(MovingLake lake) throws Exception {
    List<Long> counts = new CopyOnWriteArrayList<>();
    StreamingQuery query =
        lake.old()
            .spark()
            .readStream()
            .table(lake.expand("$s.orders"))
            .groupBy()
            .count()
            .writeStream()
            .outputMode("complete")
            .option("checkpointLocation", lake.expand("$vol/files/checkpoint"))
            .trigger(Trigger.AvailableNow())
            .foreachBatch(
                (VoidFunction2<Dataset<Row>, Long>)
                    (batch, id) -> counts.add(batch.collectAsList().get(0).getLong(0)))
            .start();
    query.awaitTermination();
    return counts;
  }
}
