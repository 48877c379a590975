package dev.lakegate.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.console.ui.Engine;
import dev.lakegate.console.ui.Outcome;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.SparkStageInfo;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.JavaSparkStatusTracker;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Runs the web page's statements on Spark, each in a job group that has its id. */
final class PageEngine implements Engine {
  private static final int SPARE_SLOTS = 2;
  private static final int POOLS = 64;

  private final SparkSession spark;
  private final JavaSparkContext context;

  PageEngine(SparkSession spark) {
    this.spark = spark;
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    // The page's quoting holds under these alone. No quoting hides ${env:X} in a name.
    spark.conf().set("spark.sql.variable.substitute", false);
    spark.conf().set("spark.sql.parser.escapedStringLiterals", false);
    spark.conf().set("spark.sql.parser.quotedRegexColumnNames", false);
  }

  /** A copy takes one slot a core until it ends. The spare ones keep the page answering. */
  static Map<String, String> localSettings() {
    int cores = Runtime.getRuntime().availableProcessors();
    return Map.of(
        "spark.master",
        "local[" + (cores + SPARE_SLOTS) + "]",
        "spark.scheduler.mode",
        "FAIR",
        "spark.default.parallelism",
        Integer.toString(cores),
        "spark.sql.shuffle.partitions",
        Integer.toString(cores),
        "spark.databricks.delta.snapshotPartitions",
        Integer.toString(cores));
  }

  @Override
  public Outcome run(String id, String sql) {
    SparkSession.setActiveSession(spark);
    context.setJobGroup(id, "lakegate ui", /* interruptOnCancel= */ true);
    // Spark shares slots between pools, and never forgets a pool.
    context.setLocalProperty("spark.scheduler.pool", "ui" + Math.floorMod(id.hashCode(), POOLS));
    try {
      Dataset<Row> answer = spark.sql(sql);
      Cells cells = Cells.inZoneOf(spark);
      return new Outcome.Rows(
          Stream.of(answer.schema().fields())
              .map(field -> new Outcome.Column(field.name(), field.dataType().sql()))
              .toList(),
          answer.collectAsList().stream()
              .map(row -> cells.of(row).stream().map(PageEngine::text).toList())
              .toList());
    } catch (Exception | StackOverflowError | LinkageError e) {
      // Scala throws checked exceptions without declaring them.
      Failure failure = Failure.of(e);
      return new Outcome.Failed(failure.errorClass(), failure.message());
    }
  }

  private static @Nullable String text(JsonNode cell) {
    return cell.isNull() ? null : Cells.text(cell);
  }

  @Override
  public Outcome.Running progress(String id) {
    JavaSparkStatusTracker tracker = context.statusTracker();
    List<SparkStageInfo> stages =
        Arrays.stream(tracker.getJobIdsForGroup(id))
            .mapToObj(tracker::getJobInfo)
            .filter(Objects::nonNull)
            .flatMapToInt(job -> Arrays.stream(job.stageIds()))
            .mapToObj(tracker::getStageInfo)
            .filter(stage -> stage != null && stage.numActiveTasks() > 0)
            .toList();
    return new Outcome.Running(
        stages.stream().mapToInt(SparkStageInfo::numCompletedTasks).sum(),
        stages.stream().mapToInt(SparkStageInfo::numTasks).sum());
  }

  @Override
  public void stopJobs(String id) {
    context.cancelJobGroup(id);
  }

  @Override
  public void stopAllJobs() {
    context.cancelAllJobs();
  }
}
