package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Tuple2;

/**
 * Plain Spark SQL that names nothing governed, with the plugin and without. A JVM holds one Spark,
 * so the sides are sessions of a plain one, and Lakegate's has every setting that the plugin makes.
 * They take turns at each statement, so that the machine's mood reaches all alike.
 */
class OverheadBenchmark extends Bench {
  private static final String EXTENSIONS = "spark.sql.extensions";
  private static final List<String> QUERIES =
      List.of(
          "SELECT a, sum(b) FROM t WHERE c > 1 AND d LIKE 'x%' GROUP BY a HAVING count(*) > 2 ORDER BY 2 DESC LIMIT 10",
          "WITH r AS (SELECT *, rank() OVER (PARTITION BY a ORDER BY b) AS n FROM t) SELECT * FROM r JOIN u USING (a) WHERE n = 1",
          "INSERT INTO t SELECT id, CASE WHEN id % 2 = 0 THEN 'even' ELSE 'odd' END FROM range(10)",
          "MERGE INTO t USING u ON t.a = u.a WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
  private static final List<String> DEFINITIONS =
      List.of(
          "CREATE TABLE t (a INT, b STRING COMMENT 'b') USING parquet PARTITIONED BY (a)",
          "ALTER TABLE t ADD COLUMN c DATE",
          "SHOW TABLES IN s",
          "DESCRIBE TABLE t",
          "DROP TABLE IF EXISTS t");

  private record Work(String name, String input, int rounds, Consumer<SparkSession> action) {}

  /** Hadoop's settings are the application's, so a side holds them only during its turn. */
  private record Side(SparkSession spark, Map<String, String> hadoop) {
    double time(Consumer<SparkSession> action) {
      Configuration shared = spark.sparkContext().hadoopConfiguration();
      Map<String, String> before = new HashMap<>();
      hadoop
          .keySet()
          .forEach(
              key ->
                  Optional.ofNullable(shared.getRaw(key))
                      .ifPresent(value -> before.put(key, value)));
      hadoop.forEach(shared::set);
      SparkSession.setActiveSession(spark);
      try {
        return seconds(() -> action.accept(spark));
      } finally {
        hadoop.keySet().forEach(shared::unset);
        before.forEach(shared::set);
      }
    }
  }

  @TempDir Path folder;

  @Test
  void plainSparkSql() throws IOException {
    Map<String, String> declared = new HashMap<>(sandbox().sparkConf(Sandbox.ADMIN));
    // The stores' addresses are the sandbox's settings, which Spark alone would need too.
    declared.keySet().removeIf(key -> key.matches("spark\\.(sql\\.defaultCatalog|hadoop\\..*)"));
    SparkSession plugged = freshSpark(declared);
    Map<String, String> plugin = sparkSettings(plugged);
    Map<String, String> routing = hadoopSettings(plugged);
    try (SparkSession plain = freshSpark(Map.of())) {
      plugin.entrySet().removeAll(sparkSettings(plain).entrySet());
      plugin.keySet().removeIf(key -> key.matches("spark\\.(app|driver|executor|plugins).*"));
      routing.entrySet().removeAll(hadoopSettings(plain).entrySet());
      List<Side> sides =
          List.of(
              new Side(session(plain, plugin), routing),
              new Side(session(plain, DELTA), Map.of()),
              new Side(session(plain, Map.of()), Map.of()));
      sides
          .get(0)
          .time(
              spark -> assertThat(spark.sql("SHOW EXTERNAL LOCATIONS").columns()).contains("url"));
      for (Work work : works(plain)) {
        List<double[]> rounds = takeTurns(work, sides);
        compare(work, rounds, 1, "Spark with Delta");
        compare(work, rounds, 2, "Spark alone");
      }
    }
  }

  private static Map<String, String> sparkSettings(SparkSession spark) {
    return Stream.of(spark.sparkContext().getConf().getAll())
        .collect(Collectors.toMap(Tuple2::_1, Tuple2::_2));
  }

  private static Map<String, String> hadoopSettings(SparkSession spark) {
    Map<String, String> settings = new HashMap<>();
    spark
        .sparkContext()
        .hadoopConfiguration()
        .forEach(entry -> settings.put(entry.getKey(), entry.getValue()));
    return settings;
  }

  /** A new session takes its extensions from the application's settings. */
  private static SparkSession session(SparkSession plain, Map<String, String> settings) {
    plain.sparkContext().conf().set(EXTENSIONS, settings.getOrDefault(EXTENSIONS, ""));
    SparkSession session = SparkSession.builder().create();
    settings.entrySet().stream()
        .filter(setting -> !setting.getKey().equals(EXTENSIONS))
        .forEach(setting -> session.conf().set(setting.getKey(), setting.getValue()));
    return session;
  }

  private List<Work> works(SparkSession plain) {
    List<Work> works = new ArrayList<>();
    works.add(new Work("parse queries", "100", 300, spark -> parse(spark, QUERIES)));
    works.add(new Work("parse DDL", "100", 900, spark -> parse(spark, DEFINITIONS)));
    works.add(new Work("SELECT 1", "1 row", 1000, spark -> spark.sql("SELECT 1").collectAsList()));
    for (int files : ladder(100, 2)) {
      String in = folder + "/in" + files;
      plain.sql(rows(files, 16)).write().parquet(in);
      String scan = "SELECT sum(length(text)) FROM parquet.`" + in + "`";
      works.add(
          new Work(
              "scan local files",
              counted(files, "files"),
              300,
              spark -> assertThat(spark.sql(scan).first().getLong(0)).isPositive()));
    }
    for (int files : ladder(10, 2)) {
      String write =
          "INSERT OVERWRITE DIRECTORY '" + folder + "/out' USING parquet " + rows(files, 64);
      works.add(
          new Work("write local files", counted(files, "files"), 100, spark -> spark.sql(write)));
    }
    return works;
  }

  /** Each side's time in each round, after half as many rounds that only warm up. */
  private static List<double[]> takeTurns(Work work, List<Side> sides) {
    List<double[]> rounds = new ArrayList<>();
    Random random = new Random(1);
    List<Integer> order = new ArrayList<>(List.of(0, 1, 2));
    int count = repeats(work.rounds());
    for (int round = 0; round < count + count / 2; round++) {
      double[] times = new double[sides.size()];
      Collections.shuffle(order, random);
      for (int side : order) {
        times[side] = sides.get(side).time(work.action());
      }
      rounds.add(times);
    }
    return rounds.subList(count / 2, rounds.size());
  }

  private static void parse(SparkSession spark, List<String> statements) {
    try {
      for (int i = 0; i < 100; i++) {
        spark.sessionState().sqlParser().parsePlan(statements.get(i % statements.size()));
      }
    } catch (org.apache.spark.sql.catalyst.parser.ParseException e) {
      throw new AssertionError(e);
    }
  }

  /** Prints the median of the rounds' ratios, and the range that holds it with 95% confidence. */
  private static void compare(Work work, List<double[]> rounds, int side, String peer) {
    double[] ratios =
        rounds.stream().mapToDouble(times -> times[0] / times[side]).sorted().toArray();
    int middle = ratios.length / 2;
    int margin = (int) Math.sqrt(ratios.length);
    double theirs = rounds.stream().mapToDouble(times -> times[side]).sorted().toArray()[middle];
    report("Ungoverned: " + work.name(), work.input(), theirs * ratios[middle], peer, theirs);
    System.out.printf(
        Locale.ROOT,
        "  %+.1f%% (%+.1f to %+.1f)%n",
        100 * ratios[middle] - 100,
        100 * ratios[Math.max(0, middle - margin)] - 100,
        100 * ratios[Math.min(ratios.length - 1, middle + margin)] - 100);
  }
}
