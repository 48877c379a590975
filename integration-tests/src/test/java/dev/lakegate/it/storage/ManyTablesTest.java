package dev.lakegate.it.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Footprint;
import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.it.Rest;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.util.functional.FunctionalIO;
import org.junit.jupiter.api.Test;

class ManyTablesTest extends LakeTest {
  private static final int TABLES = Integer.getInteger("lakegate.tables", 600);

  /** On a server of its own, because every later overlap check would read these tables. */
  @Test
  void threadsAndHeapStayBounded() {
    try (Sandbox own = Sandbox.builder().storage(Storage.S3).start()) {
      Lake lake = Lake.on(own, Storage.S3, "oldlake");
      Rest rest = new Rest(own);
      IntConsumer touch =
          n -> {
            rest.createTable(lake.name(), "s", "t" + n, lake.expand("$url/t" + n));
            FunctionalIO.uncheckIOExceptions(() -> lake.raw().fs().mkdirs(lake.path("$url/t" + n)));
            assertThat(
                    lake.sql("SELECT * FROM $s.t" + n).queryExecution().toRdd().getNumPartitions())
                .isZero();
          };
      IntStream.range(0, TABLES / 10).parallel().forEach(touch);
      Footprint early = Footprint.now();
      IntStream.range(TABLES / 10, TABLES).parallel().forEach(touch);
      Footprint late = Footprint.now();
      assertThat(late.threads()).isLessThan(early.threads() + 50);
      assertThat(late.heapMib()).isLessThan(early.heapMib() + 100);
    }
  }
}
