package dev.lakegate.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;

/** The batches that were sent to one table. A batch whose write failed may be there or not. */
final class Ledger {
  static final long ROWS_IN_BATCH = 10;

  private final Set<Long> acknowledged = new HashSet<>();
  private long sent;

  void append(Lake lake, String table) {
    long batch = sent++;
    lake.run(
        "INSERT INTO %s SELECT %d, id FROM range(0, %d, 1, 2)"
            .formatted(table, batch, ROWS_IN_BATCH));
    acknowledged.add(batch);
  }

  /** Asserts that no batch is lost, partial, repeated or invented. Once seen, one must stay. */
  void check(Lake lake, String table) {
    List<Row> batches =
        lake.collect("SELECT batch, count(*), count(DISTINCT n) FROM " + table + " GROUP BY batch");
    assertThat(batches)
        .as(table)
        .allMatch(
            row ->
                row.getLong(0) < sent
                    && row.getLong(1) == ROWS_IN_BATCH
                    && row.getLong(2) == ROWS_IN_BATCH);
    Set<Long> present = batches.stream().map(row -> row.getLong(0)).collect(Collectors.toSet());
    assertThat(acknowledged.stream().filter(batch -> !present.contains(batch)))
        .as("lost from " + table)
        .isEmpty();
    acknowledged.addAll(present);
  }
}
