package dev.lakegate.engine.delta;

import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.engine.spark.Scala;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.engine.spark.SparkTables;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import io.delta.storage.commit.CommitFailedException;
import io.delta.storage.commit.UpdatedActions;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.CommitInfo;
import org.apache.spark.sql.delta.actions.DomainMetadata;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.delta.catalog.DeltaTableV2;
import org.apache.spark.sql.delta.coordinatedcommits.CatalogOwnedTableUtils;
import org.apache.spark.sql.delta.coordinatedcommits.CatalogTrackedInfo;
import org.apache.spark.sql.delta.coordinatedcommits.TableCommitCoordinatorClient;
import org.apache.spark.sql.delta.storage.LogStore$;
import org.apache.spark.sql.delta.util.FileNames;
import org.apache.spark.sql.delta.util.JsonUtils;
import org.slf4j.LoggerFactory;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** The Delta log that a clone commits to, which may not exist yet. */
public final class TargetLog {
  private final Session session;
  private final String name;
  private final Path root;
  private final Map<String, String> options;
  private final Optional<Snapshot> snapshot;
  private final Optional<CatalogTable> table;
  private final boolean mayHoldCopies;

  private TargetLog(
      Session session,
      String name,
      Path root,
      Map<String, String> options,
      Optional<Snapshot> snapshot,
      Optional<CatalogTable> table,
      boolean mayHoldCopies) {
    this.session = session;
    this.name = name;
    this.root = root;
    this.options = options;
    this.snapshot = snapshot;
    this.table = table;
    this.mayHoldCopies = mayHoldCopies;
  }

  /** Empty if there is no table of that name. */
  public static Optional<TargetLog> ofTable(Session session, ObjectName name) {
    return SparkTables.loadForWrite(session, name)
        .map(
            found -> {
              if (!(found instanceof DeltaTableV2 delta)) {
                throw new LakegateException(
                    ErrorClass.TABLE_OR_VIEW_ALREADY_EXISTS,
                    name
                        + " already exists and is not a Delta table. Drop it, or choose another name.");
              }
              return of(
                  session,
                  name.toString(),
                  delta.initialSnapshot(),
                  Scala.optional(delta.catalogTable()));
            });
  }

  /** A folder that holds a Delta table, an unfinished clone, or nothing. */
  public static TargetLog at(Session session, Path root, Map<String, String> options) {
    String name = "delta.`" + root + "`";
    FileStatus[] children = SparkErrors.guard(() -> children(root, session.hadoopConf(options)));
    if (children.length == 0) {
      return new TargetLog(session, name, root, options, Optional.empty(), Optional.empty(), false);
    }
    // VACUUM would delete whatever else a table's folder held.
    if (Stream.of(children).noneMatch(child -> child.getPath().getName().equals("_delta_log"))) {
      throw new LakegateException(
          ErrorClass.INVALID_PATH,
          root + " holds files that are not a Delta table. Clone into an empty folder.");
    }
    return of(
        session,
        name,
        DeltaLog.forTableWithSnapshot(session.spark(), root, Scala.map(options))._2(),
        Optional.empty());
  }

  private static TargetLog of(
      Session session, String name, Snapshot snapshot, Optional<CatalogTable> table) {
    DeltaLog log = snapshot.deltaLog();
    return new TargetLog(
        session,
        name,
        log.dataPath(),
        Scala.javaMap(log.options()),
        Optional.of(snapshot).filter(found -> found.version() >= 0),
        table,
        true);
  }

  public static TargetLog staged(Session session, TableHandle handle, boolean resumed) {
    return new TargetLog(
        session,
        handle.name().toString(),
        handle.location().toPath(),
        handle.options(),
        Optional.empty(),
        Optional.empty(),
        resumed);
  }

  static FileStatus[] children(Path folder, Configuration conf) throws IOException {
    try {
      return folder.getFileSystem(conf).listStatus(folder);
    } catch (FileNotFoundException e) {
      return new FileStatus[0];
    }
  }

  public boolean exists() {
    return snapshot.isPresent();
  }

  public String name() {
    return name;
  }

  public Path root() {
    return root;
  }

  public Optional<LastClone> lastClone() {
    return snapshot.flatMap(existing -> LastClone.in(session, existing));
  }

  Optional<Snapshot> snapshot() {
    return snapshot;
  }

  boolean mayHoldCopies() {
    return mayHoldCopies;
  }

  Configuration conf() {
    return session.hadoopConf(options);
  }

  long nextVersion() {
    return snapshot.map(existing -> existing.version() + 1).orElse(0L);
  }

  /**
   * Marks a new folder as a table's, so that a run after a crash knows the files in it for its own.
   */
  void claim() throws IOException {
    // Staged storage is ours anyway.
    if (!mayHoldCopies && !StorageUrl.of(root).isManagedStorage()) {
      root.getFileSystem(conf()).mkdirs(logPath(root));
    }
  }

  /** Commits the next version, or fails if another writer has taken it. */
  void commit(
      Iterator<String> actions,
      CommitInfo info,
      Metadata metadata,
      Protocol protocol,
      List<DomainMetadata> domains) {
    try {
      Optional<TableCommitCoordinatorClient> coordinator =
          snapshot.flatMap(
              existing ->
                  Scala.optional(
                      CatalogOwnedTableUtils.populateTableCommitCoordinatorFromCatalog(
                          session.spark(), Scala.option(table), existing)));
      if (coordinator.isPresent()) {
        Snapshot before = snapshot.orElseThrow();
        coordinator
            .get()
            .commit(
                nextVersion(),
                CollectionConverters.asScala(actions),
                new UpdatedActions(info, metadata, protocol, before.metadata(), before.protocol()),
                Scala.option(table.map(CatalogTable::identifier)),
                new CatalogTrackedInfo(Optional.empty(), List.copyOf(domains)));
      } else {
        write(FileNames.unsafeDeltaFile(logPath(root), nextVersion()), actions, false);
      }
    } catch (Exception e) {
      if (e instanceof java.nio.file.FileAlreadyExistsException
          || (e instanceof CommitFailedException failed && failed.getConflict())) {
        throw new LakegateException(
            ErrorClass.CLONE_TARGET_CHANGED,
            name
                + " was written to during the clone, which has committed nothing. Run it again: copied files are kept.",
            e);
      }
      throw e;
    }
  }

  /** Spares readers a Spark job to find the table's metadata. The table is whole without it. */
  void writeChecksum(Map<String, Object> checksum) {
    try {
      write(
          FileNames.checksumFile(logPath(root), nextVersion()),
          List.of(JsonUtils.mapper().writeValueAsString(checksum)).iterator(),
          true);
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(TargetLog.class)
          .warn("Could not write the checksum file of {}", name, e);
    }
  }

  /** A table that only clones write to would otherwise never get a checkpoint. */
  void checkpointIfDue() {
    snapshot
        .filter(
            before -> nextVersion() % before.deltaLog().checkpointInterval(before.metadata()) == 0)
        .ifPresent(
            before ->
                before
                    .deltaLog()
                    .checkpoint(
                        before.deltaLog().update(false, Option.empty(), Scala.option(table)),
                        Scala.option(table)));
  }

  private void write(Path file, Iterator<String> lines, boolean overwrite) {
    Configuration conf = conf();
    LogStore$.MODULE$
        .apply(session.context().getConf(), conf)
        .write(file, CollectionConverters.asScala(lines), overwrite, conf);
  }

  static Path logPath(Path root) {
    return new Path(root, "_delta_log");
  }
}
