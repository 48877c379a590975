package dev.lakegate.engine.delta;

import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.Access;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.fs.Route;
import dev.lakegate.fs.Router;
import io.delta.storage.CloseableIterator;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.FileAction;
import org.apache.spark.sql.delta.util.FileNames;

/**
 * The log of a managed table that is not registered yet. Whoever writes version 0 owns the folder.
 */
public final class StagedLog {
  private static final int PARALLEL_DELETES = 32;

  private StagedLog() {}

  /** What version 0 of a staged table defines, if it has been committed. */
  public static Optional<DeltaDefinition> firstCommit(Session session, TableHandle handle) {
    Configuration conf = session.hadoopConf(handle.options());
    return SparkErrors.guard(
        () -> {
          try {
            CloseableIterator<String> lines =
                new GovernedLogStore(conf).read(firstCommitFile(handle), conf);
            try (Stream<Action> actions = Commits.actions(lines, lines)) {
              return Optional.of(
                  DeltaDefinition.of(
                      actions.filter(action -> !(action instanceof FileAction)).toList()));
            }
          } catch (FileNotFoundException e) {
            return Optional.empty();
          }
        });
  }

  /**
   * Takes version 0 of a staged table with an empty file, so that no one can commit it. False if
   * someone has.
   */
  public static boolean seal(Session session, TableHandle handle) throws IOException {
    Configuration conf = session.hadoopConf(handle.options());
    try {
      new GovernedLogStore(conf)
          .write(firstCommitFile(handle), Collections.emptyIterator(), false, conf);
      return true;
    } catch (java.nio.file.FileAlreadyExistsException e) {
      return false;
    }
  }

  public static boolean isSealed(Session session, TableHandle handle) {
    return SparkErrors.guard(
        () -> {
          try (Route route =
              new Router(session.hadoopConf(handle.options()))
                  .route(firstCommitFile(handle), Access.READ)) {
            return route.client().length(route.url()).orElse(-1) == 0;
          }
        });
  }

  /** Removes a staged table's data. Its log stays, to keep the folder from being used again. */
  public static void clear(Session session, TableHandle handle) throws IOException {
    Configuration conf = session.hadoopConf(handle.options());
    FileSystem fs = handle.location().toPath().getFileSystem(conf);
    Parallel.forEachIo(
        Stream.of(TargetLog.children(handle.location().toPath(), conf))
            .map(FileStatus::getPath)
            .filter(child -> !child.getName().equals("_delta_log"))
            .iterator(),
        PARALLEL_DELETES,
        child -> fs.delete(child, true));
  }

  private static Path firstCommitFile(TableHandle handle) {
    return FileNames.unsafeDeltaFile(TargetLog.logPath(handle.location().toPath()), 0);
  }
}
