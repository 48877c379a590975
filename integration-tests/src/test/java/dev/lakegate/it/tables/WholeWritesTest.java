package dev.lakegate.it.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.it.move.MovingLake;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A write to a table that is not Delta counts whole or not at all, wherever it stops. */
class WholeWritesTest extends LakeTest {
  private static final String NOTES = "$url/t/_lakegate_writes/";
  private static final String OLD_ID = "1000-0a";

  private final Traffic store = sandbox().traffic(Service.S3);

  @AfterEach
  void liftFaults() {
    store.clearFaults();
  }

  private static Lake table(Storage storage, String format) {
    Lake lake = Lake.on(storage);
    lake.run(
        """
        CREATE TABLE $s.t (id INT, p STRING) USING %s PARTITIONED BY (p) LOCATION '$url/t';
        INSERT INTO $s.t VALUES (1, 'a'), (2, 'b %%');
        """
            .formatted(format));
    return lake;
  }

  private static String ids(Lake lake, String table) {
    return String.join(" ", lake.rows("SELECT id FROM " + table));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSERT OVERWRITE $s.t VALUES (3, 'a'), (4, 'c') | 3 4
          INSERT INTO $s.t VALUES (3, 'a'), (4, 'c')      | 1 2 3 4
          TRUNCATE TABLE $s.t                             | ''
          """)
  void afterEachOfItsRequestsAReaderSeesTheOldRowsOrTheNew(String write, String after) {
    Lake lake = table(Storage.S3, "parquet");
    Lake reader = lake.as(Sandbox.ADMIN);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    store.beforeReply(
        request -> {
          if (!request.method().matches("GET|HEAD") && !isWithinAJob(request)) {
            seen.add(ids(reader, "$s.t"));
          }
        });
    lake.run(write);
    assertThat(seen).containsExactlyInAnyOrder("1 2", after);
  }

  /** A query could not run then, as the write's tasks hold the cores. */
  private static boolean isWithinAJob(Traffic.Request request) {
    return request.path().contains(".spark-staging-");
  }

  @Test
  void anAppendThatRunsWithinAListingIsLeftOutWhole() {
    Lake lake = table(Storage.S3, "json");
    Lake writer = lake.as(Sandbox.ADMIN);
    meanwhile(
        WholeWritesTest::listsPartitionA,
        () -> writer.run("INSERT INTO $s.t VALUES (3, 'a'), (4, 'b %')"));
    assertThat(ids(lake, "$s.t")).isEqualTo("1 2");
    assertThat(ids(lake, "$s.t")).isEqualTo("1 2 3 4");
  }

  @Test
  void theNextWriteRemovesWhatAnOverwriteCouldNot() {
    Lake lake = table(Storage.S3, "parquet");
    store.inject(Fault.status(403).when(request -> request.method().equals("DELETE")));
    lake.refused("INSERT OVERWRITE $s.t VALUES (3, 'a')").contains("has taken effect");
    store.clearFaults();
    lake.run("CREATE TABLE $s.copy DEEP CLONE $s.t");
    assertThat(List.of(ids(lake, "$s.t"), ids(lake, "$s.copy"))).containsOnly("3");
    lake.run("INSERT INTO $s.t VALUES (4, 'a')");
    assertThat(ids(lake, "parquet.`$url/t`")).isEqualTo("3 4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "json", "orc", "avro"})
  void anAppendThatWasNeverCommittedCanBeRepeated(String format) {
    Lake lake = table(Storage.S3, format);
    String append = "INSERT INTO $s.t VALUES (3, 'b %'), (4, 'c')";
    store.inject(Fault.status(403).when(request -> request.path().endsWith(".done")));
    lake.refused(append).contains("WRITE_INCOMPLETE");
    store.clearFaults();
    assertThat(ids(lake, "$s.t")).isEqualTo("1 2");
    lake.run(append);
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1,a", "2,b %", "3,b %", "4,c");
  }

  private static boolean listsPartitionA(Traffic.Request request) {
    return URLDecoder.decode(request.path(), StandardCharsets.UTF_8).contains("/t/p=a/");
  }

  /** Runs other work once, while the writer waits for the reply to the first such request. */
  private void meanwhile(Predicate<Traffic.Request> when, Runnable work) {
    AtomicBoolean started = new AtomicBoolean();
    store.beforeReply(
        request -> {
          if (when.test(request) && !started.getAndSet(true)) {
            work.run();
          }
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INTO      | INSERT OVERWRITE $s.t SELECT id + 10, p FROM $s.t | 11 12
          INTO      | TRUNCATE TABLE $s.t                               | ''
          OVERWRITE | TRUNCATE TABLE $s.t                               | ''
          """)
  void aWriteWhoseFilesAnOverwriteRemovesIsNotAcknowledged(String mode, String other, String left) {
    Lake lake = table(Storage.S3, "parquet");
    Lake rival = lake.as(Sandbox.ADMIN);
    meanwhile(
        request -> request.method().equals("PUT") && request.path().contains("/t/p"),
        () -> rival.run(other));
    lake.refused("INSERT " + mode + " $s.t VALUES (3, 'a'), (4, 'c')").contains("CONCURRENT_WRITE");
    assertThat(ids(lake, "$s.t")).isEqualTo(left);
  }

  @Test
  void aQueryIsNotHeldUpByOverwritesOfAnotherPartition() {
    Lake lake = table(Storage.S3, "parquet");
    Lake rival = lake.as(Sandbox.ADMIN);
    AtomicBoolean writing = new AtomicBoolean();
    store.beforeReply(
        request -> {
          if (listsPartitionA(request) && !writing.getAndSet(true)) {
            rival.run("INSERT OVERWRITE $s.t PARTITION (p = 'a') VALUES (5)");
            writing.set(false);
          }
        });
    assertThat(ids(lake, "$s.t WHERE p <> 'a'")).isEqualTo("2");
  }

  @Test
  void aStreamGetsAnAppendThatWasUncommittedWhenItListed() throws Exception {
    Lake lake = table(Storage.S3, "csv");
    String note = NOTES + System.currentTimeMillis() + "-0b";
    String text = "{\"format\":1,\"committed\":%b,\"added\":[\"p=a/x.csv\"],\"removed\":[]}";
    Lake writer = lake.as(Sandbox.ADMIN);
    meanwhile(
        request -> request.path().matches(".*prefix=[^&]*%2Ft%2F(&.*)?"),
        () -> {
          writer.write(note + ".begun", text.formatted(false));
          writer.write("$url/t/p=a/x.csv", "3\n");
        });
    assertThat(stream(lake)).isEqualTo("1 2");
    lake.write(note + ".done", text.formatted(true));
    assertThat(stream(lake)).isEqualTo("1 2 3");
  }

  /** All that a stream of the table has delivered, once it has caught up. */
  private static String stream(Lake lake) throws Exception {
    lake.spark()
        .readStream()
        .table(lake.expand("$s.t"))
        .writeStream()
        .format("delta")
        .option("checkpointLocation", lake.expand("$url/checkpoint"))
        .trigger(Trigger.AvailableNow())
        .toTable(lake.expand("$s.sink"))
        .awaitTermination();
    return ids(lake, "$s.sink");
  }

  @Test
  void aDynamicOverwriteWithNoRowsEmptiesAnUnpartitionedTable() {
    Lake lake = Lake.on(Storage.LOCAL).with("spark.sql.sources.partitionOverwriteMode", "dynamic");
    lake.run(
        """
        CREATE TABLE $s.t USING json LOCATION '$url/t' AS SELECT 1 AS id;
        INSERT OVERWRITE $s.t SELECT 2 WHERE false;
        """);
    assertThat(ids(lake, "$s.t")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aTableThatIsOneFileIsOnlyRead(Storage storage) throws IOException {
    Lake lake = Lake.on(storage);
    lake.run("CREATE TABLE $s.t (id INT) USING csv LOCATION '$url/t.csv'");
    lake.raw().delete(lake.expand("$url/t.csv"));
    try (OutputStream out = lake.raw().fs().create(lake.path("$url/t.csv"))) {
      out.write("1\n".getBytes(StandardCharsets.UTF_8));
    }
    lake.refused("TRUNCATE TABLE $s.t").contains("is one file");
    assertThat(ids(lake, "$s.t")).isEqualTo("1");
  }

  @Test
  void aWriteDropsTheNotesOfThoseThatEndedLongAgo() throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run("CREATE TABLE $s.t USING json LOCATION '$url/t' AS SELECT 1 AS id");
    Path old = lake.path(NOTES + OLD_ID + ".done");
    lake.write(old.toString(), "{\"format\":1,\"committed\":true,\"added\":[],\"removed\":[]}");
    lake.raw().fs().setTimes(old, 1000, -1);
    lake.run("INSERT INTO $s.t VALUES (2)");
    assertThat(lake.raw().files(lake.expand(NOTES)))
        .filteredOn(file -> file.getName().endsWith(".done"))
        .hasSize(1)
        .doesNotContain(old);
  }

  @Test
  void aCreateThatWasNeverCommittedCanBeRepeated() {
    Lake lake = Lake.on(Storage.S3);
    String create = "CREATE TABLE $s.t USING parquet LOCATION '$url/t' AS SELECT id FROM range(2)";
    store.inject(Fault.status(403).when(request -> request.path().endsWith(".done")));
    lake.refused(create).contains("WRITE_INCOMPLETE");
    store.clearFaults();
    lake.run(create);
    assertThat(ids(lake, "parquet.`$url/t`")).isEqualTo("0 1");
  }

  /** A table with old.csv, and new.csv of a write that was cut off. */
  private static Lake cutOff(Lake lake) {
    lake.write("$url/t/old.csv", "1\n");
    lake.write("$url/t/new.csv", "2\n");
    lake.run("CREATE TABLE $s.t (id INT) USING csv LOCATION '$url/t'");
    lake.write(
        NOTES + OLD_ID + ".begun",
        "{\"format\":1,\"committed\":false,\"added\":[\"new.csv\"],\"removed\":[]}");
    return lake;
  }

  private static void commit(Lake lake, int format, String removed) throws IOException {
    FileStatus old =
        lake.fs("$url")
            .listStatus(lake.path("$url/t"), file -> file.getName().equals("old.csv"))[0];
    lake.write(
        NOTES + OLD_ID + ".done",
        """
        {"format":%d,"committed":true,"added":["new.csv"],
         "removed":[{"relative":"%s","length":2,"modified":%d}]}
        """
            .formatted(format, removed, old.getModificationTime()));
  }

  @ParameterizedTest
  @EnumSource
  void notesOfFormatOneAreRead(Storage storage) throws IOException {
    Lake lake = cutOff(Lake.on(storage));
    assertThat(ids(lake, "$s.t")).isEqualTo("1");
    commit(lake, 1, "old.csv");
    assertThat(ids(lake, "$s.t")).isEqualTo("2");
    lake.run("INSERT INTO $s.t VALUES (3);\nTRUNCATE TABLE $s.t");
    assertThat(lake.raw().files(lake.expand("$url/t")))
        .map(Path::getName)
        .noneMatch(name -> name.matches(".*\\.(begun|csv)"));
    lake.run("DROP TABLE $s.t;\nCREATE TABLE $s.u USING csv LOCATION '$url/t' AS SELECT 5 AS id");
    assertThat(ids(lake, "$s.u")).isEqualTo("5");
  }

  @Test
  void aStreamPassesOverAnAbandonedWriteAndTheNextWriteRemovesIt() throws Exception {
    Lake lake = cutOff(Lake.on(Storage.S3));
    assertThat(stream(lake)).isEqualTo("1");
    lake.run("INSERT INTO $s.t VALUES (3)");
    assertThat(ids(lake, "csv.`$url/t` AS t(id)")).isEqualTo("1 3");
  }

  @Test
  void aMoveTakesTheCommittedFilesAndCarriesALateAppend() throws IOException {
    MovingLake move = MovingLake.between(sandbox(), Storage.S3, Storage.LOCAL);
    Lake lake = cutOff(move.old());
    commit(lake, 1, "old.csv");
    lake.run("CREATE TABLE $s.empty (id STRING) USING text LOCATION '$url/empty'");
    move.run("$move");
    assertThat(List.of(ids(lake, "$s.t"), ids(lake, "$s.empty"))).containsExactly("2", "");
    lake.run(
        """
        CREATE TABLE $s.late (id INT) USING csv LOCATION '$url/t';
        INSERT INTO $s.late VALUES (3), (4);
        DROP TABLE $s.late;
        """);
    move.run("$move;\n$move FINALIZE");
    assertThat(ids(lake, "$s.t")).isEqualTo("2 3 4");
  }

  @Test
  void aFileStoredLaterUnderAReplacedNameIsNeitherHiddenNorDeleted() throws IOException {
    Lake lake = cutOff(Lake.on(Storage.LOCAL));
    commit(lake, 1, "old.csv");
    lake.write("$url/t/old.csv", "7\n");
    lake.raw().fs().setTimes(lake.path("$url/t/old.csv"), 1000, -1);
    lake.refused("SELECT * FROM $s.t").contains("old.csv", "rename it");
    lake.refused("INSERT INTO $s.t VALUES (3)").contains("AMBIGUOUS_FILE");
    assertThat(lake.read("$url/t/old.csv")).isEqualTo("7\n");
  }

  @ParameterizedTest
  @CsvSource({"2,old.csv", "1,../other.csv", "1,a/../../other.csv", "1,''", "1,/old.csv"})
  void aNoteOfALaterFormatOrWithANameOutsideTheTableIsRefused(int format, String removed)
      throws IOException {
    Lake lake = cutOff(Lake.on(Storage.LOCAL));
    commit(lake, format, removed);
    lake.refused("INSERT INTO $s.t VALUES (3)").contains("damaged, or from a later Lakegate");
  }
}
