package dev.lakegate.console;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What a statement returned. The cells are JSON values, which keep numbers and nesting apart. */
record Result(List<String> columns, List<List<JsonNode>> rows, Duration elapsed) {
  static Result of(SparkSession spark, String sql) {
    long start = System.nanoTime();
    SparkSession.setActiveSession(spark);
    Dataset<Row> answer = spark.sql(sql);
    List<Row> rows = answer.collectAsList();
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
    Cells cells = Cells.inZoneOf(spark);
    return new Result(List.of(answer.columns()), rows.stream().map(cells::of).toList(), elapsed);
  }
}
