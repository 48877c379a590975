package dev.lakegate.console;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Validates external locations side by side, and gives up on a store that stays silent. */
final class LocationCheckup {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int AT_ONCE = 16;

  private final SparkSession spark;
  private final Executor threads = Executors.newFixedThreadPool(AT_ONCE);

  LocationCheckup(SparkSession spark) {
    this.spark = spark;
  }

  CompletableFuture<Finding> check(String name, String url) {
    String subject = "Location " + name + " (" + url + ")";
    Finding silence =
        Finding.fail(
            subject,
            "No answer in %d s. Check the store's endpoint, and that this machine may reach it."
                .formatted(PATIENCE.toSeconds()));
    CompletableFuture<Finding> finding = new CompletableFuture<>();
    threads.execute(
        () ->
            finding
                .completeOnTimeout(silence, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .complete(validate(subject, name)));
    return finding;
  }

  private Finding validate(String subject, String name) {
    List<Row> steps;
    try {
      steps =
          spark.sql("VALIDATE EXTERNAL LOCATION `" + name.replace("`", "``") + "`").collectAsList();
    } catch (Exception e) {
      return verdict(subject, "", Failure.of(e).message());
    }
    String passed =
        steps.stream()
            .filter(step -> step.getString(1).equals("PASS"))
            .map(step -> step.getString(0))
            .collect(Collectors.joining(", "));
    return steps.stream()
        .filter(step -> step.getString(1).equals("FAIL"))
        .map(step -> verdict(subject, step.getString(0) + " failed. ", step.getString(2)))
        .max(Comparator.comparing(Finding::verdict))
        .orElseGet(() -> Finding.ok(subject, passed + " passed."));
  }

  /**
   * Two failures are only warnings: a user may need a location's tables and none of its files, and
   * a job may have the GCS jar that this command lacks.
   */
  private static Finding verdict(String subject, String step, String error) {
    return error.contains("GRANT") || error.contains("[MISSING_DEPENDENCY]")
        ? Finding.warn(subject, step + error)
        : Finding.fail(subject, step + "Check the URL and the storage credential. " + error);
  }
}
