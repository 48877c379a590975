package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** The DataFrame API on table names and /Volumes, beside stock Delta and S3A on URLs. */
class DataFrameBenchmark extends Bench {
  private static final int KIB_IN_FILE = 256;

  private static final int MOST_FILES_TO_REPEAT = 10;

  private record Case(String work, String input) {}

  /** How one side writes and reads a kind of table, given a name that is new for each run. */
  private record Tables(
      BiConsumer<Dataset<Row>, String> write, Function<String, Dataset<Row>> read) {}

  @Test
  void writesAndReads() throws IOException {
    Lake lake = Lake.on(Storage.S3);
    lake.run(
        """
        CREATE VOLUME $s.v;
        CREATE TABLE $s.plain (id BIGINT, customer BIGINT, text STRING) USING parquet LOCATION '$url/plain';
        """);
    String plain = lake.expand("$s.plain");

    String table = lake.expand("$s.t");
    Map<Case, Double> ours =
        measure(
            lake.spark(),
            lake.expand("$vol/v/"),
            new Tables(
                (rows, name) ->
                    rows.write().format("delta").mode("append").saveAsTable(table + name),
                name -> lake.spark().table(table + name)),
            new Tables(
                (rows, name) -> rows.write().mode("overwrite").insertInto(plain),
                name -> lake.spark().table(plain)));
    String url = lake.expand("$url/stock/").replace("s3:", "s3a:");
    try (SparkSession stock = stockDelta(Storage.S3)) {
      measure(
              stock,
              url,
              new Tables(
                  (rows, name) ->
                      rows.write().format("delta").mode("append").save(url + "t" + name),
                  name -> stock.read().format("delta").load(url + "t" + name)),
              new Tables(
                  (rows, name) -> rows.write().mode("overwrite").parquet(url + "plain"),
                  name -> stock.read().parquet(url + "plain")))
          .forEach(
              (what, theirs) ->
                  report(what.work(), what.input(), ours.get(what), "stock Delta", theirs));
    }
  }

  private static Map<Case, Double> measure(
      SparkSession spark, String folder, Tables delta, Tables plain) {
    Map<Case, Double> times = new LinkedHashMap<>();
    List<Integer> sizes = ladder(100, 3);
    for (int files : sizes) {
      int warmUps = files == sizes.get(0) ? 10 : 0;
      int runs = files > MOST_FILES_TO_REPEAT ? 1 : 3;
      Dataset<Row> rows = spark.sql(rows(files, KIB_IN_FILE));
      BiConsumer<String, Consumer<String>> time =
          (what, work) ->
              times.put(
                  new Case("DataFrame: " + what, files + " × " + KIB_IN_FILE + " KiB"),
                  timed(warmUps, runs, run -> work.accept(files + "_" + run)));
      time.accept("write a new table", name -> delta.write().accept(rows, name));
      time.accept("read a table", name -> scan(delta.read().apply(name)));
      time.accept("write Parquet", name -> rows.write().parquet(folder + name));
      time.accept("read Parquet", name -> scan(spark.read().parquet(folder + name)));
      time.accept("overwrite a Parquet table", name -> plain.write().accept(rows, name));
      time.accept("read a Parquet table", name -> scan(plain.read().apply(name)));
    }
    return times;
  }

  private static void scan(Dataset<Row> rows) {
    assertThat(rows.selectExpr("sum(length(text))").first().getLong(0)).isPositive();
  }
}
