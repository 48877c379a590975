package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Warm queries on MinIO, beside stock Delta on the external tables' files. */
class QueryBenchmark extends Bench {
  private static final int CUSTOMERS = 1000;
  private static final int TEXT_LENGTH = 108;

  /** The text takes the orders, the customers and a key, which is another in each run. */
  private record Query(String name, int warmUps, int runs, String text) {
    double time(SparkSession spark, Input input, String orders, String customers, boolean cold) {
      return timed(
          cold ? warmUps : runs / 4,
          runs,
          run -> {
            long key = run * 4999L % input.rows();
            assertThat(spark.sql(text.formatted(orders, customers, key)).collectAsList())
                .extracting(row -> row.getLong(0))
                .containsExactly(text.contains("WHERE") ? key : TEXT_LENGTH * input.rows());
          });
    }
  }

  private static final List<Query> QUERIES =
      List.of(
          new Query("Point query", 40, 7, "SELECT * FROM %1$s WHERE id = %3$d"),
          new Query(
              "Join",
              20,
              7,
              "SELECT o.id, c.name FROM %s o JOIN %s c ON o.customer = c.id WHERE o.id = %d"),
          new Query("Scan", 3, 1, "SELECT sum(length(text)) FROM %s"));

  @Test
  void warmQueries() throws IOException {
    List<Input> inputs = new ArrayList<>(Input.smallFiles(3));
    List<Input> skewed = Input.skewed();
    inputs.addAll(skewed);
    Lake lake = Lake.on(Storage.S3);
    lake.run(
        """
        CREATE TABLE $s.external LOCATION '$url/customers' AS SELECT id, uuid() AS name FROM range(0, %d, 1, 2);
        CREATE TABLE $s.managed DEEP CLONE $s.external;
        """
            .formatted(CUSTOMERS));
    List<Consumer<SparkSession>> baselines = new ArrayList<>();
    for (Input input : inputs) {
      boolean cold = input.equals(inputs.get(0));
      String copy = lake.expand("$s.orders" + inputs.indexOf(input));
      lake.run("CREATE TABLE " + copy + " DEEP CLONE " + input.name());
      for (Query query : QUERIES) {
        String feature = query.name() + (skewed.contains(input) ? ", skewed" : ",");
        double external =
            query.time(lake.spark(), input, input.name(), lake.expand("$s.external"), cold);
        double managed = query.time(lake.spark(), input, copy, lake.expand("$s.managed"), cold);
        baselines.add(
            stock -> {
              String customers = stockTable(lake.expand("$url/customers"));
              double theirs = query.time(stock, input, stockTable(input.url()), customers, cold);
              report(feature + " external table", input.label(), external, "stock Delta", theirs);
              report(feature + " managed table", input.label(), managed, "stock Delta", theirs);
            });
      }
    }
    try (SparkSession stock = stockDelta(Storage.S3)) {
      baselines.forEach(baseline -> baseline.accept(stock));
    }
  }
}
