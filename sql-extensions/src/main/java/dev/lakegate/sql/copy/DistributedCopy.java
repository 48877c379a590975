package dev.lakegate.sql.copy;

import dev.lakegate.copy.FileCopy;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.sql.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import scala.Tuple2;

/** Spreads a list of files over the executors by bytes, and copies many at a time on each core. */
public final class DistributedCopy {
  private static final String WIDTH_SETTING = "spark.lakegate.copy.transfersPerCore";
  private static final int DEFAULT_WIDTH = 32;
  private static final long MAX_BYTES_PER_TASK = 8L << 30;
  private static final long MAX_FILES_PER_TASK = 20_000;

  /** What a file costs beyond its bytes: about as long as this many take. */
  private static final long FILE_OVERHEAD_BYTES = 256 << 10;

  /** Up to this, a copy is over sooner than a Spark job could start it. */
  private static final Totals DRIVER_LIMIT = new Totals(256, 64 << 20);

  private final Session session;
  private final Configuration source;
  private final Configuration target;

  /** The settings carry the identity, and the table if any, for each end. */
  public DistributedCopy(Session session, Configuration source, Configuration target) {
    this.session = session;
    this.source = source;
    this.target = target;
  }

  /**
   * Copies the files on the executors.
   *
   * @param planned the totals of {@code files}, side files aside
   * @return what was copied, which leaves out files that an earlier run had finished
   */
  public Totals run(JavaRDD<FileCopy> files, Totals planned) {
    return onExecutors(files, planned, done -> {});
  }

  private Totals onExecutors(JavaRDD<FileCopy> files, Totals planned, Consumer<Totals> watcher) {
    JavaSparkContext context = session.context();
    long cores = context.defaultParallelism();
    long waves =
        1
            + Math.max(planned.bytes() / MAX_BYTES_PER_TASK, planned.files() / MAX_FILES_PER_TASK)
                / cores;
    int tasks = Math.toIntExact(Math.max(1, Math.min(planned.files(), waves * cores)));
    Broadcast<SerializableConfiguration[]> ends =
        context.broadcast(
            new SerializableConfiguration[] {
              new SerializableConfiguration(source), new SerializableConfiguration(target)
            });
    try (Progress progress = new Progress(session, planned.files(), planned.bytes(), watcher)) {
      String copyId = progress.id();
      int width = width();
      return spread(files, tasks)
          .mapPartitions(
              part ->
                  List.of(
                          new CopyTask(Progress.reporter(copyId))
                              .run(ends.value()[0].value(), ends.value()[1].value(), width, part))
                      .iterator())
          .fold(Totals.NONE, Totals::plus);
    } finally {
      ends.unpersist();
    }
  }

  /**
   * As the other {@code run}, for a list that the driver has, which it copies itself if that is
   * quicker.
   *
   * @param watcher is told, on the driver, how much is done so far
   */
  public Totals run(List<FileCopy> files, Totals planned, Consumer<Totals> watcher) {
    return fitsDriver(planned)
        ? new CopyTask(watcher).run(source, target, width(), files.iterator())
        : onExecutors(session.context().parallelize(files), planned, watcher);
  }

  public static boolean fitsDriver(Totals size) {
    return size.files() <= DRIVER_LIMIT.files() && size.bytes() <= DRIVER_LIMIT.bytes();
  }

  private int width() {
    return Settings.number(session, WIDTH_SETTING, DEFAULT_WIDTH, 1, 999);
  }

  /** Each part of the list deals its files out, each to the task that it has given least so far. */
  private static JavaRDD<FileCopy> spread(JavaRDD<FileCopy> files, int tasks) {
    if (tasks == 1) {
      return files.coalesce(1);
    }
    JavaRDD<Tuple2<Integer, FileCopy>> dealt =
        files.mapPartitionsWithIndex(
            (index, part) -> {
              List<FileCopy> largestFirst = new ArrayList<>();
              part.forEachRemaining(largestFirst::add);
              // A full order, so that a retried task deals the same hands.
              largestFirst.sort(
                  Comparator.comparingLong(FileCopy::length)
                      .reversed()
                      .thenComparing(FileCopy::to));
              long[] load = new long[tasks];
              PriorityQueue<Integer> lightest =
                  new PriorityQueue<>(
                      Comparator.<Integer>comparingLong(task -> load[task])
                          .thenComparingInt(task -> Math.floorMod(task - index, tasks)));
              IntStream.range(0, tasks).forEach(lightest::add);
              List<Tuple2<Integer, FileCopy>> hands = new ArrayList<>();
              for (FileCopy file : largestFirst) {
                int task = lightest.remove();
                load[task] += file.length() + FILE_OVERHEAD_BYTES;
                lightest.add(task);
                hands.add(new Tuple2<>(task, file));
              }
              return hands.iterator();
            },
            false);
    return JavaPairRDD.fromJavaRDD(dealt).partitionBy(new HashPartitioner(tasks)).values();
  }
}
