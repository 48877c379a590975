package dev.lakegate.it.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FileTablesTest extends LakeTest {
  /** Static, so that a task can reach it. */
  private static final CyclicBarrier MEETING = new CyclicBarrier(2);

  @ParameterizedTest
  @CsvSource({"parquet,AZURE", "csv,S3", "json,LOCAL", "orc,LOCAL", "avro,S3"})
  void partitionedTablesOfEveryFormat(String format, Storage storage) {
    Lake lake = Lake.on(storage);
    lake.run(
        "CREATE TABLE $s.t (id INT, name STRING, day DATE) USING "
            + format
            + " PARTITIONED BY (day) LOCATION '$url/t'");
    assertThat(lake.rows("SELECT * FROM $s.t")).isEmpty();
    lake.run(
        """
        INSERT INTO $s.t VALUES (1, 'a', DATE'2026-01-01'), (2, 'b', DATE'2026-01-02');
        INSERT OVERWRITE $s.t PARTITION (day = '2026-01-02') VALUES (3, 'c');
        """);
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1,a,2026-01-01", "3,c,2026-01-02");
    assertThat(lake.rows("SELECT id FROM $s.t WHERE day = '2026-01-01'")).containsExactly("1");
    lake.run("DROP TABLE $s.t");
    lake.run("CREATE TABLE $s.again USING " + format + " LOCATION '$url/t'");
    assertThat(lake.count("$s.again")).isEqualTo(2);
  }

  @Test
  void aFailedOverwriteKeepsTheOldRows() {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE TABLE $s.t USING parquet LOCATION '$url/t' AS SELECT id FROM range(3)");
    lake.refused("INSERT OVERWRITE $s.t SELECT if(id = 9, raise_error('boom'), id) FROM range(10)")
        .contains("boom");
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("0", "1", "2");
    lake.run("INSERT OVERWRITE $s.t SELECT id + 10 FROM $s.t");
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("10", "11", "12");
    lake.run("TRUNCATE TABLE $s.t");
    assertThat(lake.rows("SELECT * FROM $s.t")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "S3"})
  void aDynamicOverwriteReplacesOnlyThePartitionsThatItWrites(Storage storage) {
    Lake lake = Lake.on(storage);
    lake.run(
        """
        CREATE TABLE $s.t (id INT, p STRING) USING json OPTIONS (partitionOverwriteMode 'dynamic') PARTITIONED BY (p) LOCATION '$url/t';
        INSERT INTO $s.t VALUES (1, 'a:%'), (2, 'b'), (3, 'c');
        INSERT OVERWRITE $s.t VALUES (10, 'a:%');
        """);
    lake.with("spark.sql.sources.partitionOverwriteMode", "dynamic")
        .run("INSERT OVERWRITE $s.t VALUES (20, 'b'), (40, 'd')");
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("10,a:%", "20,b", "3,c", "40,d");
    lake.run("TRUNCATE TABLE $s.t");
    assertThat(lake.rows("SELECT * FROM $s.t")).isEmpty();
  }

  @Test
  void aDynamicOverwriteReplacesAPartitionWhoseFolderIsSpeltAnotherWay() {
    Lake lake = Lake.on(Storage.LOCAL).with("spark.sql.sources.partitionOverwriteMode", "dynamic");
    lake.write("$url/t/month=01/a.csv", "1\n");
    lake.write("$url/t/month=02/a.csv", "2\n");
    lake.run(
        "CREATE TABLE $s.t (id INT, month INT) USING csv PARTITIONED BY (month) LOCATION '$url/t'");
    lake.run("INSERT OVERWRITE $s.t VALUES (10, 1)");
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("10,1", "2,2");
  }

  @ParameterizedTest
  @CsvSource({"INTO,'0,1,2'", "OVERWRITE,'2'"})
  void aWriteDuringAnotherLosesNothing(String mode, String expected) throws Exception {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE TABLE $s.t USING csv LOCATION '$url/t' AS SELECT 0 AS id");
    UDF1<Long, Integer> pausing =
        id -> {
          MEETING.await(2, TimeUnit.MINUTES);
          MEETING.await(2, TimeUnit.MINUTES);
          return 1;
        };
    lake.spark().udf().register("pausing", pausing, DataTypes.IntegerType);
    FutureTask<?> slow =
        new FutureTask<>(
            () ->
                lake.collect("INSERT " + mode + " $s.t SELECT pausing(id) FROM range(0, 1, 1, 1)"));
    new Thread(slow).start();
    MEETING.await(2, TimeUnit.MINUTES);
    lake.as(Sandbox.ADMIN).run("INSERT " + mode + " $s.t VALUES (2)");
    MEETING.await(2, TimeUnit.MINUTES);
    if (mode.equals("INTO")) {
      slow.get();
    } else {
      Lake.failure(slow::get).contains("CONCURRENT_WRITE");
    }
    assertThat(String.join(",", lake.rows("SELECT * FROM $s.t"))).isEqualTo(expected);
  }

  @Test
  void replacingADefinitionDeletesNoFile() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.write("$url/t/a.csv", "1\n");
    String create = "CREATE OR REPLACE TABLE $s.t (id INT) USING csv LOCATION '$url/t'";
    lake.run(create);
    lake.refused(create).contains("TRUNCATE TABLE");
    lake.refused(create + " OPTIONS (header 'true')").contains("options");
    lake.write("$url/t/_spark_metadata/0", "v1\n");
    lake.refused("INSERT OVERWRITE $s.t VALUES (2)").contains("stream");
    assertThat(lake.read("$url/t/a.csv")).isEqualTo("1\n");
  }

  @Test
  void readerOptionsAreKeptAndPrivilegesApply() {
    Lake lake = Lake.on(Storage.S3);
    Lake user = lake.asUser();
    lake.write("$url/t/a.csv", "id;name\n1;a\n");
    lake.run(
        """
        CREATE TABLE $s.t (id INT, name STRING) USING csv OPTIONS (header 'true', sep ';') LOCATION '$url/t';
        GRANT USE CATALOG, USE SCHEMA, SELECT ON CATALOG $c TO $user;
        """);
    assertThat(user.rows("SELECT * FROM $s.t")).containsExactly("1,a");
    user.refused("INSERT INTO $s.t VALUES (2, 'b')").contains("MODIFY");
    user.refused("TRUNCATE TABLE $s.t").contains("MODIFY");
    for (String key :
        List.of("fs.s3a.endpoint", " fs.s3a.endpoint", "FS.s3a.endpoint", "spark.lakegate.uri")) {
      lake.refused(
              "CREATE TABLE $s.u (id INT) USING csv OPTIONS ('" + key + "' 'x') LOCATION '$url/u'")
          .contains("cannot hold");
    }
  }
}
