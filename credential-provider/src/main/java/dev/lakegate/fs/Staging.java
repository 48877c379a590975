package dev.lakegate.fs;

import dev.lakegate.catalog.Access;
import dev.lakegate.concurrent.Parallel;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * A hidden folder of one job's files, which enter their real folder once the job has succeeded.
 * Hadoop's committer shares one such folder among all jobs, so that one can delete another's files.
 */
public final class Staging {
  /** Spark's name for such a folder starts with this, and ends in the job's id. */
  public static final String PREFIX = ".spark-staging-";

  private static final int PARALLEL_FILES = 32;

  private Staging() {}

  /**
   * Puts all files in place, or takes back those that it did. The staged ones may remain.
   *
   * @param targets for each staged file, the unused name that it is to have
   */
  public static void publish(Map<Path, Path> targets, Configuration conf) throws IOException {
    Queue<Path> started = new ConcurrentLinkedQueue<>();
    try {
      Parallel.forEachIo(
          targets.entrySet().iterator(),
          PARALLEL_FILES,
          file -> {
            started.add(file.getValue());
            publish(file.getKey(), file.getValue(), conf);
          });
    } catch (IOException | RuntimeException e) {
      withdraw(started, conf, e);
      throw e;
    }
  }

  private static void publish(Path staged, Path target, Configuration conf) throws IOException {
    Router router = new Router(conf);
    try (Route from = router.route(staged, Access.WRITE);
        Route to = router.route(target, Access.WRITE)) {
      RoutingFileSystem.coveringBoth(from, to).client().publish(from.url(), to.url());
    }
  }

  /**
   * A folder that stays is hidden from readers, and must not fail a job whose files are in place.
   */
  public static void discard(Path folder, Configuration conf) {
    try {
      Parallel.finish(() -> folder.getFileSystem(conf).delete(folder, true));
    } catch (IOException e) {
      LoggerFactory.getLogger(Staging.class)
          .warn("Could not remove {}: {}", folder, e.getMessage());
    }
  }

  /** Takes back the files of a write that has failed, and adds to its failure any that stay. */
  public static void withdraw(Collection<Path> files, Configuration conf, Exception failure) {
    try {
      remove(files, conf);
    } catch (IOException | RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  /** An interrupt does not stop it, as that would leave rows in part or twice. */
  static void remove(Collection<Path> files, Configuration conf) throws IOException {
    Parallel.finish(
        () -> {
          Parallel.forEachIo(
              files.iterator(),
              PARALLEL_FILES,
              file -> {
                FileSystem fs = file.getFileSystem(conf);
                if (!fs.delete(file, false) && fs.exists(file)) {
                  throw new IOException("Cannot delete " + file);
                }
              });
          return files;
        });
  }
}
