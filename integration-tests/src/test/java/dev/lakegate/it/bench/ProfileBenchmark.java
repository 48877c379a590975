package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;

/** PROFILE TABLE on MinIO, beside Spark's summary and then a distinct count of every column. */
class ProfileBenchmark extends Bench {
  private static final String BASELINE = "summary() and approx_count_distinct";
  private static final String COLUMNS =
      """
      id, xxhash64(id) % 1000 AS customer, rand(1) * 100 AS score, CAST(rand(2) * 500 AS DECIMAL(9, 2)) AS price,
      concat('city', id % 300) AS city, md5(string(id)) AS code, date_add(DATE'2026-01-01', int(id % 365)) AS day,
      timestamp_seconds(1800000000 + id) AS seen
      """;

  @Test
  void eightColumns() {
    Lake lake = Lake.on(Storage.S3);
    List<Integer> sizes = ladder(5_000_000, 4);
    for (int rows : sizes) {
      String table = lake.expand("$s.t" + rows);
      lake.run(
          "CREATE TABLE %s AS SELECT %s FROM range(0, %d, 1, 4)".formatted(table, COLUMNS, rows));
      boolean smallest = rows == sizes.get(0);
      compare(lake, "PROFILE TABLE", table, rows, smallest ? 6 : 0, smallest ? 3 : 1);
    }
  }

  @Test
  void skewedTable() {
    List<Input> inputs = Input.skewed();
    Lake lake = Lake.on(Storage.S3);
    for (Input input : inputs) {
      int warmUps = input.equals(inputs.get(0)) ? 1 : 0;
      compare(lake, "PROFILE TABLE, skewed table", input.name(), input.rows(), warmUps, 1);
    }
  }

  @Test
  void wholeSchema() {
    int rows = 5_000;
    for (int tables : ladder(20, 2)) {
      Lake lake = Lake.on(Storage.S3);
      List<String> names =
          IntStream.range(0, tables).mapToObj(table -> lake.expand("$s.t" + table)).toList();
      names.forEach(
          name ->
              lake.run(
                  "CREATE TABLE %s AS SELECT %s FROM range(%d)".formatted(name, COLUMNS, rows)));
      double ours =
          timed(1, 3, run -> assertThat(lake.collect("PROFILE SCHEMA $s")).hasSize(8 * tables));
      double spark =
          timed(1, 1, run -> names.forEach(name -> summarize(lake.spark().table(name), rows)));
      report("PROFILE SCHEMA", counted(tables, "tables"), ours, BASELINE, spark);
    }
  }

  private static void compare(
      Lake lake, String feature, String table, long rows, int warmUps, int runs) {
    int columns = lake.spark().table(table).columns().length;
    double ours =
        timed(
            warmUps,
            runs,
            run ->
                assertThat(lake.collect("PROFILE TABLE " + table))
                    .hasSize(columns)
                    .allMatch(column -> column.<Long>getAs("row_count") == rows));
    double spark = timed(warmUps, runs, run -> summarize(lake.spark().table(table), rows));
    report(feature, counted(rows, "rows"), ours, BASELINE, spark);
  }

  private static void summarize(Dataset<Row> data, long rows) {
    Row counts = data.summary().collectAsList().get(0);
    assertThat(counts.<String>getAs("id")).isEqualTo(Long.toString(rows));
    data.select(
            Stream.of(data.columns()).map(functions::approx_count_distinct).toArray(Column[]::new))
        .collectAsList();
  }
}
