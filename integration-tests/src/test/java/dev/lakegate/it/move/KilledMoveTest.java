package dev.lakegate.it.move;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A killed process is one none of whose requests arrive any more. */
class KilledMoveTest extends MoveTest {
  private static final Predicate<Traffic.Request> JOURNAL_STEP = MoveTest::isJournalStep;

  private MovingLake lake;
  private List<String> objects;

  @BeforeEach
  void fillLake() {
    lake = MovingLake.between(sandbox(), Storage.LOCAL, Storage.S3);
    lake.run(
        """
        CREATE TABLE $s.managed AS SELECT 1 AS id;
        CREATE VOLUME $s.files;
        CREATE CATALOG $c_ext;
        CREATE SCHEMA $c_ext.raw;
        CREATE TABLE $c_ext.raw.external LOCATION '$url/external' AS SELECT 2 AS id;
        GRANT SELECT ON TABLE $s.managed TO `analyst@example.com`;
        GRANT SELECT, MODIFY ON TABLE $c_ext.raw.external TO `analyst@example.com`;
        """);
    lake.old().write("$vol/files/a", "text");
    objects = lake.objects();
  }

  @Test
  void afterAnyStepItCanBeCompletedOrRolledBack() throws IOException {
    int steps = 0;
    while (killed("", JOURNAL_STEP, ++steps, true)) {
      assertRolledBack();
      killed("", JOURNAL_STEP, steps, true);
      assertThat(lake.move("")).isEqualTo("MOVED");
      lake.assertAllOn("newlake");
      assertThat(lake.objects()).containsAll(objects);
      // The rollback that clears the way for the next round is killed too, each time a step later.
      killed("ROLLBACK", JOURNAL_STEP, steps % 4 + 2, steps <= 4);
      assertRolledBack();
    }
    assertThat(steps).isGreaterThan(8);
    assertWritable();
  }

  @Test
  void inThePauseItCanBeCompletedOrRolledBack() throws IOException {
    // All that a step announces is done, but the next step is not recorded: OPENING, then OPENED.
    for (int step : List.of(4, 5, 7, 8)) {
      assertThat(killed("", JOURNAL_STEP, step, false)).isTrue();
      if (step % 2 == 0) {
        assertThat(lake.move("")).isEqualTo("MOVED");
        lake.assertAllOn("newlake");
      }
      assertRolledBack();
    }
    // OPENING is stored though its reply is lost, and the catalog stays in reach.
    AtomicInteger steps = new AtomicInteger();
    Traffic store = sandbox().traffic(Service.S3);
    store.inject(Fault.status(400).when(request -> steps.get() >= 4));
    store.inject(Fault.lostReply().when(JOURNAL_STEP.and(request -> steps.incrementAndGet() == 4)));
    lake.refused("$move").contains("MOVE_INCOMPLETE");
    store.clearFaults();
    endLease();
    assertThat(lake.move("")).isEqualTo("MOVED");
    assertThat(lake.objects()).containsAll(objects);
    assertRolledBack();
    // The external table has been dropped, and its definition and grants are in the journal alone.
    assertThat(
            killed(
                "",
                request ->
                    request.method().equals("DELETE") && request.path().endsWith("raw.external"),
                1,
                true))
        .isTrue();
    assertThat(lake.move("")).isEqualTo("MOVED");
    assertThat(killed("FINALIZE", JOURNAL_STEP, 2, true)).isTrue();
    lake.refused("$move ROLLBACK").contains("MOVE_BLOCKED");
    assertThat(lake.move("FINALIZE")).isEqualTo("FINALIZED");
    assertThat(lake.objects()).isEqualTo(objects);
    assertWritable();
  }

  @Test
  void whatIsGrantedOrRevokedOnTheNewSideAfterAKillStaysSo() throws IOException {
    // The catalog's OPENED, then the external table's.
    for (int step : List.of(5, 8)) {
      for (String form : step == 5 ? List.of("ROLLBACK") : List.of("ROLLBACK", "")) {
        assertThat(killed("", JOURNAL_STEP, step, false)).isTrue();
        assertChangedGrantsOutlast(form);
        assertRolledBack();
      }
    }
    // The catalog's OPENED has arrived, and its old side still has the grants.
    assertThat(killed("", JOURNAL_STEP, 5, true)).isTrue();
    lake.move("");
    assertThat(lake.rows("SHOW GRANTS ON TABLE " + lake.parked() + ".s.managed").toString())
        .doesNotContain("analyst@example.com");
    // RETURNING has arrived, and the new side is still in use.
    assertThat(killed("ROLLBACK", JOURNAL_STEP, 2, true)).isTrue();
    assertChangedGrantsOutlast("ROLLBACK");
    assertRolledBack();

    assertThat(killed("", JOURNAL_STEP, 8, false)).isTrue();
    lake.run("REVOKE SELECT, MODIFY ON TABLE $c_ext.raw.external FROM `analyst@example.com`");
    String warning = lake.row("$move").getAs("warning");
    assertThat(lake.rows("SHOW GRANTS ON TABLE $c_ext.raw.external").toString())
        .doesNotContain("analyst@example.com");
    lake.run(warning.substring(warning.indexOf("GRANT ")));
    assertRolledBack();
  }

  /** Changes some grants, runs a form of the move, and changes them back. */
  private void assertChangedGrantsOutlast(String form) {
    List<String> tables = List.of("$s.managed", "$c_ext.raw.external");
    tables.forEach(
        table -> lake.run("GRANT MODIFY ON TABLE " + table + " TO `engineer@example.com`"));
    lake.run("REVOKE MODIFY ON TABLE $c_ext.raw.external FROM `analyst@example.com`");
    lake.move(form);
    for (String table : tables) {
      assertThat(lake.rows("SHOW GRANTS ON TABLE " + table).toString())
          .contains("engineer@example.com,MODIFY", "analyst@example.com,SELECT")
          .doesNotContain("analyst@example.com,MODIFY");
      lake.run("REVOKE MODIFY ON TABLE " + table + " FROM `engineer@example.com`");
    }
    lake.run("GRANT MODIFY ON TABLE $c_ext.raw.external TO `analyst@example.com`");
  }

  private void assertRolledBack() {
    assertThat(lake.move("ROLLBACK")).isEqualTo("ROLLED_BACK");
    assertThat(lake.objects()).isEqualTo(objects);
    lake.assertAllOn("oldlake");
    assertThat(lake.old().read("$vol/files/a")).isEqualTo("text");
  }

  private void assertWritable() {
    lake.run("INSERT INTO $s.managed VALUES (3);\nINSERT INTO $c_ext.raw.external VALUES (4)");
    assertThat(lake.rows("SELECT * FROM $s.managed UNION ALL SELECT * FROM $c_ext.raw.external"))
        .containsExactly("1", "2", "3", "4");
    assertThat(lake.old().read("$vol/files/a")).isEqualTo("text");
  }

  /**
   * Runs a form of the move until its n-th such request, which {@code arrives} or not. False if it
   * ended first.
   */
  private boolean killed(String form, Predicate<Traffic.Request> event, int n, boolean arrives)
      throws IOException {
    AtomicInteger seen = new AtomicInteger();
    Fault death =
        Fault.status(400)
            .when(
                request ->
                    seen.get() >= n
                        || (event.test(request) && seen.incrementAndGet() == n && !arrives));
    List<Traffic.Injection> faults =
        Stream.of(Service.S3, Service.CATALOG)
            .map(service -> sandbox().traffic(service).inject(death))
            .toList();
    Throwable failure = catchThrowable(() -> lake.move(form));
    faults.forEach(Traffic.Injection::close);
    if (seen.get() < n) {
      assertThat(failure).isNull();
    }
    endLease();
    return failure != null;
  }

  /** Stands in for the wait until the dead mover's hold lapses. */
  private void endLease() throws IOException {
    Path last =
        lake.target().raw().files(lake.expand("$new/_lakegate_moves")).stream()
            .filter(file -> file.getParent().getName().equals("steps"))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    String url = last.toString();
    lake.old()
        .write(
            url,
            lake.old().read(url).replaceFirst("\"lease_seconds\":\\d+", "\"lease_seconds\":0"));
  }
}
