package dev.lakegate.it.ingest;

import static dev.lakegate.it.ingest.Landing.types;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadFilesTest extends LakeTest {
  @Test
  void aSpreadsheetInAVolumeBecomesAManagedTable() {
    Lake lake = Lake.on(Storage.AZURE);
    lake.run("CREATE VOLUME $s.v");
    lake.write(
        "$vol/v/März (2).csv",
        "\uFEFFUmsatz;;;;;;\r\n;;;;;;\r\nOrder Date;a,b:c;x`y;名前;;ID;id\r\n"
            + "14.03.2026;1.234,50;\"two\r\nlines\";花;e;00123;1\r\n03.04.2026;7,25;;;;9;2\r\n");
    lake.run("CREATE TABLE $s.t AS SELECT * FROM read_files('$vol/v/März (2).csv')");
    assertThat(lake.sql("TABLE $s.t").columns())
        .containsExactly("Order Date", "a,b:c", "x`y", "名前", "_c4", "ID", "id_2", "_rescued_data");
    assertThat(lake.rows("TABLE $s.t"))
        .containsExactly(
            "2026-03-14,1234.50,two\nlines,花,e,00123,1,null",
            "2026-04-03,7.25,null,null,null,9,2,null");
    assertThat(lake.rows("SELECT `名前` FROM $s.t WHERE `a,b:c` > 10 AND `x``y` > ''"))
        .containsExactly("花");

    lake.run("CREATE OR REPLACE TABLE $s.t AS SELECT 1 AS plain;\nCREATE TABLE $s.u AS TABLE $s.t");
    lake.run("CREATE OR REPLACE TABLE $s.u AS SELECT * FROM read_files('$vol/v')");
    assertThat(lake.rows("SELECT `a,b:c` FROM $s.u")).containsExactly("1234.50", "7.25");
  }

  @Test
  void aStatementThatWritesFilesToATableReportsTheRescuedRows() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.write("$url/a.csv", "id,name\n1,Al\n2,Bo,more\n3,Cy\n");
    String files = "SELECT * FROM read_files('$url/a.csv')";
    for (String statement :
        List.of(
            "CREATE TABLE $s.t AS " + files,
            "CREATE OR REPLACE TABLE $s.t AS WITH f AS (" + files + ") TABLE f",
            "INSERT INTO $s.t " + files)) {
      assertThat(lake.rows(statement)).as(statement).containsExactly("3,1");
    }
    assertThat(lake.count("$s.t")).isEqualTo(6);
    lake.refused("CREATE TABLE $s.t AS " + files).contains("ALREADY_EXISTS");
  }

  @Test
  void pathsAreFoldersGlobsOrArraysWithPartitionsAndCompression() throws IOException {
    Lake lake = Lake.on(Storage.S3);
    lake.write("$url/in/day=2026-03-14/shop=01/a.json", "{\"id\":1}\n");
    lake.write("$url/in/_SUCCESS", "done");
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write("[{\"id\":2,\"more\":{\"at\":1.50}}]".getBytes(UTF_8));
    }
    Landing.write(lake, "$url/in/day=2026-03-15/shop=a%2Fb/b.json.gz", packed.toByteArray());
    assertThat(types(lake, "read_files('$url/in')"))
        .isEqualTo(
            "struct<id:bigint,more:struct<at:decimal(18,2)>,day:date,shop:string,_rescued_data:string>");
    assertThat(
            lake.rows(
                "SELECT id, more.at, day, shop, _metadata.file_name FROM read_files('$url/in')"))
        .containsExactly("1,null,2026-03-14,01,a.json", "2,1.50,2026-03-15,a/b,b.json.gz");
    assertThat(lake.rows("SELECT id FROM read_files(array('$url/in/*14/*/*.json', '$url/in/*'))"))
        .containsExactly("1", "2");
    assertThat(
            lake.rows(
                "SELECT * FROM read_files('$url/in', fileNamePattern => '*.json', partitionColumns => '')"))
        .containsExactly("1,null");
    assertThat(
            lake.spark()
                .sql(
                    "SELECT * FROM read_files(:path, mergeSchema => :merge)",
                    Map.of("path", lake.expand("$url/in"), "merge", false))
                .columns())
        .doesNotContain("more");
    lake.write("$url/at/10:00/a:1.json", "{\"id\":3}\n");
    lake.write("$url/at/10:00/b[1].json", "{\"id\":4}\n");
    for (String glob : List.of("*/*.json", "10:00/{a:?,b*}.json", "{10:00/a*,none/x,1*/b?1*}")) {
      assertThat(lake.rows("SELECT id FROM read_files('$url/at/" + glob + "')"))
          .as(glob)
          .containsExactly("3", "4");
    }
    assertThat(lake.rows("SELECT id FROM read_files('$url/at/*/b\\\\[1\\\\].json')"))
        .containsExactly("4");
    lake.refused("SELECT id FROM read_files('$url/at/*/a:1.json/*')").contains("PATH_NOT_FOUND");
    lake.run("CREATE VIEW $s.landed AS SELECT id FROM read_files('$url/in')");
    assertThat(lake.rows("TABLE $s.landed")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro", "orc"})
  void filesWithTypesAreMergedAndWhatDoesNotFitIsRescued(String format) throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    byte[] first =
        Landing.saved(
            lake,
            format,
            "SELECT 1 id, 5L qty, named_struct('a', 1.5) s, map('k', array(1)) m, DATE'2026-03-14' d");
    Landing.write(lake, "$url/in/a", first);
    Landing.write(
        lake,
        "$url/in/b",
        Landing.saved(
            lake,
            format,
            "SELECT 5000000000 ID, 'n/a' qty, named_struct('a', 12.25, 'b', X'01') s"));
    assertThat(types(lake, "read_files('$url/in')"))
        .isEqualTo(
            "struct<id:bigint,qty:bigint,s:struct<a:decimal(4,2),b:binary>,m:map<string,array<int>>,d:date,_rescued_data:string>");
    assertThat(
            lake.rows(
                "SELECT id, qty, s.a, hex(s.b), m.k[0], d, get_json_object(_rescued_data, '$.qty') FROM read_files('$url/in')"))
        .containsExactly(
            "1,5,1.50,null,1,2026-03-14,null", "5000000000,null,12.25,01,null,null,n/a");
    assertThat(lake.rows("SELECT * FROM read_files('$url/in/a', schema => 'id STRING, qty INT')"))
        .singleElement()
        .asString()
        .startsWith(
            "1,5,{\"s\":{\"a\":1.5},\"m\":{\"k\":[1]},\"d\":\"2026-03-14\",\"_file_path\":");

    lake.run("CREATE VOLUME $s.v");
    for (String path : List.of("$url/at/10:00", "$vol/v/10:00")) {
      Landing.write(lake, path, first);
      assertThat(lake.rows("SELECT qty FROM read_files('" + path + "')")).containsExactly("5");
    }

    Landing.write(lake, "$url/cut/c", Arrays.copyOf(first, first.length - 20));
    lake.refused("SELECT * FROM read_files('$url/cut')").contains("cut/c", "truncated");
    lake.write("$url/in/c.csv", "id\n1\n");
    lake.refused("SELECT * FROM read_files('$url/in')").contains("MIXED_FILE_FORMATS", "c.csv");
  }

  @Test
  void aValueThatBreaksTheTypeInRowOneMillionIsKept() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.write(
        "$url/in/big.csv",
        IntStream.rangeClosed(1, 1_000_001)
            .mapToObj(row -> row + "," + (row == 1_000_000 ? "00123" : "5"))
            .collect(joining("\n", "id,qty\n", "\n")));
    assertThat(Landing.copy(lake, "COPY INTO $s.t FROM '$url/in' FILEFORMAT = CSV"))
        .isEqualTo("1000001,1,1,0");
    assertThat(types(lake, "$s.t")).contains("qty:bigint");
    assertThat(lake.rows("SELECT sum(id), count(qty), max(_rescued_data) FROM $s.t"))
        .containsExactly(
            "500001500001,1000000,{\"qty\":\"00123\",\"_file_path\":\"%s\"}"
                .formatted(lake.path("$url/in/big.csv")));
  }

  @Test
  void aPreviewOfTenGibibytesReadsOnlyTheStart() throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.write("$url/huge.csv", "id,name\n" + "1,some name\n".repeat(1_000_000));
    // The rest is a hole, which is one record that is past the limit for whoever reads it.
    try (RandomAccessFile file =
        new RandomAccessFile(lake.path("$url/huge.csv").toUri().getPath(), "rw")) {
      file.setLength(10L << 30);
    }
    Files.deleteIfExists(Path.of(lake.path("$url/.huge.csv.crc").toUri().getPath()));
    long before = localBytesRead();
    assertThat(lake.rows("SELECT * FROM read_files('$url/huge.csv') LIMIT 50"))
        .hasSize(50)
        .containsOnly("1,some name,null");

    assertThat(localBytesRead() - before).isBetween(1L, 16L << 20);
    lake.refused("SELECT * FROM read_files('$url/huge.csv') WHERE id = 2 LIMIT 1")
        .contains("FILE_LIMIT_EXCEEDED");
  }

  private static long localBytesRead() {
    return FileSystem.getGlobalStorageStatistics().get("file").getLong("bytesRead");
  }

  @Test
  void badSourcesAndArgumentsAreNamed() throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.fs("$url").mkdirs(lake.path("$url/none"));
    lake.write("$url/mixed/a.csv", "a\n1\n");
    lake.write("$url/mixed/b.json", "{\"a\":1}\n");
    lake.write("$url/delta/_delta_log/0.json", "{}");
    lake.refused("SELECT * FROM read_files('$url/none')").contains("NO_FILES_TO_READ", "/none");
    lake.refused("SELECT * FROM read_files('$url/typo')").contains("PATH_NOT_FOUND");
    lake.refused("SELECT * FROM read_files('$url/mixed/*.xml')").contains("PATH_NOT_FOUND");
    lake.refused("SELECT * FROM read_files('$url/mixed')")
        .contains("b.json is JSON", "pathGlobFilter");
    lake.refused("COPY INTO $s.t FROM '$url/mixed' FILEFORMAT = CSV").contains("b.json is JSON");
    lake.refused("SELECT * FROM read_files('$url/delta')").contains("holds a Delta table");
    lake.refused("SELECT * FROM read_files('$url/mixed', heder => true)")
        .contains("heder is not an option");
    lake.refused("SELECT * FROM read_files('$url/mixed', 'csv')").contains("Only the path");
    lake.refused(
            "SELECT * FROM read_files('$url/mixed', modifiedAfter => '2026-03-29 02:30:00', timeZone => 'Europe/Berlin')")
        .contains("modifiedAfter", "skipped");
    lake.refused("SELECT * FROM read_files(NULL)").contains("NULL");
    assertThat(lake.rows("SELECT length FROM read_files('$url/mixed', format => 'binaryFile')"))
        .containsExactly("4", "8");
  }
}
