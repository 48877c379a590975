package dev.lakegate.it.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** What a write may ask of the store, and what a failed one leaves there. */
class WriteRequestsTest extends LakeTest {
  @Test
  void aCommitWritesEachFileWithOneRequest() {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE TABLE $s.t LOCATION '$url/t' AS SELECT 1L AS id");

    assertThat(
            requestsTo(
                Service.S3, () -> lake.run("INSERT INTO $s.t SELECT id FROM range(0, 2, 1, 2)")))
        .filteredOn(request -> request.path().matches(".*(\\.parquet|1\\.crc).*"))
        .extracting(Traffic.Request::method)
        .containsExactly("PUT", "PUT", "PUT");
    try (Traffic.Injection lost =
        sandbox()
            .traffic(Service.S3)
            .inject(
                Fault.lostReply()
                    .when(
                        request ->
                            request.method().equals("PUT") && request.path().endsWith(".parquet"))
                    .times(1))) {
      lake.run("INSERT INTO $s.t VALUES (2)");
      assertThat(lost.hits()).isOne();
    }
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("0", "1", "1", "2");
  }

  @Test
  void aSmallLogIsReplayedInOneTask() throws TimeoutException {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.spark().conf().unset("spark.databricks.delta.snapshotPartitions");
    lake.run("CREATE TABLE $s.t AS SELECT 1 AS id");
    Queue<Integer> tasks = new ConcurrentLinkedQueue<>();
    SparkListener stages =
        new SparkListener() {
          @Override
          public void onStageSubmitted(SparkListenerStageSubmitted stage) {
            tasks.add(stage.stageInfo().numTasks());
          }
        };
    SparkContext spark = lake.spark().sparkContext();
    spark.listenerBus().waitUntilEmpty();
    spark.addSparkListener(stages);
    lake.run("INSERT INTO $s.t VALUES (2)");
    spark.listenerBus().waitUntilEmpty();
    spark.removeSparkListener(stages);

    assertThat(tasks).hasSizeGreaterThan(1).containsOnly(1);
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1", "2");
  }

  @Test
  void aFileThatIsReplacedAfterItWasOpenedIsNotReadInPart() throws IOException {
    Lake lake = Lake.on(Storage.S3);
    lake.write("$url/a.csv", "a".repeat(200_000));
    try (InputStream in = lake.fs("$url").open(lake.path("$url/a.csv"))) {
      lake.write("$url/a.csv", "b".repeat(300_000));
      Lake.failure(in::readAllBytes).contains("RemoteFileChangedException");
    }
    assertThat(lake.read("$url/a.csv")).hasSize(300_000);
    lake.write("$url/a.csv", "");
    assertThat(lake.read("$url/a.csv")).isEmpty();
  }

  @Test
  void plainFilesAppearTogetherOrNotAtAll() throws IOException {
    Lake lake = Lake.on(Storage.S3);
    String folder = lake.expand("$url/out");
    String asHadoopSpellsIt = folder.replace("s3:", "s3a:");
    Dataset<Row> rows = lake.sql("SELECT id, id % 2 AS p FROM range(0, 4, 1, 2)");
    sandbox()
        .traffic(Service.S3)
        .inject(
            Fault.status(403)
                .when(
                    request ->
                        request.method().equals("PUT")
                            && request.path().matches(".*/out/p(=|%3D)1/.*")));
    Lake.failure(() -> rows.write().partitionBy("p").csv(asHadoopSpellsIt)).contains("403");
    sandbox().traffic(Service.S3).clearFaults();
    assertThat(lake.raw().files(folder)).isEmpty();

    assertThat(
            requestsTo(
                Service.S3,
                () -> rows.write().mode("append").partitionBy("p").csv(asHadoopSpellsIt)))
        .filteredOn(request -> request.path().contains(".csv"))
        .hasSize(4 * 3);
    assertThat(lake.raw().files(folder))
        .hasSize(5)
        .anyMatch(file -> file.getName().equals("_SUCCESS"));
    assertThat(lake.rows("SELECT * FROM csv.`$url/out`"))
        .containsExactly("0,0", "1,1", "2,0", "3,1");

    // This one goes through Hadoop's committer.
    rows.where("id = 1")
        .write()
        .mode("overwrite")
        .option("partitionOverwriteMode", "dynamic")
        .partitionBy("p")
        .csv(asHadoopSpellsIt);
    assertThat(lake.rows("SELECT * FROM csv.`$url/out`")).containsExactly("0,0", "1,1", "2,0");
  }
}
