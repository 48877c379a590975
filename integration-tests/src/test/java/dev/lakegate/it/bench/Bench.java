package dev.lakegate.it.bench;

import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInfo;

/** What the benchmarks share: sizes, a delay on every request, a stopwatch, and stock Delta. */
abstract class Bench extends LakeTest {
  static final Duration LATENCY = Duration.ofMillis(20);
  private static final double SCALE =
      Double.parseDouble(System.getProperty("lakegate.bench.scale", "1"));

  static final Map<String, String> DELTA =
      Map.of(
          "spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension",
          "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");

  private static String benchmark = "";
  private static boolean warmingUp;

  @BeforeAll
  static void forgetEarlierRows(TestInfo test) throws IOException {
    benchmark = test.getTestClass().orElseThrow().getSimpleName();
    Results.clear(benchmark);
  }

  /** Rising sizes, each ten times the last, up to {@code top} times the scale. None is 0. */
  static List<Integer> ladder(int top, int rungs) {
    return IntStream.range(0, rungs)
        .mapToObj(rung -> (int) Math.max(1, Math.round(top * SCALE / Math.pow(10, rung))))
        .distinct()
        .sorted()
        .toList();
  }

  static void delayRequests(boolean delayed) {
    Stream.of(Service.values())
        .forEach(
            service -> sandbox().traffic(service).setLatency(delayed ? LATENCY : Duration.ZERO));
  }

  @AfterEach
  void endDelay() {
    delayRequests(false);
  }

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** The seconds that the work takes with every request delayed. A warm-up has no delay. */
  static double delayed(Runnable work) {
    delayRequests(!warmingUp);
    try {
      return seconds(work);
    } finally {
      delayRequests(false);
    }
  }

  /** The median of runs that are {@link #delayed} as a whole. */
  static double timed(int warmUps, int runs, IntConsumer work) {
    return medianOf(warmUps, runs, run -> delayed(() -> work.accept(run)));
  }

  /** The median of runs that time themselves, so as to leave out their set-up and checks. */
  static double medianOf(int warmUps, int runs, IntToDoubleFunction secondsOfRun) {
    warmUp(warmUps, secondsOfRun::applyAsDouble);
    int first = repeats(warmUps);
    double[] times =
        IntStream.range(first, first + Math.max(1, repeats(runs)))
            .mapToDouble(secondsOfRun)
            .sorted()
            .toArray();
    return times[times.length / 2];
  }

  static void warmUp(int runs, IntConsumer work) {
    warmingUp = true;
    try {
      IntStream.range(0, repeats(runs)).forEach(work);
    } finally {
      warmingUp = false;
    }
  }

  /** Below a tenth of the size, a run is only a trial, and repeats less too. */
  static int repeats(int wanted) {
    return (int) Math.round(wanted * Math.min(1, 10 * SCALE));
  }

  static String counted(long count, String things) {
    return String.format(Locale.ROOT, "%,d %s", count, things);
  }

  /** Rows of one feature and peer share a line of the plot, so report them smallest first. */
  static void report(String feature, String input, double ours, String peer, double theirs) {
    Results.add(benchmark, new Results.Row(feature, input, ours, peer, theirs));
  }

  /**
   * Replaces Lakegate's Spark by one with only Delta and the store's root key. It runs last, so the
   * JVM is at least as warm for it.
   */
  static SparkSession stockDelta(Storage storage) {
    Map<String, String> settings = new HashMap<>(DELTA);
    sandbox()
        .staticKeyConf(storage)
        .forEach((key, value) -> settings.put("spark.hadoop." + key, value));
    return freshSpark(settings);
  }

  /** Replaces the JVM's Spark by one with these settings, and forgets what the last one cached. */
  static SparkSession freshSpark(Map<String, String> settings) {
    if (SparkSession.getDefaultSession().isDefined()) {
      SparkSession.getDefaultSession().get().stop();
    }
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.databricks.delta.snapshotPartitions", "1");
    settings.forEach(builder::config);
    SparkSession stock = builder.getOrCreate();
    org.apache.spark.sql.delta.DeltaLog.clearCache();
    try {
      FileSystem.closeAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return stock;
  }

  /** A Delta table's path, as stock Hadoop spells it. */
  static String stockTable(String url) {
    return "delta.`" + url.replace("s3:", "s3a:").replace("abfss:", "abfs:") + "`";
  }

  /** Rows that do not compress, with ids in order, in files of the given size. */
  static String rows(int files, int kibEach) {
    return "SELECT id, id %% 1000 AS customer, concat(uuid(), uuid(), uuid()) AS text FROM range(0, %d, 1, %d)"
        .formatted(files * kibEach * 9L, files);
  }
}
