package dev.lakegate.it.move;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RacingWritersTest extends MoveTest {
  @Test
  void everyAcknowledgedCommitIsInTheMovedTable() throws InterruptedException {
    MovingLake lake = MovingLake.between(sandbox(), Storage.S3, Storage.S3);
    lake.run(
        "CREATE TABLE $s.managed (id INT);\nCREATE TABLE $s.external (id INT) LOCATION '$url/external'");
    AtomicBoolean moved = new AtomicBoolean();
    CountDownLatch writing = new CountDownLatch(2);
    ExecutorService threads = Executors.newCachedThreadPool();
    Map<String, CompletableFuture<List<String>>> acknowledged = new HashMap<>();
    for (String table : List.of("$s.managed", "$s.external")) {
      Lake writer = lake.old().as(Sandbox.ADMIN);
      acknowledged.put(
          table,
          CompletableFuture.supplyAsync(() -> insertUntil(moved, writer, table, writing), threads));
    }
    try {
      writing.await();
      assertThat(lake.move("")).isEqualTo("MOVED");
    } finally {
      moved.set(true);
      threads.shutdown();
    }
    acknowledged.forEach(
        (table, ids) -> {
          List<String> expected = ids.join();
          assertThat(lake.rows("SELECT * FROM " + table))
              .containsExactlyInAnyOrderElementsOf(expected);
        });
    lake.assertAllOn("newlake");
    lake.refused("$move ROLLBACK")
        .contains("MOVE_WOULD_LOSE_WRITES", lake.expand("$s.managed"), lake.expand("$s.external"));
    assertThat(lake.move("FINALIZE")).isEqualTo("FINALIZED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LOCATION '$url/t'"})
  void aWriteIsAcknowledgedThoughTheTableMovesRightAfterItsCommit(String location) {
    moveRightAfterTheCommit(location, writer -> writer.run("INSERT INTO $s.t VALUES (2)"));
  }

  @Test
  void aWriteWhoseReplyIsLostInTheCutoverIsNotSaidToHaveFailed() {
    Fault lost =
        Fault.lostReply()
            .times(1)
            .when(
                request -> request.method().equals("POST") && request.path().endsWith("/tables/t"));
    moveRightAfterTheCommit(
        "",
        writer -> {
          sandbox().traffic(Service.CATALOG).inject(lost);
          writer.refused("INSERT INTO $s.t VALUES (2)").contains("may have landed");
        });
  }

  private static void moveRightAfterTheCommit(String location, Consumer<Lake> insert) {
    MovingLake lake = MovingLake.between(sandbox(), Storage.S3, Storage.LOCAL);
    lake.run("CREATE TABLE $s.t " + location + " AS SELECT 1 AS id");
    // Not the mover, so this writer loses its grants on the old side.
    lake.run(
        "GRANT USE CATALOG, USE SCHEMA, SELECT, MODIFY ON CATALOG $c TO `engineer@example.com`");
    Lake writer = lake.old().as("engineer@example.com");
    AtomicBoolean committed = new AtomicBoolean();
    Consumer<Traffic.Request> cutOver =
        request -> {
          String call = request.method() + " " + request.path();
          if (call.matches("POST .*/tables/t|PUT .*/_delta_log/0+1\\.json.*")
              && committed.compareAndSet(false, true)) {
            lake.move("");
          }
        };
    sandbox().traffic(Service.CATALOG).beforeReply(cutOver);
    sandbox().traffic(Service.S3).beforeReply(cutOver);
    insert.accept(writer);
    lake.assertAllOn("newlake");
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1", "2");
  }

  /** The long lease keeps heartbeats out of the journal, so that each entry is a step. */
  private static void afterEachJournalStep(MovingLake lake, Runnable work) {
    lake.old().spark().conf().set("spark.lakegate.move.leaseSeconds", "9999");
    sandbox()
        .traffic(Service.S3)
        .beforeReply(
            request -> {
              if (isJournalStep(request)) {
                work.run();
              }
            });
  }

  private static List<String> insertUntil(
      AtomicBoolean moved, Lake writer, String table, CountDownLatch writing) {
    List<String> acknowledged = new ArrayList<>();
    for (int id = 0; ; id++) {
      boolean last = moved.get();
      String insert = "INSERT INTO " + table + " VALUES (" + id + ")";
      Throwable failure = catchThrowable(() -> writer.run(insert));
      if (failure == null) {
        acknowledged.add(Integer.toString(id));
      }
      if (id == 0) {
        writing.countDown();
      }
      if (last) {
        assertThat(failure).as("a write after the move").isNull();
        return acknowledged;
      }
    }
  }

  @Test
  void aCommitJustBeforeThePauseIsCarriedAndANewTableMakesTheMovePlanAgain() {
    MovingLake lake = MovingLake.between(sandbox(), Storage.LOCAL, Storage.S3);
    lake.run(
        "CREATE TABLE $s.t AS SELECT 1 AS id;\nINSERT INTO $s.t VALUES (2);\nCREATE TABLE $s.gone (id INT)");
    lake.move("SYNC");
    lake.run("DROP TABLE $s.gone");
    Lake writer = lake.old().as(Sandbox.ADMIN);
    // Entries from here: WORKING, STAGED, CLOSING, REOPENED, STAGED, CLOSING.
    Map<Integer, String> raced =
        Map.of(
            3, "ALTER TABLE $s.t ADD COLUMN note STRING;\nCREATE VOLUME $s.late",
            6,
                "INSERT INTO $s.t VALUES (3, 'late');\nGRANT SELECT ON TABLE $s.t TO `analyst@example.com`");
    AtomicInteger entries = new AtomicInteger();
    afterEachJournalStep(
        lake,
        () -> Optional.ofNullable(raced.get(entries.incrementAndGet())).ifPresent(writer::run));
    assertThat(lake.move("")).isEqualTo("MOVED");
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1,null", "2,null", "3,late");
    assertThat(lake.rows("SHOW GRANTS ON TABLE $s.t").toString()).contains("analyst@example.com");
    assertThat(lake.places().keySet())
        .contains(lake.expand("$s.late"))
        .doesNotContain(lake.expand("$s.gone"));
    lake.assertAllOn("newlake");
  }

  @Test
  void aGrantMadeWhileAnExternalObjectIsCopiedMovesWithIt() {
    MovingLake lake = MovingLake.between(sandbox(), Storage.LOCAL, Storage.S3);
    lake.run(
        "CREATE CATALOG $c_ext;\nCREATE SCHEMA $c_ext.raw;\nCREATE EXTERNAL VOLUME $c_ext.raw.v LOCATION '$url/v'");
    lake.old().write("$url/v/a", "text");
    Lake owner = lake.old().as(Sandbox.ADMIN);
    sandbox()
        .traffic(Service.S3)
        .beforeReply(
            request -> {
              if (request.method().equals("PUT") && request.path().endsWith("/v/a")) {
                owner.run("GRANT READ VOLUME ON VOLUME $c_ext.raw.v TO `analyst@example.com`");
              }
            });
    lake.move("");
    assertThat(lake.rows("SHOW GRANTS ON VOLUME $c_ext.raw.v").toString())
        .contains("analyst@example.com");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LOCATION '$url/t'"})
  void aStreamThatPollsAllThroughThePauseMissesNoCommit(String location) throws Exception {
    MovingLake lake = MovingLake.between(sandbox(), Storage.LOCAL, Storage.S3);
    lake.run(
        "CREATE TABLE $s.t "
            + location
            + " TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableInCommitTimestamps = true) AS SELECT 1 AS id");
    List<Integer> seen = new CopyOnWriteArrayList<>();
    Callable<StreamingQuery> start =
        () ->
            lake.old()
                .spark()
                .readStream()
                .table(lake.expand("$s.t"))
                .writeStream()
                .option("checkpointLocation", lake.expand("$url/checkpoint"))
                .foreachBatch(
                    (VoidFunction2<Dataset<Row>, Long>)
                        (batch, id) ->
                            batch.collectAsList().forEach(row -> seen.add(row.getInt(0))))
                .start();
    StreamingQuery running = start.call();
    running.processAllAvailable();
    // It may read the commit that fences the old table, or fail once that table has lost its name.
    afterEachJournalStep(lake, () -> catchThrowable(running::processAllAvailable));
    lake.move("");
    running.stop();
    lake.run("INSERT INTO $s.t VALUES (2)");
    StreamingQuery resumed = start.call();
    resumed.processAllAvailable();
    resumed.stop();
    assertThat(seen).containsExactly(1, 2);
  }

  @Test
  void twoMoversExcludeEachOther() {
    MovingLake lake = MovingLake.between(sandbox(), Storage.S3, Storage.LOCAL);
    lake.run("CREATE VOLUME $s.v");
    lake.old().write("$vol/v/a", "text");
    lake.old().spark().conf().set("spark.lakegate.move.leaseSeconds", "5");
    Lake second = lake.old().as(Sandbox.ADMIN);
    AtomicReference<Throwable> refusal = new AtomicReference<>();
    // The first mover is held in mid-copy while the second tries.
    sandbox()
        .traffic(Service.S3)
        .beforeReply(
            request -> {
              if (request.method().equals("GET")
                  && request.path().endsWith("/a")
                  && refusal.get() == null) {
                refusal.set(catchThrowable(() -> second.run(lake.expand("$move"))));
              }
            });
    assertThat(lake.move("SYNC")).isEqualTo("SYNCED");
    assertThat(refusal.get()).hasMessageContaining("MOVE_IN_PROGRESS");
    lake.refused("MOVE STORAGE FROM '$url/managed' TO '$new/elsewhere'")
        .contains("Another move", "FINALIZE");
  }
}
