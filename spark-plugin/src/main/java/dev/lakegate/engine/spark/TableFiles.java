package dev.lakegate.engine.spark;

import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.FileTree;
import dev.lakegate.fs.Staging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.streaming.sinks.FileStreamSink;
import org.apache.spark.sql.types.StructField;

/** The files of a table that is not Delta: listing them, adding to them and removing them. */
public final class TableFiles {
  /** The files of one partition, from one of the folders that spell its values. */
  record Partition(InternalRow values, List<Path> files) {}

  private static final int PARALLEL_LOOKS = 32;

  private final Session session;
  private final FileLayout layout;
  private final Path root;
  private final Configuration conf;

  public TableFiles(Session session, FileLayout layout) {
    this.session = session;
    this.layout = layout;
    this.root = layout.handle().location().toPath();
    this.conf = session.hadoopConf(layout.handle().options());
  }

  public boolean isEmpty() {
    return in(partitions(Map.of())).isEmpty();
  }

  static Set<Path> in(List<Partition> partitions) {
    return partitions.stream()
        .flatMap(partition -> partition.files().stream())
        .collect(Collectors.toSet());
  }

  /** The partitions that have these values. An empty value stands for null. */
  List<Partition> partitions(Map<String, Optional<Object>> wanted) {
    FileIndex index = layout.open(session).fileIndex();
    StructField[] columns = index.partitionSchema().fields();
    List<Partition> found = new ArrayList<>();
    for (PartitionDirectory folder :
        Scala.list(index.listFiles(Scala.seq(List.of()), Scala.seq(List.of())))) {
      long matches =
          IntStream.range(0, columns.length)
              .filter(
                  i ->
                      Optional.ofNullable(
                              CatalystTypeConverters.convertToScala(
                                  folder.values().get(i, columns[i].dataType()),
                                  columns[i].dataType()))
                          .equals(wanted.get(columns[i].name())))
              .count();
      if (matches == wanted.size()) {
        found.add(
            new Partition(
                folder.values(),
                Scala.list(folder.files()).stream().map(file -> file.getPath()).toList()));
      }
    }
    return found;
  }

  /** Returns the new files. Staging tells them from those of another writer. */
  Set<Path> add(Dataset<Row> data, Map<String, String> writeOptions) {
    return SparkErrors.guard(
        () -> {
          FileSystem fs = root.getFileSystem(conf);
          Path staging = fs.makeQualified(new Path(root, Staging.PREFIX + UUID.randomUUID()));
          try {
            data.write()
                .format(layout.format())
                .options(writeOptions)
                .options(layout.allOptions())
                .option(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, false)
                .option("path", staging.toString())
                .partitionBy(layout.partitionColumns().toArray(String[]::new))
                .mode(SaveMode.Append)
                .save();
            Map<Path, Path> targets = new HashMap<>();
            FileTree.list(staging, conf).stream()
                .map(FileTree.Entry::relative)
                // Leaves out a committer's own files, and those of a failed attempt that ran on.
                .filter(file -> !file.matches("_[^/]*|(_temporary/|\\.).*"))
                .forEach(
                    file ->
                        targets.put(
                            new Path(staging + "/" + file),
                            new Path(staging.getParent() + "/" + file)));
            Staging.publish(targets, conf);
            return Set.copyOf(targets.values());
          } finally {
            Staging.discard(staging, conf);
          }
        });
  }

  /** Runs a check of files that were just added, and takes them back if it fails. */
  <T> T confirm(Set<Path> added, Callable<T> check) {
    try {
      return check.call();
    } catch (Exception e) {
      Staging.withdraw(added, conf, e);
      throw SparkErrors.raise(e);
    }
  }

  boolean allExist(Set<Path> files) throws IOException {
    FileSystem fs = root.getFileSystem(conf);
    return !Parallel.map(
            List.copyOf(files), PARALLEL_LOOKS, file -> SparkErrors.guard(() -> fs.exists(file)))
        .contains(false);
  }

  void remove(Set<Path> files) {
    SparkErrors.guard(
        () -> {
          Staging.remove(files, conf);
          return files;
        });
    if (!files.isEmpty()) {
      layout.makeFolder(session);
    }
  }

  void requireNoStreamLog() {
    if (SparkErrors.guard(
        () -> root.getFileSystem(conf).exists(new Path(root, FileStreamSink.metadataDir())))) {
      throw new LakegateException(
          ErrorClass.UNSUPPORTED_OPERATION,
          layout.handle().name()
              + " was written by a stream, whose log decides which files count, so a batch cannot change it. Use a Delta table.");
    }
  }
}
