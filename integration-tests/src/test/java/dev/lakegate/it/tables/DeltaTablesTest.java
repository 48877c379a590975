package dev.lakegate.it.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaTablesTest extends LakeTest {
  private static String place(boolean managed) {
    return managed ? "" : " LOCATION '$url/t' ";
  }

  @ParameterizedTest
  @CsvSource({"LOCAL,true", "S3,false", "AZURE,true"})
  void everyKindOfWriteAndTimeTravel(Storage storage, boolean managed) {
    Lake lake = Lake.on(storage);
    lake.run("CREATE TABLE $s.t (id INT, v STRING)" + place(managed));
    lake.run(
        """
        INSERT INTO $s.t VALUES (1, 'a'), (2, 'b'), (3, 'c');
        UPDATE $s.t SET v = 'B' WHERE id = 2;
        DELETE FROM $s.t WHERE id = 3;
        MERGE INTO $s.t t USING (SELECT * FROM VALUES (1, 'A'), (4, 'd') AS n(id, v)) n ON t.id = n.id
          WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
        """);
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1,A", "2,B", "4,d");
    assertThat(lake.rows("SELECT * FROM $s.t VERSION AS OF 1"))
        .containsExactly("1,a", "2,b", "3,c");
    assertThat(lake.collect("DESCRIBE HISTORY $s.t")).hasSize(5);
    lake.run("INSERT OVERWRITE $s.t VALUES (9, 'z')");
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("9,z");
    lake.run("TRUNCATE TABLE $s.t");
    assertThat(lake.rows("SELECT * FROM $s.t")).isEmpty();
    assertThat(lake.rows("SHOW TABLES IN $s")).containsExactly("s,t,false");
    lake.run("DROP TABLE $s.t");
    lake.refused("SELECT * FROM $s.t").contains("TABLE_OR_VIEW_NOT_FOUND");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void replaceKeepsGrantsAndHistory(boolean managed) {
    Lake lake = Lake.on(Storage.S3);
    lake.asUser();
    lake.run("CREATE OR REPLACE TABLE $s.t" + place(managed) + " AS SELECT 1 AS id");
    lake.run(
        """
        GRANT SELECT ON $s.t TO $user;
        CREATE OR REPLACE TABLE $s.t AS SELECT 'x' AS name, 2.5D AS price;
        """);
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("x,2.5");
    assertThat(lake.rows("SELECT * FROM $s.t VERSION AS OF 0")).containsExactly("1");
    assertThat(lake.collect("SHOW GRANTS ON $s.t")).hasSize(1);
    assertThat(columns(lake)).containsExactly("0,name,string", "1,price,double");
    lake.refused("REPLACE TABLE $s.t AS SELECT raise_error('boom') = 1 AS b FROM range(1)")
        .contains("boom");
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("x,2.5");
  }

  private static List<String> columns(Lake lake) {
    return lake.rows(
        "SELECT ordinal_position, column_name, full_data_type FROM $c.information_schema.columns WHERE table_schema = 's' AND table_name = 't'");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theCatalogFollowsAlterations(boolean managed) {
    Lake lake = Lake.on(Storage.S3);
    lake.run(
        "CREATE TABLE $s.t (id INT, old STRING, gone INT)"
            + place(managed)
            + " TBLPROPERTIES ('delta.columnMapping.mode' = 'name')");
    lake.run(
        """
        INSERT INTO $s.t VALUES (1, 'a', 0);
        ALTER TABLE $s.t ADD COLUMN extra ARRAY<INT>;
        ALTER TABLE $s.t RENAME COLUMN old TO name;
        ALTER TABLE $s.t DROP COLUMN gone;
        ALTER TABLE $s.t SET TBLPROPERTIES ('team' = 'sales');
        COMMENT ON TABLE $s.t IS 'all of it';
        COMMENT ON COLUMN $s.t.id IS 'the key';
        """);
    lake.sql("SELECT 2 AS id, true AS late")
        .write()
        .format("delta")
        .mode("append")
        .option("mergeSchema", "true")
        .saveAsTable(lake.expand("$s.t"));
    assertThat(columns(lake))
        .containsExactly("0,id,int", "1,name,string", "2,extra,array<int>", "3,late,boolean");
    assertThat(lake.rows("SELECT comment FROM $c.information_schema.tables WHERE table_name = 't'"))
        .containsExactly("all of it");
    assertThat(lake.rows("SHOW TBLPROPERTIES $s.t"))
        .contains("team,sales")
        .noneMatch(row -> row.contains("fs."));
    assertThat(lake.rows("DESCRIBE EXTENDED $s.t")).noneMatch(row -> row.contains("fs."));
    assertThat(lake.rows("DESCRIBE $s.t")).contains("id,int,the key");
    assertThat(lake.row("SHOW CREATE TABLE $s.t").getString(0))
        .contains("name STRING", "USING delta", "all of it")
        .doesNotContain("fs.lakegate");
    lake.run("ALTER TABLE $s.t RENAME TO $s.u");
    lake.run("INSERT INTO $s.u (id) VALUES (3)");
    assertThat(lake.rows("SELECT id, name FROM $s.u")).containsExactly("1,a", "2,null", "3,null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LOCATION '$url/t'", "USING parquet LOCATION '$url/t'"})
  void everyColumnTypeRoundTrips(String clause) {
    Lake lake = Lake.on(Storage.LOCAL);
    String columns =
        """
        a BOOLEAN COMMENT 'it''s "so"', b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT, g DOUBLE,
        h DECIMAL(38,9), i STRING, j BINARY, k DATE, l TIMESTAMP, m TIMESTAMP_NTZ, n VARIANT,
        o ARRAY<STRUCT<x: INT COMMENT 'inner', y: MAP<STRING, DECIMAL(5,2)>>>, p MAP<INT, ARRAY<DATE>>
        """;
    lake.run("CREATE TABLE $s.t (" + columns + ", q VARCHAR(5), r CHAR(3)) " + clause);
    StructType expected = StructType.fromDDL(columns + ", q STRING, r STRING");
    StructType loaded = lake.as(Sandbox.ADMIN).sql("SELECT * FROM $s.t").schema();
    assertThat(loaded.toDDL()).isEqualTo(expected.toDDL());
    assertThat(columns(lake)).hasSize(18).contains("7,h,decimal(38,9)", "16,q,varchar(5)");
    lake.refused("INSERT INTO $s.t (q) VALUES ('too long')").containsIgnoringCase("exceed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LOCATION '$url/t'", "USING csv LOCATION '$url/t'"})
  void aFailedCreateLeavesNoTableAndCanBeRepeated(String clause) {
    Lake lake = Lake.on(Storage.S3);
    lake.refused(
            "CREATE TABLE $s.t "
                + clause
                + " AS SELECT if(id = 99, raise_error('boom'), id) AS id FROM range(0, 100, 1, 2)")
        .contains("boom");
    assertThat(lake.rows("SHOW TABLES IN $s")).isEmpty();
    lake.run("CREATE TABLE $s.t " + clause + " AS SELECT id FROM range(3)");
    assertThat(lake.count("$s.t")).isEqualTo(3);
    lake.refused("CREATE TABLE $s.t (id INT)").contains("TABLE_OR_VIEW_ALREADY_EXISTS");
    lake.run("CREATE TABLE IF NOT EXISTS $s.t AS SELECT 1 AS id");
    assertThat(lake.count("$s.t")).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CLUSTER BY (id)", "PARTITIONED BY (id) LOCATION '$url/t'"})
  void showCreateTableCanBeRunAgain(String layout) {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run(
        "CREATE TABLE $s.t (id INT NOT NULL COMMENT 'key', v STRING) "
            + layout
            + " TBLPROPERTIES (team = 'x')");
    String shown = lake.row("SHOW CREATE TABLE $s.t").getString(0);
    assertThat(shown).contains(layout.substring(0, layout.indexOf(')')), "'team' = 'x'");
    lake.run("DROP TABLE $s.t;\n" + shown);
    assertThat(lake.row("SHOW CREATE TABLE $s.t").getString(0)).isEqualTo(shown);
  }

  @Test
  void dataFrameOverwriteKeepsOnlyTheSecondWrite() {
    Lake lake = Lake.on(Storage.AZURE);
    for (int rows : List.of(5, 2)) {
      lake.spark()
          .range(rows)
          .write()
          .format("delta")
          .mode("overwrite")
          .option("path", lake.expand("$url/t"))
          .saveAsTable(lake.expand("$s.external"));
      lake.spark().range(rows).write().mode("overwrite").saveAsTable(lake.expand("$s.managed"));
    }
    assertThat(lake.count("$s.external")).isEqualTo(2);
    assertThat(lake.count("$s.managed")).isEqualTo(2);
  }

  @Test
  void aDroppedExternalTableKeepsItsFilesAndCanBeAdopted() {
    Lake lake = Lake.on(Storage.S3);
    lake.run(
        """
        CREATE TABLE $s.t PARTITIONED BY (b, a) LOCATION '$url/t' AS SELECT 1 AS a, 2 AS b, 3 AS c;
        DROP TABLE $s.t;
        CREATE TABLE $s.t LOCATION '$url/t';
        """);
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1,2,3");
    assertThat(
            lake.rows(
                "SELECT column_name, partition_index FROM $c.information_schema.columns WHERE table_name = 't'"))
        .containsExactly("a,1", "b,0", "c,null");
    lake.refused("CREATE TABLE $s.twin LOCATION '$url/t'")
        .contains("LOCATION_OVERLAP", lake.expand("$s.t"));
    lake.refused("CREATE TABLE $s.inside (id INT) LOCATION '$url/t/x'")
        .contains("LOCATION_OVERLAP");
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "S3"})
  void externalObjectsMustLieInALocation(Storage storage) {
    Lake lake = Lake.on(storage);
    lake.refused("CREATE TABLE $s.t (id INT) LOCATION '$url-elsewhere/t'")
        .contains("NO_PARENT_EXTERNAL_LOCATION_FOR_PATH", "CREATE EXTERNAL LOCATION");
    lake.refused("CREATE EXTERNAL VOLUME $s.v LOCATION '$url-elsewhere/v'")
        .contains("NO_PARENT_EXTERNAL_LOCATION_FOR_PATH");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void optimizeCompacts(boolean managed) {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE TABLE $s.t" + place(managed) + " AS SELECT id FROM range(0, 40, 1, 4)");
    lake.run("OPTIMIZE $s.t");
    assertThat(lake.row("DESCRIBE DETAIL $s.t").<Long>getAs("numFiles")).isEqualTo(1);
    assertThat(lake.count("$s.t")).isEqualTo(40);
  }

  @Test
  void vacuumRemovesOldFilesOfAnExternalTable() throws IOException {
    Lake lake =
        Lake.on(Storage.S3).with("spark.databricks.delta.retentionDurationCheck.enabled", "false");
    lake.spark().conf().set("spark.sql.sources.parallelPartitionDiscovery.parallelism", "2");
    lake.write("$url/t_old/a.parquet", "kept");
    lake.run(
        """
        CREATE TABLE $s.t LOCATION '$url/t' AS SELECT id FROM range(0, 40, 1, 4);
        INSERT OVERWRITE $s.t VALUES (1);
        VACUUM $s.t RETAIN 0 HOURS;
        """);
    assertThat(lake.raw().files(lake.expand("$url/t")))
        .filteredOn(file -> file.getName().endsWith(".parquet"))
        .hasSize(1);
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1");
    assertThat(lake.read("$url/t_old/a.parquet")).isEqualTo("kept");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void concurrentWritersLoseNothing(boolean managed) {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE TABLE $s.t (id INT)" + place(managed));
    IntStream.range(0, 4)
        .mapToObj(
            writer ->
                CompletableFuture.runAsync(
                    () -> lake.as(Sandbox.ADMIN).run("INSERT INTO $s.t VALUES (1);\n".repeat(3)),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(lake.count("$s.t")).isEqualTo(12);
  }
}
