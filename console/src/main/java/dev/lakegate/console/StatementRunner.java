package dev.lakegate.console;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.SparkSession;

/** Runs statements, with results on standard output and all else on standard error. */
final class StatementRunner {
  private static final long CANCEL_AGAIN_MILLIS = 200;

  private final SparkSession spark;
  private final OutputFormat format;
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean verbose;
  private final LateJobs lateJobs;
  private boolean anyFailed;
  private volatile boolean cancelled;

  StatementRunner(
      SparkSession spark, OutputFormat format, PrintWriter out, PrintWriter err, boolean verbose) {
    this.spark = spark;
    this.format = format;
    this.out = out;
    this.err = err;
    this.verbose = verbose;
    this.lateJobs = new LateJobs(spark.sparkContext());
  }

  boolean anyFailed() {
    return anyFailed;
  }

  /** Stops the statements that a thread is running. */
  void cancel(Thread running) {
    cancelled = true;
    // Copies and catalog calls run outside Spark's jobs.
    running.interrupt();
    cancelJobsUntilDone();
  }

  /** A library may swallow the interrupt, and the statement then starts its job after all. */
  private void cancelJobsUntilDone() {
    if (cancelled) {
      spark.sparkContext().cancelAllJobs();
      CompletableFuture.delayedExecutor(CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS)
          .execute(this::cancelJobsUntilDone);
    }
  }

  /** With {@code timed}, a line on standard error follows each statement that succeeds. */
  void run(List<Statement> statements, boolean keepGoing, boolean timed) {
    cancelled = false;
    for (Statement statement : statements) {
      if (!run(statement, timed) && !keepGoing) {
        break;
      }
    }
    cancelled = false;
  }

  private boolean run(Statement statement, boolean timed) {
    String jobGroup = UUID.randomUUID().toString();
    Result result;
    try {
      if (cancelled) {
        throw new CancellationException();
      }
      spark.sparkContext().setJobGroup(jobGroup, "lakegate sql", /* interruptOnCancel= */ false);
      result = Result.of(spark, statement.text());
    } catch (Exception | StackOverflowError | LinkageError e) {
      // Scala throws checked exceptions without declaring them.
      Failure failure = cancelled ? Failure.cancelled(e) : Failure.of(e);
      anyFailed = true;
      if (cancelled) {
        lateJobs.cancel(jobGroup);
      }
      write(format.lines(statement, failure));
      failure.print(err, statement.place(), verbose);
      return false;
    } finally {
      spark.sparkContext().clearJobGroup();
    }
    write(format.lines(statement, result));
    if (timed) {
      int count = result.rows().size();
      String outcome = result.columns().isEmpty() ? "OK" : count + (count == 1 ? " row" : " rows");
      err.printf(Locale.ROOT, "%s (%.2f s)%n", outcome, result.elapsed().toMillis() / 1000.0);
    }
    return true;
  }

  private void write(List<String> lines) {
    lines.forEach(out::println);
    if (out.checkError()) {
      throw new BadInput("Standard output is closed or full, so no further statement was run.");
    }
  }
}
