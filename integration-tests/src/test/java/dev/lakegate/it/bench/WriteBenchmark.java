package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

/** Writes to managed tables on MinIO, beside stock Delta's to paths. */
class WriteBenchmark extends Bench {
  private static final List<Integer> ROWS = ladder(100_000, 2);

  private record Times(double insert, double stream, double merge) {}

  @Test
  void insertStreamAndMerge() throws IOException {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE VOLUME $s.v");
    Map<Integer, Times> ours = new HashMap<>();
    for (int rows : ROWS) {
      String checkpoint = lake.expand("$vol/v/" + rows);
      ours.put(rows, measure(lake.spark(), rows, name -> lake.expand("$s." + name), checkpoint));
    }
    String url = lake.expand("$url/stock/").replace("s3:", "s3a:");
    try (SparkSession stock = stockDelta(Storage.S3)) {
      for (int rows : ROWS) {
        Times theirs = measure(stock, rows, name -> stockTable(url + name), url + rows);
        String input = counted(rows, "rows");
        report("INSERT", input, ours.get(rows).insert(), "stock Delta", theirs.insert());
        report("Streaming batch", input, ours.get(rows).stream(), "stock Delta", theirs.stream());
        report("MERGE", input, ours.get(rows).merge(), "stock Delta", theirs.merge());
      }
    }
  }

  private static Times measure(
      SparkSession spark, int rows, UnaryOperator<String> table, String checkpoint) {
    int warmUps = rows == ROWS.get(0) ? 2 : 0;
    String source = table.apply("source" + rows);
    String sink = table.apply("sink" + rows);
    for (String name : List.of(source, sink)) {
      spark.sql("CREATE TABLE " + name + " (id BIGINT, text STRING) USING delta");
    }
    List<Double> inserts = new ArrayList<>();
    double stream =
        medianOf(
            warmUps,
            3,
            run -> {
              String insert = "INSERT INTO %s SELECT id + %d, uuid() FROM range(0, %d, 1, 2)";
              inserts.add(delayed(() -> spark.sql(insert.formatted(source, run * rows, rows))));
              double seconds = delayed(() -> drain(spark, source, sink, checkpoint));
              assertThat(spark.table(sink).count()).isEqualTo((run + 1L) * rows);
              return seconds;
            });
    double merge = medianOf(warmUps, 3, run -> merge(spark, sink, rows, run));
    return new Times(medianOf(warmUps, 3, inserts::get), stream, merge);
  }

  /** Starts a stream from its checkpoint, for the one micro-batch that is new. */
  private static void drain(SparkSession spark, String source, String sink, String checkpoint) {
    try {
      DataStreamReader reader = spark.readStream().format("delta");
      // Delta's streams take a path bare, and not as the name of a table.
      boolean paths = source.contains("`");
      DataStreamWriter<Row> writer =
          (paths ? reader.load(source.split("`")[1]) : reader.table(source))
              .writeStream()
              .format("delta")
              .trigger(Trigger.AvailableNow())
              .option("checkpointLocation", checkpoint);
      (paths ? writer.start(sink.split("`")[1]) : writer.toTable(sink)).awaitTermination();
    } catch (StreamingQueryException | TimeoutException e) {
      throw new AssertionError(e);
    }
  }

  /** Half of the rows are there already, and half are new. */
  private static double merge(SparkSession spark, String table, int rows, int run) {
    String merge =
        """
        MERGE INTO %1$s t
        USING (SELECT if(id %% 2 = 0, id, -id - %3$d * %2$d) AS id, 'run %3$d' AS text FROM range(%2$d)) s
        ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
        """;
    double seconds = delayed(() -> spark.sql(merge.formatted(table, rows, run)));
    assertThat(spark.table(table).where("text = 'run " + run + "'").count()).isEqualTo(rows);
    return seconds;
  }
}
