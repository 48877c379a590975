package dev.lakegate.it.move;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class PartialMoveTest extends MoveTest {
  @Test
  void aMoveThatCannotCopyOneTableFailsAndCutsNoneOver() {
    MovingLake lake = MovingLake.between(sandbox(), Storage.LOCAL, Storage.S3);
    lake.run(
        """
        CREATE TABLE $s.fine LOCATION '$url/fine' AS SELECT 1 AS id;
        CREATE TABLE $s.stuck LOCATION '$url/stuck' AS SELECT 2 AS id;
        CREATE TABLE $s.gone (id INT);
        """);
    Fault refusal =
        Fault.status(403)
            .when(
                request ->
                    request.method().equals("PUT")
                        && request.path().matches(".*/stuck/.*parquet.*"));

    try (Traffic.Injection injected = sandbox().traffic(Service.S3).inject(refusal)) {
      lake.refused("$move")
          .contains("MOVE_INCOMPLETE", "Nothing has been cut over", lake.expand("table $s.stuck"));
      assertThat(injected.hits()).isPositive();
    }

    assertThat(lake.old().location("$s.fine")).contains("oldlake");
    assertThat(lake.row("$move SYNC").<String>getAs("warning")).isNull();
    lake.run("DROP TABLE $s.gone");
    Row moved = lake.row("$move");
    assertThat(moved.<String>getAs("state")).isEqualTo("MOVED");
    assertThat(moved.<String>getAs("warning")).endsWith(lake.expand("copied: table $s.gone."));
    assertThat(lake.rows("SELECT * FROM $s.fine UNION ALL SELECT * FROM $s.stuck"))
        .containsExactly("1", "2");
  }
}
