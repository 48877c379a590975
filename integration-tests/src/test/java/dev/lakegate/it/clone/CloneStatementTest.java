package dev.lakegate.it.clone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CloneStatementTest extends LakeTest {
  private static final String CLONE = "CREATE TABLE $s.copy DEEP CLONE $s.t";

  private static Lake lakeWithFourFiles(Storage storage) {
    Lake lake = Lake.on(storage);
    lake.run("CREATE TABLE $s.t AS SELECT id FROM range(0, 40, 1, 4)");
    return lake;
  }

  @Test
  void aRepeatCopiesOnlyWhatIsNew() {
    Lake lake = lakeWithFourFiles(Storage.S3);
    Row first = lake.row(CLONE);
    assertThat(first.schema().fieldNames())
        .containsExactly(
            "source_table_size",
            "source_num_of_files",
            "num_removed_files",
            "num_copied_files",
            "removed_files_size",
            "copied_files_size");
    assertThat(Clones.copied(first)).isEqualTo(4);
    assertThat(requestsTo(Service.S3, () -> assertThat(Clones.copied(lake.row(CLONE))).isZero()))
        .noneMatch(
            request -> request.method().equals("PUT") || request.path().contains(".parquet"));
    lake.run("INSERT INTO $s.t VALUES (40)");
    assertThat(Clones.copied(lake.row(CLONE.replace("CREATE", "CREATE OR REPLACE")))).isEqualTo(1);
    lake.run("OPTIMIZE $s.t");
    assertThat(lake.row(CLONE).<Long>getAs("num_removed_files")).isEqualTo(5);
    assertThat(lake.collect("DESCRIBE HISTORY $s.copy")).hasSize(3);
    assertThat(lake.count("$s.copy")).isEqualTo(41);
    assertThat(lake.count("$s.copy VERSION AS OF 0")).isEqualTo(40);
  }

  @Test
  void onlyOrReplaceOverridesOtherContent() {
    Lake lake = lakeWithFourFiles(Storage.LOCAL);
    lake.run(
        CLONE + ";\nINSERT INTO $s.copy VALUES (-1);\nCREATE TABLE $s.other AS SELECT 'x' AS name");
    lake.refused(CLONE).contains("CLONE_TARGET_CHANGED", "OR REPLACE");
    lake.refused("CREATE TABLE $s.other DEEP CLONE $s.t").contains("TABLE_OR_VIEW_ALREADY_EXISTS");
    lake.refused("REPLACE TABLE $s.missing DEEP CLONE $s.t").contains("TABLE_OR_VIEW_NOT_FOUND");
    lake.refused("CREATE OR REPLACE TABLE $s.t DEEP CLONE $s.t").contains("LOCATION_OVERLAP");
    lake.run("CREATE TABLE IF NOT EXISTS $s.other DEEP CLONE $s.t");
    assertThat(lake.rows("SELECT * FROM $s.other")).containsExactly("x");
    lake.run("CREATE OR REPLACE TABLE $s.copy DEEP CLONE $s.t;\nREPLACE TABLE $s.other CLONE $s.t");
    assertThat(lake.count("$s.copy")).isEqualTo(40);
    assertThat(lake.count("$s.other")).isEqualTo(40);
  }

  @Test
  void versionsTimestampsAndProperties() {
    Lake lake = lakeWithFourFiles(Storage.LOCAL);
    String created = lake.row("DESCRIBE HISTORY $s.t").getTimestamp(1).toString();
    lake.run("DELETE FROM $s.t");
    lake.run(
        "CREATE TABLE $s.a DEEP CLONE $s.t VERSION AS OF 0 TBLPROPERTIES (team = 'x', 'delta.appendOnly' = true)");
    lake.run(
        "CREATE TABLE $s.b DEEP CLONE $s.t TIMESTAMP AS OF '" + created + "' LOCATION '$url/b'");
    lake.run("CREATE TABLE $s.empty DEEP CLONE $s.t");
    assertThat(Stream.of("$s.a", "$s.b", "$s.empty").map(lake::count))
        .containsExactly(40L, 40L, 0L);
    assertThat(lake.rows("SHOW TBLPROPERTIES $s.a")).contains("team,x", "delta.appendOnly,true");
    lake.refused("CREATE TABLE $s.c DEEP CLONE $s.t VERSION AS OF 9").contains("9");
  }

  @Test
  void aParquetTableGoesFromCloudToCloudToAVolume() {
    Lake s3 = Lake.on(Storage.S3);
    Lake azure = Lake.on(Storage.AZURE);
    s3.run(
        "CREATE TABLE $s.t USING parquet PARTITIONED BY (p) LOCATION '$url/t' AS SELECT id, concat('a b/', id % 2) AS p FROM range(6)");
    azure.run("CREATE VOLUME $s.v;\nCREATE TABLE $s.t DEEP CLONE " + s3.expand("$s.t"));
    azure.run("CREATE TABLE delta.`$vol/v/t` DEEP CLONE $s.t");
    s3.run("CREATE TABLE spark_catalog.default.$c DEEP CLONE parquet.`$url/t`");
    assertThat(azure.rows("SELECT * FROM delta.`$vol/v/t`"))
        .hasSize(6)
        .isEqualTo(s3.rows("SELECT * FROM $s.t"))
        .isEqualTo(s3.rows("SELECT * FROM spark_catalog.default.$c"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " LOCATION '$url/copy'"})
  void aCloneThatBrokeOffLeavesNoTableAndReusesItsFinishedFiles(String place) {
    Lake lake = lakeWithFourFiles(Storage.S3).with("spark.lakegate.copy.transfersPerCore", "1");
    Fault lastFile =
        Fault.status(403)
            .when(
                request -> request.method().equals("PUT") && request.path().contains("part-00003"));
    try (Traffic.Injection injected = sandbox().traffic(Service.S3).inject(lastFile)) {
      lake.refused(CLONE + place).contains("COPY_FAILED", "403");
      assertThat(injected.hits()).isPositive();
    }
    assertThat(lake.rows("SHOW TABLES IN $s")).containsExactly("s,t,false");
    long finished = storedFiles(lake) - 4;
    assertThat(Clones.copied(lake.row(CLONE + place))).isEqualTo(4 - finished);
    assertThat(storedFiles(lake)).isEqualTo(8);
    assertThat(lake.count("$s.copy")).isEqualTo(40);
  }

  private static long storedFiles(Lake lake) {
    return dataFiles(lake, "$url").size();
  }

  private static List<Path> dataFiles(Lake lake, String folder) {
    try {
      return lake.raw().files(lake.expand(folder)).stream()
          .filter(file -> file.getName().endsWith(".parquet"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aVacuumedOrTruncatedFileIsAClearErrorAndTheTargetStays(Storage storage) throws IOException {
    Lake lake = Lake.on(storage);
    lake.run("CREATE TABLE $s.t AS SELECT 1 AS id;\nCREATE TABLE $s.copy AS SELECT 'old' AS name");
    Path file = dataFiles(lake, lake.location("$s.t")).get(0);
    String replace = "CREATE OR REPLACE TABLE $s.copy DEEP CLONE $s.t";
    try (OutputStream out = lake.raw().fs().create(file)) {
      out.write(1);
    }
    lake.refused(replace).contains(file.getName(), "bytes");
    lake.raw().delete(file.toString());
    lake.refused(replace)
        .contains("COPY_SOURCE_MISSING", file.getName())
        .containsIgnoringCase("vacuum");
    assertThat(lake.rows("SELECT * FROM $s.copy")).containsExactly("old");
  }
}
