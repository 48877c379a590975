package dev.lakegate.it.clone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Programs;
import dev.lakegate.sandbox.Storage;
import io.delta.tables.DeltaTable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExactCloneTest extends LakeTest {
  private static final String ODD =
      "('a b'), ('x=y/z'), ('100%'), ('%2F'), ('ü+?#'), (NULL), ('a:b')";

  private static final Map<String, String> SOURCES =
      Map.of(
          "vectors",
          """
          CREATE TABLE @ (p STRING, id BIGINT) USING delta PARTITIONED BY (p) COMMENT 'kept'
            TBLPROPERTIES (delta.enableDeletionVectors = true, delta.enableRowTracking = true, delta.enableChangeDataFeed = true, team = 'x');
          INSERT INTO @ SELECT /*+ COALESCE(1) */ p, id FROM VALUES ODD AS odd(p), range(3);
          DELETE FROM @ WHERE id = 1;
          """
              .replace("ODD", ODD),
          "mapping",
          """
          CREATE TABLE @ (id INT COMMENT 'key', old STRING, v VARIANT, d INT DEFAULT 7) USING delta CLUSTER BY (id)
            TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableTypeWidening = true, delta.feature.allowColumnDefaults = 'supported');
          INSERT INTO @ (id, old, v) VALUES (1, 'a', parse_json('{"k":[1]}'));
          ALTER TABLE @ RENAME COLUMN old TO `new name`;
          ALTER TABLE @ ALTER COLUMN id TYPE BIGINT;
          ALTER TABLE @ ADD CONSTRAINT positive CHECK (id > 0);
          """);

  @TempDir Path folder;

  /** The tables above, and those in the folder that -Dlakegate.corpus names. */
  static Stream<String> sources() {
    String corpus = System.getProperty("lakegate.corpus");
    Stream<String> others =
        corpus == null
            ? Stream.of()
            : Stream.of(new File(corpus).listFiles(File::isDirectory)).map(File::getPath);
    return Stream.concat(SOURCES.keySet().stream(), others).sorted();
  }

  @ParameterizedTest
  @MethodSource("sources")
  void aCloneEqualsItsSourceAfterTheSourceIsGone(String name) throws Exception {
    Lake lake = Lake.on(Storage.S3);
    Lake local = Lake.on(Storage.LOCAL);
    File files = folder.resolve("source").toFile();
    String source = "delta.`" + files + "`";
    if (SOURCES.containsKey(name)) {
      lake.run(SOURCES.get(name).replace("@", source));
    } else {
      FileUtils.copyDirectory(new File(name), files);
    }
    Clones.Content content = Clones.Content.of(lake, source);
    lake.run("CREATE TABLE $s.managed DEEP CLONE " + source);
    local.run("CREATE TABLE $s.external DEEP CLONE " + source + " LOCATION '$url/t'");
    String independentlyRead = readWithDeltalake(files.getPath());
    FileUtils.deleteDirectory(files);

    content.assertHeldBy(lake, "$s.managed", true);
    content.assertHeldBy(local, "$s.external", false);
    assertThat(readWithDeltalake(local.location("$s.external"))).isEqualTo(independentlyRead);
    // It cannot read every table that has column mapping.
    if (!name.contains("mapping")) {
      assertThat(independentlyRead).isEqualTo(Integer.toString(content.rows().size()));
    }
    assertThat(lake.row("DESCRIBE HISTORY $s.managed").<String>getAs("operation"))
        .isEqualTo("CLONE");
  }

  private static String readWithDeltalake(String location) throws IOException {
    String script =
        """
        import os, sys, deltalake
        try:
            table = deltalake.DeltaTable(sys.argv[1])
            print(deltalake.QueryBuilder().register("t", table).execute("SELECT * FROM t").read_all().num_rows, flush=True)
        except BaseException:
            print("unsupported", flush=True)
        os._exit(0)
        """;
    String python = Programs.conda("deltalake", "deltalake").resolve("bin/python").toString();
    Process process =
        new ProcessBuilder(python, "-c", script, location)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
  }

  @Test
  void generatedAndIdentityColumnsConstraintsAndTransactionIdsGoOnWorking() {
    Lake lake = Lake.on(Storage.LOCAL);
    DeltaTable.create(lake.spark())
        .location(lake.path("$url/source").toString())
        .addColumn(
            DeltaTable.columnBuilder(lake.spark(), "key")
                .dataType("BIGINT")
                .generatedAlwaysAsIdentity()
                .build())
        .addColumn("n", "BIGINT")
        .property("delta.enableRowTracking", "true")
        .addColumn(
            DeltaTable.columnBuilder(lake.spark(), "twice")
                .dataType("BIGINT")
                .generatedAlwaysAs("n * 2")
                .build())
        .execute();
    lake.run("ALTER TABLE delta.`$url/source` ADD CONSTRAINT small CHECK (n < 10)");
    Supplier<DataFrameWriter<Row>> batch =
        () ->
            lake.sql("SELECT 1L AS n")
                .write()
                .format("delta")
                .mode("append")
                .option("txnAppId", "writer")
                .option("txnVersion", 5);
    batch.get().save(lake.expand("$url/source"));
    lake.run("CREATE TABLE $s.t DEEP CLONE delta.`$url/source`");

    batch.get().saveAsTable(lake.expand("$s.t"));
    lake.run("INSERT INTO $s.t (n) VALUES (4)");
    assertThat(lake.rows("SELECT n, twice FROM $s.t")).containsExactly("1,2", "4,8");
    assertThat(lake.rows("SELECT count(DISTINCT key), count(DISTINCT _metadata.row_id) FROM $s.t"))
        .containsExactly("2,2");
    lake.refused("INSERT INTO $s.t (n) VALUES (10)").contains("small");
  }

  @Test
  void aDeepCloneOfAShallowCloneOwnsItsFiles() throws IOException {
    Lake lake = Lake.on(Storage.S3);
    lake.run(
        """
        CREATE TABLE $s.t LOCATION '$url/t' TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id FROM range(0, 6, 1, 2);
        DELETE FROM $s.t WHERE id = 0;
        CREATE TABLE $s.shallow AS SELECT 'replaced' AS old;
        CREATE OR REPLACE TABLE $s.shallow SHALLOW CLONE $s.t;
        UPDATE $s.shallow SET id = 50 WHERE id = 5;
        CREATE TABLE $s.deep DEEP CLONE $s.shallow;
        """);
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1", "2", "3", "4", "5");
    assertThat(lake.collect("DESCRIBE HISTORY $s.shallow"))
        .as("made, replaced in one commit, updated")
        .hasSize(3);
    lake.raw().delete(lake.expand("$url/t"));
    lake.raw().delete(lake.location("$s.shallow"));
    assertThat(lake.rows("SELECT * FROM $s.deep")).containsExactly("1", "2", "3", "4", "50");
  }

  @Test
  void aSyncFollowsASourceThatStartsToTrackRows() {
    Lake lake = Lake.on(Storage.LOCAL);
    String clone = "CREATE TABLE $s.copy DEEP CLONE $s.t LOCATION '$url/copy'";
    lake.run("CREATE TABLE $s.t LOCATION '$url/t' AS SELECT id FROM range(4);\n" + clone);
    lake.run("ALTER TABLE $s.t SET TBLPROPERTIES (delta.enableRowTracking = true)");
    assertThat(Clones.copied(lake.row(clone))).isZero();
    assertThat(lake.rows("SELECT _metadata.row_id FROM $s.copy"))
        .containsExactly("0", "1", "2", "3");
  }

  @Test
  void aCloneTakesNoRowsFromAnAppendOnlyTableAndLeavesNoneUnreadable() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run(
        "CREATE TABLE $s.audit TBLPROPERTIES (delta.appendOnly = true) AS SELECT 1 AS id;\nCREATE TABLE $s.other (id INT)");
    lake.refused("CREATE OR REPLACE TABLE $s.audit DEEP CLONE $s.other").contains("APPEND_ONLY");
    lake.refused("CREATE TABLE spark_catalog.default.$c SHALLOW CLONE $s.audit")
        .contains("MANAGED_STORAGE_BY_PATH");
    assertThat(lake.rows("SELECT * FROM $s.audit")).containsExactly("1");
  }

  @Test
  void anUnknownFeatureIsRefusedByName() {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE TABLE delta.`$url/t` USING delta AS SELECT 1 AS id");
    lake.write(
        "$url/t/_delta_log/00000000000000000001.json",
        "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":7,\"writerFeatures\":[\"teleport\"]}}\n");
    lake.refused("CREATE TABLE $s.t DEEP CLONE delta.`$url/t`").contains("teleport");
    assertThat(lake.rows("SHOW TABLES IN $s")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void theTargetEqualsTheSourceAfterAnyMixOfChanges(long seed) {
    Lake lake = Lake.on(Storage.LOCAL);
    boolean managed = seed % 2 == 0;
    Random random = new Random(seed);
    lake.run(
        "CREATE TABLE $s.t (id BIGINT, p INT) PARTITIONED BY (p) LOCATION '$url/t' TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableDeletionVectors = true, delta.checkpointInterval = 3)");
    List<IntFunction<String>> changes =
        List.of(
            n ->
                "INSERT INTO $s.t (id, p) SELECT id, id %% 2 FROM range(%d, %d)"
                    .formatted(n, n + 20),
            n -> "DELETE FROM $s.t WHERE id % 7 = " + n % 7,
            n -> "UPDATE $s.t SET id = id + 1 WHERE id % 5 = " + n % 5,
            n -> "ALTER TABLE $s.t ADD COLUMN c" + n + " STRING",
            n -> "ALTER TABLE $s.t SET TBLPROPERTIES (mark = " + n + ")",
            n -> "OPTIMIZE $s.t",
            n -> "RESTORE $s.t TO VERSION AS OF 1");
    lake.run(changes.get(0).apply(0));
    for (int round = 0; round < 5; round++) {
      for (int step = random.nextInt(3); step >= 0; step--) {
        lake.run(
            changes
                .get(Math.max(0, random.nextInt(changes.size() + 1) - 1))
                .apply(random.nextInt(100_000)));
      }
      lake.run("CREATE TABLE $s.copy DEEP CLONE $s.t" + (managed ? "" : " LOCATION '$url/copy'"));
      Clones.Content.of(lake, "$s.t").assertHeldBy(lake, "$s.copy", managed);
    }
  }
}
