package dev.lakegate.it.ingest;

import static dev.lakegate.it.ingest.Landing.copy;
import static dev.lakegate.it.ingest.Landing.types;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.delta.DeltaLog;
import org.junit.jupiter.api.Test;

class CopyIntoTest extends LakeTest {
  private static final String LOAD = "COPY INTO $s.t FROM '$url/in' FILEFORMAT = CSV";
  private static final String MERGING = " COPY_OPTIONS ('mergeSchema' = 'true')";

  @Test
  void howFilesAreChosenChangesNeitherTheirValuesNorTheirHistory() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.write("$url/in/year=2026/a.csv", "price\n7.255\n");
    lake.write("$url/in/year=2027/b.csv", "price\n1.5\n");
    lake.run(
        "CREATE TABLE $s.t (price DECIMAL(10,3), year INT);\nCREATE TABLE $s.coarse (price DECIMAL(10,2))");
    lake.run(
        LOAD
            + " PATTERN = 'year=2026/*.csv';\n"
            + LOAD
            + " FILES = ('./year=2027/b.csv');\n"
            + LOAD);
    assertThat(lake.rows("SELECT price, year FROM $s.t"))
        .containsExactly("1.500,2027", "7.255,2026");
    lake.refused("COPY INTO $s.coarse FROM (SELECT price FROM '$url/in') FILEFORMAT = CSV")
        .contains("VALUE_DOES_NOT_FIT", "7.255");
    lake.refused(
            "COPY INTO $s.coarse FROM (SELECT price * 1 AS price FROM '$url/in') FILEFORMAT = CSV")
        .contains("rounded");
  }

  @Test
  void eachFileIsLoadedOnceThroughClonesUntilTheTableIsReplaced() {
    Lake lake = Lake.on(Storage.S3);
    lake.write("$url/in/a.csv", "id,unit price\n1,2.50\n");
    assertThat(copy(lake, LOAD)).isEqualTo("1,0,1,0");
    lake.write("$url/in/b.csv", "ID;Unit Price\n2;3,75\n007;n/a\n");
    assertThat(copy(lake, LOAD)).isEqualTo("2,1,1,1");
    assertThat(copy(lake, LOAD)).isEqualTo("0,0,0,2");
    assertThat(
            lake.rows("SELECT id, `unit price`, get_json_object(_rescued_data, '$.id') FROM $s.t"))
        .containsExactly("1,2.50,null", "2,3.75,null", "null,null,007");
    assertThat(lake.rows("DESCRIBE HISTORY $s.t"))
        .hasSize(2)
        .last()
        .asString()
        .contains("COPY INTO");

    lake.run("CREATE TABLE $s.twin DEEP CLONE $s.t");
    assertThat(copy(lake, LOAD.replace("$s.t", "$s.twin"))).isEqualTo("0,0,0,2");
    lake.write("$url/late/c.csv", "id\n3\n");
    String late = "COPY INTO $s.twin FROM '$url/late' FILEFORMAT = CSV";
    assertThat(copy(lake, late)).isEqualTo("1,0,1,0");
    lake.run("CREATE OR REPLACE TABLE $s.twin DEEP CLONE $s.t");
    assertThat(copy(lake, late)).as("a file whose rows the clone removed").isEqualTo("1,0,1,0");
    assertThat(copy(lake, LOAD + " FILES = ('a.csv') COPY_OPTIONS ('force' = 'true')"))
        .isEqualTo("1,0,1,0");
    lake.run("CREATE OR REPLACE TABLE $s.t (id STRING, `unit price` STRING)");
    assertThat(copy(lake, LOAD)).isEqualTo("3,0,2,0");
  }

  @Test
  void restoreTakesTheHistoryBackAndForthWithTheRows() throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run("CREATE TABLE $s.t (id INT) LOCATION '$url/t'");
    lake.write("$url/in/a.csv", "id\n1\n");
    lake.run(LOAD);
    String latest = "DESCRIBE HISTORY $s.t LIMIT 1";
    String time = lake.sql(latest).selectExpr("string(timestamp)").first().getString(0);
    lake.write("$url/in/b.csv", "id\n2\n");
    lake.run(LOAD + ";\nRESTORE $s.t TO TIMESTAMP AS OF '" + time + "'");
    assertThat(lake.row(latest).<String>getAs("operation")).isEqualTo("RESTORE LOAD HISTORY");
    assertThat(lake.rows(LOAD + " VALIDATE")).containsExactly("2");

    lake.run("RESTORE $s.t TO VERSION AS OF 2");
    // Without the correction, the log is as another engine's RESTORE leaves it.
    for (String file : List.of("json", "crc")) {
      lake.raw().delete(lake.expand("$url/t/_delta_log/00000000000000000006." + file));
    }
    for (int version = 6; version < 70; version++) {
      lake.write(
          "$url/t/_delta_log/%020d.json".formatted(version),
          "{\"commitInfo\":{\"operation\":\"OPTIMIZE\"}}\n");
    }
    DeltaLog.clearCache();
    assertThat(copy(lake, LOAD)).isEqualTo("0,0,0,2");
    assertThat(lake.row(latest).<String>getAs("operation")).isEqualTo("COPY INTO");
    lake.write("$url/in/c.csv", "id\n3\n");
    assertThat(copy(lake, LOAD)).isEqualTo("1,0,1,2");
    assertThat(copy(lake, LOAD)).isEqualTo("0,0,0,3");
    assertThat(lake.rows("TABLE $s.t")).containsExactly("1", "2", "3");
  }

  @Test
  void aCloneOfARestoredVersionLoadsTheFilesWhoseRowsItLacks() {
    Lake lake = Lake.on(Storage.LOCAL);
    for (String id : List.of("1", "2")) {
      lake.write("$url/in/" + id + ".csv", "id\n" + id + "\n");
      lake.run(LOAD);
    }
    lake.run("RESTORE $s.t TO VERSION AS OF 0;\nCREATE TABLE $s.u DEEP CLONE $s.t VERSION AS OF 2");
    lake.run(LOAD.replace("$s.t", "$s.u"));
    assertThat(lake.rows("SELECT id FROM $s.u")).containsExactly("1", "2");
  }

  @Test
  void neitherASelectNorAFilesDecimalMarkChangesAValue() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.write("$url/in/lat=52.520/a.csv", "version;day\n1,5;14.03.2026\n1,10;15.03.2026\n");
    assertThat(lake.rows("SELECT DISTINCT lat FROM read_files('$url/in')"))
        .containsExactly("52.520");
    lake.run("CREATE TABLE $s.t (version STRING, day STRING)");
    String copy = "COPY INTO $s.t FROM (SELECT %s FROM '$url/in') FILEFORMAT = CSV";
    lake.refused(copy.formatted("day AS version")).contains("schemaHints");
    lake.run(copy.formatted("version, day"));
    assertThat(lake.rows("TABLE $s.t")).containsExactly("1,10,15.03.2026", "1,5,14.03.2026");
  }

  @Test
  void validateChecksConstraintsAndShowsRowsButWritesNothing() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.write("$url/in/a.csv", "id,code\n" + "1,ab\n".repeat(60) + "-1,ab\n");
    assertThat(lake.rows(LOAD + " VALIDATE")).hasSize(50).containsOnly("1,ab,null");
    lake.run(
        """
        CREATE TABLE $s.t (id INT NOT NULL, code VARCHAR(2), note STRING, twice INT GENERATED ALWAYS AS (id * 2));
        ALTER TABLE $s.t ADD CONSTRAINT positive CHECK (nvl(twice, 1) > 0 AND note IS NULL);
        """);
    assertThat(lake.rows(LOAD + " VALIDATE 3 ROWS")).hasSize(3).containsOnly("1,ab,null");
    lake.refused(LOAD + " VALIDATE ALL").contains("CHECK constraint positive");
    lake.write("$url/in/a.csv", "id,code\n,ab\n");
    lake.refused(LOAD + " VALIDATE").contains("NOT NULL");
    lake.write("$url/in/a.csv", "id,code\n1,ab\n");
    assertThat(copy(lake, LOAD)).isEqualTo("1,0,1,0");
    assertThat(lake.rows(LOAD + " VALIDATE")).isEmpty();
  }

  @Test
  void aHistoryOfAMillionFilesGoesThroughCheckpointsAndClones() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run(
        "CREATE TABLE $s.t (id INT) LOCATION '$url/t' TBLPROPERTIES ('lakegate.copyInto.history' = 'h', 'delta.checkpointInterval' = '2')");
    lake.write(
        "$url/t/_delta_log/00000000000000000001.json",
        IntStream.range(0, 1000)
            .mapToObj(
                entry ->
                    IntStream.range(0, 1000)
                        .mapToObj(
                            file -> Long.toString(1_000_000_000_000_000L + entry * 1000 + file))
                        .collect(joining()))
            .map("{\"txn\":{\"appId\":\"lakegate.copyInto/1/h/%s\",\"version\":0}}\n"::formatted)
            .collect(joining()));
    lake.write("$url/in/a.csv", "id\n1\n");
    assertThat(copy(lake, LOAD)).isEqualTo("1,0,1,0");
    lake.run("CREATE TABLE $s.twin DEEP CLONE $s.t");
    lake.write("$url/in/b.csv", "id\n2\n");
    assertThat(copy(lake, LOAD.replace("$s.t", "$s.twin"))).isEqualTo("1,0,1,1");
  }

  @Test
  void aTableIsCreatedFromMoreFilesThanAreLookedAt() throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    Path folder = Files.createDirectories(Path.of(lake.path("$url/in").toUri().getPath()));
    for (int id = 1; id <= 10_001; id++) {
      Files.writeString(folder.resolve(id + ".csv"), "id\n" + id + "\n");
    }
    assertThat(copy(lake, LOAD)).isEqualTo("10001,0,10001,0");
    assertThat(copy(lake, LOAD)).isEqualTo("0,0,0,10001");
    assertThat(lake.rows("SELECT sum(id) FROM $s.t")).containsExactly("50015001");
  }

  @Test
  void columnsThatTheFilesLackTakeTheirDefaults() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run(
        "CREATE TABLE $s.t (id INT, code VARCHAR(2), state STRING DEFAULT 'new') TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')");
    lake.write("$url/in/a.csv", "code,id\nab,1\n");
    assertThat(copy(lake, LOAD)).isEqualTo("1,0,1,0");
    lake.write("$url/in/b.csv", "code,id\nabc,2\n");
    lake.refused(LOAD).contains("EXCEED");
    assertThat(lake.rows("TABLE $s.t")).containsExactly("1,ab,new");
  }

  @Test
  void theHistorySurvivesAMoveOfBothTheTableAndTheVolume() {
    Lake lake = Lake.on(Storage.LOCAL);
    String elsewhere = Lake.bare(sandbox(), Storage.S3, "newlake").expand("$url");
    lake.run("CREATE VOLUME $s.v");
    lake.run(
        "CREATE EXTERNAL LOCATION $c_new URL '%s' WITH (STORAGE CREDENTIAL sandbox)"
            .formatted(elsewhere));
    String load = LOAD.replace("$url/in", "$vol/v");
    lake.write("$vol/v/a.csv", "id\n1\n");
    assertThat(copy(lake, load)).isEqualTo("1,0,1,0");
    lake.run("MOVE STORAGE FROM '$url' TO '%s'".formatted(elsewhere));
    assertThat(lake.location("$s.t")).contains("newlake");
    lake.write("$vol/v/b.csv", "id\n2\n");
    assertThat(copy(lake, load)).isEqualTo("1,0,1,1");
    assertThat(lake.rows("SELECT id FROM $s.t")).containsExactly("1", "2");
  }

  @Test
  void runsAtTheSameTimeLoadEachFileOnce() {
    Lake lake = Lake.on(Storage.S3);
    for (int round = 0; round < 2; round++) {
      lake.write("$url/in/a" + round + ".csv", "id\n" + round + "\n");
      lake.write("$url/in/b" + round + ".csv", "id\n" + (round + 10) + "\n");
      List<CompletableFuture<Row>> runs =
          Stream.of(LOAD, LOAD + " PATTERN = 'a*'")
              .map(
                  load ->
                      CompletableFuture.supplyAsync(
                          () -> lake.as(Sandbox.ADMIN).row(load), task -> new Thread(task).start()))
              .toList();
      assertThat(runs.stream().mapToLong(run -> run.join().getLong(0)).sum()).isEqualTo(2);
    }
    assertThat(lake.rows("SELECT id FROM $s.t")).containsExactly("0", "1", "10", "11");
  }

  @Test
  void aLoadThatFailsLeavesNothingAndOneWhoseReplyIsLostCountsOnce() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.write("$url/in/a.csv", "id,name\n1,a\n");
    lake.write("$url/in/b.csv", "id,name\n" + "2,b\n".repeat(150_000) + "3,\"cut");
    lake.refused(LOAD).contains("b.csv", "truncated");
    assertThat(lake.rows("SHOW TABLES IN $s")).isEmpty();
    lake.run("CREATE TABLE $s.t (id INT, name STRING)");
    lake.refused(LOAD).contains("b.csv", "truncated");
    lake.write("$url/in/b.csv", "id,name\n2,b\n");

    Predicate<Traffic.Request> commit =
        request -> request.method().equals("POST") && request.path().endsWith("/tables/t");
    try (Traffic.Injection refused =
        sandbox().traffic(Service.CATALOG).inject(Fault.status(403).when(commit))) {
      lake.refused(LOAD);
      assertThat(refused.hits()).isPositive();
    }
    assertThat(lake.count("$s.t")).isZero();
    try (Traffic.Injection lost =
        sandbox().traffic(Service.CATALOG).inject(Fault.lostReply().times(1).when(commit))) {
      assertThat(copy(lake, LOAD)).isEqualTo("2,0,2,0");
      assertThat(lost.hits()).isEqualTo(1);
    }
    assertThat(copy(lake, LOAD)).isEqualTo("0,0,0,2");
    assertThat(lake.rows("TABLE $s.t")).containsExactly("1,a", "2,b");
  }

  @Test
  void aTableWithNoPlaceForRescuedDataRefusesItUntilItMayGrow() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run("CREATE TABLE $s.t (id INT, s STRUCT<a: INT>) LOCATION '$url/t'");
    lake.write("$url/in/a.json", "{\"s\":{\"b\":true,\"a\":2},\"id\":\"x\",\"new\":1}\n");
    String load = LOAD.replace("CSV", "JSON");
    lake.refused(load).contains("VALUE_DOES_NOT_FIT", "a.json", "s.b", "mergeSchema");
    assertThat(lake.row(load + " VALIDATE 5 ROWS" + MERGING).mkString(","))
        .startsWith("null,[2,true],1,{\"id\":\"x\"");
    assertThat(copy(lake, load + MERGING)).isEqualTo("1,1,1,0");
    assertThat(types(lake, "$s.t"))
        .isEqualTo("struct<id:int,s:struct<a:int,b:boolean>,new:bigint,_rescued_data:string>");
    assertThat(lake.rows("TABLE $s.t"))
        .singleElement()
        .asString()
        .startsWith("null,[2,true],1,{\"id\":\"x\"");
    lake.run(
        "ALTER TABLE $s.t SET TBLPROPERTIES ('delta.setTransactionRetentionDuration' = '1 day')");
    lake.refused(load).contains("LOAD_HISTORY_UNUSABLE");
  }

  @Test
  void aTableWithNoColumnsTakesThoseOfTheFiles() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run("CREATE TABLE $s.t");
    lake.write("$url/in/a.csv", "first name,age\nAl,3\n");
    lake.refused(LOAD).contains("mergeSchema");
    assertThat(copy(lake, LOAD + MERGING)).isEqualTo("1,0,1,0");
    assertThat(lake.rows("SELECT `first name`, age FROM $s.t")).containsExactly("Al,3");
  }

  @Test
  void selectsAndPositionsFillTheTablesColumnsAndKeepItsConstraints() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run(
        "CREATE TABLE $s.t (id INT NOT NULL, name STRING, origin STRING) PARTITIONED BY (name)");
    lake.write("$url/in/a.csv", "id,first name\n1,al\n");
    lake.write("$url/in/b.csv", "2,bo,x\n");
    lake.write("$url/in/c.csv", "cy,003\n");
    lake.write("$url/in/d.csv", "id,name\n,di\n");
    lake.run(
        """
        COPY INTO $s.t FROM (SELECT id, concat(upper(`first name`), ',', extract(YEAR FROM DATE'2026-01-01')) AS name, _metadata.file_name origin FROM '$url/in/a.csv') FILEFORMAT = CSV;
        COPY INTO $s.t BY POSITION FROM '$url/in/b.csv' FILEFORMAT = CSV;
        COPY INTO $s.t (name, id) FROM '$url/in' FILEFORMAT = CSV FILES = ('a.csv', 'c.csv');
        """);
    lake.refused(LOAD).contains("NOT NULL");
    lake.refused("COPY INTO $s.t FROM (SELECT id + 1 FROM '$url/in') FILEFORMAT = CSV")
        .contains("with AS");
    lake.refused("COPY INTO $s.t FROM '$url/in'").contains("FILEFORMAT");
    assertThat(lake.rows("TABLE $s.t")).containsExactly("1,AL,2026,a.csv", "2,bo,x", "3,cy,null");
  }

  @Test
  void aLineBreakInQuotesFarIntoALargeFileIsReadRight() {
    Lake lake = Lake.on(Storage.LOCAL).with("spark.sql.files.maxPartitionBytes", "16k");
    lake.write(
        "$url/in/a.csv",
        "id,note\n" + "1,a\n".repeat(200) + "2,\"" + "3,b\n".repeat(10_000) + "\"\n");
    lake.refused("SELECT max(id) FROM read_files('$url/in')").contains("a.csv");
    String some = "SELECT max(id) FROM (SELECT id FROM read_files('$url/in') %s LIMIT 150)";
    assertThat(lake.rows(some.formatted(""))).containsExactly("1");
    lake.refused(some.formatted("WHERE id > 0")).contains("a.csv");
    assertThat(copy(lake, LOAD)).isEqualTo("201,0,1,0");

    // The second task fails at once on what it takes for a row, while the first has much to read.
    lake.write(
        "$url/in/a.csv",
        "id,note\n" + "1,a\n".repeat(100_000) + "2,\"" + "b\n".repeat(210_000) + "\"\n");
    lake.run("CREATE OR REPLACE TABLE $s.t (id INT NOT NULL, note STRING)");
    Lake halves = lake.with("spark.sql.files.maxPartitionBytes", "500k");
    assertThat(copy(halves, LOAD)).isEqualTo("100001,0,1,0");
    lake.run("CREATE OR REPLACE TABLE $s.t (id INT NOT NULL, note STRING, _rescued_data STRING)");
    assertThat(copy(halves, LOAD)).isEqualTo("100001,0,1,0");
  }

  @Test
  void itTakesReadVolumeOnTheSourceAndCreateTableOnTheTarget() {
    Lake lake = Lake.on(Storage.S3);
    Lake user = lake.asUser();
    lake.run(
        "CREATE EXTERNAL VOLUME $s.v LOCATION '$url/v';\nGRANT USE CATALOG, USE SCHEMA ON CATALOG $c TO $user");
    lake.write("$vol/v/a.xml", "<rows><row id=\"1\"/><row id=\"2\"/></rows>");
    lake.write("$url/in/b.xml", "<rows><row id=\"3\"/></rows>");
    String load = "COPY INTO $s.t FROM '$vol/v' FILEFORMAT = XML";
    user.refused(load).contains("READ VOLUME");
    lake.run("GRANT READ VOLUME ON VOLUME $s.v TO $user");
    user.refused(load).contains("CREATE TABLE");
    lake.run("GRANT CREATE TABLE ON SCHEMA $s TO $user");
    assertThat(copy(user, load)).isEqualTo("2,0,1,0");
    assertThat(copy(user, load.replace("$vol", "$url"))).isEqualTo("0,0,0,1");
    user.refused("SELECT * FROM read_files('$url/in')").contains("READ FILES");
    lake.run("GRANT READ FILES ON EXTERNAL LOCATION $c TO $user");
    assertThat(user.rows("SELECT _id FROM read_files('$url/in')")).containsExactly("3");
  }
}
