package dev.lakegate.engine.spark;

import dev.lakegate.catalog.Access;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.fs.Router;
import dev.lakegate.fs.Routing;
import dev.lakegate.fs.Staging;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.parquet.hadoop.ParquetOutputCommitter;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.spark.internal.io.FileNameSpec;
import org.apache.spark.sql.execution.datasources.SQLHadoopMapReduceCommitProtocol;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/**
 * Commits Parquet, CSV and other plain files on governed storage. A task only reports what it has
 * staged, and the driver puts the successful attempts' files in place in parallel. Other paths,
 * dynamic overwrites and the user's own committer go Spark's way.
 */
public final class GovernedCommitProtocol extends SQLHadoopMapReduceCommitProtocol {
  static final String SETTING = "spark.sql.sources.commitProtocolClass";

  private static final long serialVersionUID = 1L;

  private final String folder;
  private final boolean dynamic;
  private boolean staging;

  public GovernedCommitProtocol(String jobId, String folder, boolean dynamic) {
    super(jobId, folder, dynamic);
    this.folder = folder;
    this.dynamic = dynamic;
  }

  @Override
  public void setupJob(JobContext job) {
    Configuration conf = job.getConfiguration();
    staging = !dynamic && Routing.governs(conf, new Path(folder)) && hasStockCommitter(conf);
    if (staging) {
      // A refusal should come before any task runs.
      new Router(conf).authorize(new Path(folder), Access.WRITE);
    }
    super.setupJob(job);
  }

  private static boolean hasStockCommitter(Configuration conf) {
    String stock = ParquetOutputCommitter.class.getName();
    return conf.get("spark.sql.sources.outputCommitterClass", stock).equals(stock)
        && conf.get(ParquetOutputFormat.JOB_SUMMARY_LEVEL, "NONE").equalsIgnoreCase("NONE")
        && !conf.getBoolean("parquet.enable.summary-metadata", false);
  }

  @Override
  public OutputCommitter setupCommitter(TaskAttemptContext task) {
    return staging ? new NullOutputFormat<>().getOutputCommitter(task) : super.setupCommitter(task);
  }

  /** Spark stages a file with an absolute target in the job's own folder, and reports the pair. */
  @Override
  public String newTaskTempFile(
      TaskAttemptContext task, Option<String> partition, FileNameSpec spec) {
    return staging
        ? newTaskTempFileAbsPath(
            task, partition.isEmpty() ? folder : new Path(folder, partition.get()).toString(), spec)
        : super.newTaskTempFile(task, partition, spec);
  }

  @Override
  public void commitJob(JobContext job, Seq<TaskCommitMessage> messages) {
    if (!staging) {
      super.commitJob(job, messages);
      return;
    }
    Map<Path, Path> targets = new HashMap<>();
    for (TaskCommitMessage message : Scala.list(messages)) {
      Scala.javaMap((scala.collection.Map<?, ?>) ((Tuple2<?, ?>) message.obj())._1())
          .forEach(
              (staged, target) ->
                  targets.put(new Path((String) staged), new Path((String) target)));
    }
    SparkErrors.guard(() -> publish(targets, job.getConfiguration()));
  }

  private boolean publish(Map<Path, Path> targets, Configuration conf) throws IOException {
    Staging.publish(targets, conf);
    Staging.discard(stagingDir(), conf);
    try {
      return Parallel.finish(() -> markSuccess(conf));
    } catch (IOException | RuntimeException e) {
      Staging.withdraw(targets.values(), conf, e);
      throw e;
    }
  }

  private boolean markSuccess(Configuration conf) throws IOException {
    Path root = new Path(folder);
    FileSystem fs = root.getFileSystem(conf);
    if (!conf.getBoolean(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, true)) {
      return fs.mkdirs(root);
    }
    fs.create(new Path(root, FileOutputCommitter.SUCCEEDED_FILE_NAME), true).close();
    return true;
  }
}
