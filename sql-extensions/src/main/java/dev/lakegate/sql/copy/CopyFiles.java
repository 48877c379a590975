package dev.lakegate.sql.copy;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.lakegate.catalog.Access;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.copy.FileCopy;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.FileTree;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.UserPaths;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** COPY FILES: brings a folder or volume up to date with another. It deletes nothing. */
public final class CopyFiles {
  private static final int PARALLEL_COMPARISONS = 32;

  /** A source file, and its copy unless the target has it already. */
  @DefaultSerializer(JavaSerializer.class) // Kryo cannot write a record.
  private record Planned(long length, @Nullable FileCopy copy) implements Serializable {}

  private CopyFiles() {}

  public static Statement statement(String from, String to) {
    return Statement.query(
        "COPY FILES",
        "source_num_of_files BIGINT, source_size BIGINT, num_copied_files BIGINT, copied_files_size BIGINT",
        session -> List.of(SparkErrors.guard(() -> run(session, from, to))));
  }

  private static Row run(Session session, String from, String to) throws IOException {
    Configuration conf = session.hadoopConf(Map.of());
    Path source = UserPaths.qualified(session, from);
    Path target = UserPaths.qualified(session, to);
    StorageUrl storedSource = UserPaths.storedAt(source, conf, Access.READ);
    StorageUrl storedTarget = UserPaths.storedAt(target, conf, Access.WRITE);
    if (!source.getFileSystem(conf).exists(source)) {
      throw UserPaths.notFound(from);
    }
    boolean oneFile = source.getFileSystem(conf).getFileStatus(source).isFile();
    Path destination = oneFile ? UserPaths.below(target, source.getName()) : target;
    if (storedSource.overlaps(
        oneFile ? storedTarget.resolve(List.of(source.getName())) : storedTarget)) {
      throw new LakegateException(
          ErrorClass.LOCATION_OVERLAP,
          "Cannot copy %s to %s: one lies in the other. Choose a target beside the source."
              .formatted(from, to));
    }
    Broadcast<SerializableConfiguration> shared =
        session.context().broadcast(new SerializableConfiguration(conf));
    JavaRDD<Planned> plan =
        session
            .context()
            .parallelize(List.of(0), 1)
            .flatMap(start -> plan(source, destination, shared.value().value()).iterator());
    plan.persist(StorageLevel.MEMORY_AND_DISK());
    try {
      Totals all = plan.map(file -> Totals.ofFile(file.length())).fold(Totals.NONE, Totals::plus);
      JavaRDD<FileCopy> copies = plan.flatMap(file -> Stream.ofNullable(file.copy()).iterator());
      Totals planned =
          copies.map(file -> Totals.ofFile(file.length())).fold(Totals.NONE, Totals::plus);
      Totals copied =
          planned.files() == 0
              ? planned
              : new DistributedCopy(session, conf, conf).run(copies, planned);
      return Statement.row(all.files(), all.bytes(), copied.files(), copied.bytes());
    } finally {
      plan.unpersist(false);
      shared.unpersist();
    }
  }

  private static List<Planned> plan(Path source, Path target, Configuration conf)
      throws IOException {
    Map<String, FileTree.Entry> present = new HashMap<>();
    FileTree.list(target, conf).forEach(entry -> present.put(entry.relative(), entry));
    Queue<Planned> plan = new ConcurrentLinkedQueue<>();
    Parallel.forEachIo(
        FileTree.list(source, conf).iterator(),
        PARALLEL_COMPARISONS,
        file -> {
          FileCopy copy =
              new FileCopy(
                  UserPaths.below(source, file.relative()),
                  UserPaths.below(target, file.relative()),
                  file.length(),
                  false);
          FileTree.Entry earlier = present.get(file.relative());
          plan.add(
              new Planned(
                  file.length(),
                  earlier != null && isCurrent(copy, file, earlier, conf) ? null : copy));
        });
    return List.copyOf(plan);
  }

  /**
   * Times prove nothing: the target may have come from elsewhere, and a source may be backdated.
   */
  private static boolean isCurrent(
      FileCopy copy, FileTree.Entry source, FileTree.Entry target, Configuration conf)
      throws IOException {
    if (source.length() != target.length()) {
      return false;
    }
    // Unequal digests may still be of equal bytes, uploaded in other parts or under another key.
    if (source.length() == 0
        || (source.digest() != null && source.digest().equals(target.digest()))) {
      return true;
    }
    try (InputStream original = copy.from().getFileSystem(conf).open(copy.from());
        InputStream earlier = copy.to().getFileSystem(conf).open(copy.to())) {
      return IOUtils.contentEquals(original, earlier);
    }
  }
}
