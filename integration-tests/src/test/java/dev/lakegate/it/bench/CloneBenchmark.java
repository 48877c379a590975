package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** From one bucket or account to another, into a new managed table. */
class CloneBenchmark extends Bench {
  @Test
  void s3SmallFiles() throws IOException {
    compare("MinIO, small files", Storage.S3, Input.smallFiles(3), 3, Rclone.DEFAULT, Rclone.TUNED);
  }

  @Test
  void s3LargeFiles() throws IOException {
    compare("MinIO, large files", Storage.S3, Input.largeFiles(), 3, Rclone.DEFAULT, Rclone.TUNED);
  }

  @Test
  void s3SkewedTable() throws IOException {
    compare("MinIO, skewed table", Storage.S3, Input.skewed(), 3, Rclone.DEFAULT, Rclone.TUNED);
  }

  /** Azurite is slow, so each of its cases has only the rclone that is faster at it. */
  @Test
  void azureSmallFiles() throws IOException {
    compare("Azurite, small files", Storage.AZURE, Input.smallFiles(3), 3, Rclone.TUNED);
  }

  @Test
  void azureLargeFiles() throws IOException {
    compare("Azurite, large files", Storage.AZURE, Input.largeFiles(), 1, Rclone.DEFAULT);
  }

  @ParameterizedTest
  @EnumSource(names = {"S3", "AZURE"})
  void againAfterAnInsert(Storage storage) {
    for (Input shared : Input.smallFiles(2)) {
      Input input = shared.copy(storage);
      Lake to = Lake.on(storage, "newlake");
      String mirror = to.expand("$url/mirror");
      int added = (int) Math.max(1, input.files() / 100);
      deepClone(to, "copy", input, input.files());
      Rclone.TUNED.copy(input.url(), mirror);
      List<Double> theirs = new ArrayList<>();
      double ours =
          medianOf(
              1,
              3,
              run -> {
                to.run("INSERT INTO " + input.name() + " " + rows(added, 68));
                theirs.add(Rclone.AGAIN.copy(input.url(), mirror));
                return delayed(() -> deepClone(to, "copy", input, added));
              });
      report(
          "DEEP CLONE after 1% more, " + (storage == Storage.S3 ? "MinIO" : "Azurite"),
          input.label(),
          ours,
          Rclone.AGAIN.label,
          medianOf(1, 3, theirs::get));
    }
  }

  @Test
  void shallowClones() throws IOException {
    List<Input> inputs = Input.smallFiles(2);
    Lake to = Lake.on(Storage.S3, "newlake");
    Map<Input, Double> ours = new HashMap<>();
    for (Input input : inputs) {
      String prefix = to.expand("$s.t" + input.files() + "_");
      ours.put(input, shallowClone(to.spark(), input, input.name(), run -> prefix + run));
    }
    try (SparkSession stock = stockDelta(Storage.S3)) {
      for (Input input : inputs) {
        String prefix = to.expand("$url/t" + input.files() + "_");
        double theirs =
            shallowClone(stock, input, stockTable(input.url()), run -> stockTable(prefix + run));
        report("SHALLOW CLONE", input.label(), ours.get(input), "stock Delta", theirs);
      }
    }
  }

  private static double shallowClone(
      SparkSession spark, Input input, String source, IntFunction<String> target) {
    return medianOf(
        2, 3, run -> create(spark, target.apply(run), "SHALLOW CLONE " + source, input));
  }

  private static void compare(
      String kind, Storage storage, List<Input> shared, int runs, Rclone... copiers)
      throws IOException {
    String feature = "DEEP CLONE, " + kind;
    List<Input> inputs =
        shared.stream().map(input -> storage == Storage.S3 ? input : input.copy(storage)).toList();
    Lake to = Lake.on(storage, "newlake");
    Map<Input, Double> ours = new HashMap<>();
    for (Input input : inputs) {
      String name = "t" + input.rows() + "_";
      String folder = to.expand("$url/" + name);
      double time =
          timed(
              ours.isEmpty() ? runs : 0,
              runs,
              run -> deepClone(to, name + run, input, input.files()));
      ours.put(input, time);
      for (Rclone rclone : copiers) {
        double theirs =
            medianOf(
                0,
                rclone == Rclone.TUNED ? runs : 1,
                run -> rclone.copy(input.url(), folder + rclone + run));
        report(feature, input.label(), time, rclone.label, theirs);
      }
    }
    try (SparkSession stock = stockDelta(storage)) {
      for (Input input : inputs) {
        // Lakegate has read the source's log before its runs too.
        assertThat(stock.table(stockTable(input.url())).count()).isEqualTo(input.rows());
        String folder = to.expand("$url/ctas" + input.rows() + "_");
        String query =
            "USING delta " + input.partitioning() + " AS SELECT * FROM " + stockTable(input.url());
        double theirs =
            medianOf(
                input.equals(inputs.get(0)) ? 1 : 0,
                1,
                run -> create(stock, stockTable(folder + run), query, input));
        report(feature, input.label(), ours.get(input), "CTAS", theirs);
      }
    }
  }

  private static void deepClone(Lake to, String table, Input input, long newFiles) {
    Row result = to.row("CREATE TABLE $s." + table + " DEEP CLONE " + input.name());
    assertThat(result.<Long>getAs("num_copied_files")).isEqualTo(newFiles);
  }

  private static double create(SparkSession spark, String table, String definition, Input input) {
    double seconds = delayed(() -> spark.sql("CREATE TABLE " + table + " " + definition));
    assertThat(spark.table(table).count()).isEqualTo(input.rows());
    return seconds;
  }
}
