package dev.lakegate.engine.delta;

import static java.util.Objects.requireNonNull;

import dev.lakegate.catalog.Access;
import dev.lakegate.copy.FileCopy;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.UserPaths;
import dev.lakegate.sql.copy.DistributedCopy;
import dev.lakegate.sql.copy.Totals;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.RowId;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.storage.StorageLevel;

/** Makes a Delta table equal to a source: finds what differs, copies it, and commits once. */
public final class TableSync {
  /** Bounds what the driver holds while it streams the commit. */
  private static final int FILES_PER_PARTITION = 10_000;

  private final Session session;
  private final CloneSource source;
  private final TargetLog target;
  private final boolean shallow;

  public TableSync(Session session, CloneSource source, TargetLog target, boolean shallow) {
    this.session = session;
    this.source = source;
    this.target = target;
    this.shallow = shallow;
  }

  public CloneResult run(
      Optional<LastClone> last,
      Map<String, String> overrides,
      Map<String, String> requiredProperties) {
    Configuration sourceConf = session.hadoopConf(source.options());
    Configuration targetConf = target.conf();
    if (UserPaths.storedAt(source.root(), sourceConf, Access.READ)
        .overlaps(UserPaths.storedAt(target.root(), targetConf, Access.WRITE))) {
      throw new LakegateException(
          ErrorClass.LOCATION_OVERLAP,
          "Cannot clone %s onto %s: one lies in the other. Choose a target beside the source."
              .formatted(source.name(), target.name()));
    }
    target.snapshot().ifPresent(existing -> existing.deltaLog().protocolWrite(existing.protocol()));
    // Refuses bad properties before any file is copied.
    CloneCommit commit =
        new CloneCommit(session, source, target, shallow, overrides, requiredProperties);
    FilePlacer placer =
        new FilePlacer(
            source.root(), target.root(), shallow, source.writesOnce(), target.mayHoldCopies());
    Optional<List<FileChange>> appended =
        last.filter(clone -> clone.mirrors(source))
            .filter(
                clone ->
                    commit.tracksRows()
                        == RowId.isSupported(target.snapshot().orElseThrow().protocol()))
            .flatMap(clone -> source.appendedSince(clone.sourceVersion()))
            .filter(files -> targetFiles() + files.size() == source.totals().files())
            .map(files -> files.stream().map(placer::place).toList());
    JavaRDD<FileChange> changes =
        appended.isPresent()
            ? session.context().parallelize(appended.get(), 1)
            : compare(placer, commit.tracksRows()).persist(StorageLevel.MEMORY_AND_DISK());
    try {
      FileChange.Summary summary =
          appended.isPresent()
              ? appended.get().stream()
                  .map(FileChange::summary)
                  .reduce(FileChange.Summary.NONE, FileChange.Summary::plus)
              : changes
                  .map(FileChange::summary)
                  .fold(FileChange.Summary.NONE, FileChange.Summary::plus);
      boolean untouched = last.filter(clone -> clone.laterWrite().isEmpty()).isPresent();
      if (summary.changes() == 0 && untouched && commit.changesNothingButFiles()) {
        return new CloneResult(
            source.totals(), Totals.NONE, Totals.NONE, commit.existingDefinition());
      }
      // A clone that is only following its source has no rows of its own to protect.
      if (summary.removed().files() > 0 && !untouched) {
        DeltaLog.assertRemovable(target.snapshot().orElseThrow());
      }
      Totals copied =
          SparkErrors.guard(
              () ->
                  copy(
                      changes,
                      appended,
                      summary,
                      new DistributedCopy(session, sourceConf, targetConf)));
      DeltaDefinition definition =
          commit.write(
              appended.map(List::iterator).orElseGet(changes::toLocalIterator),
              summary.removed(),
              copied);
      return new CloneResult(source.totals(), summary.removed(), copied, definition);
    } finally {
      if (appended.isEmpty()) {
        changes.unpersist(false);
      }
    }
  }

  private JavaRDD<FileChange> compare(FilePlacer placer, boolean tracksRows) {
    long files = Math.max(source.totals().files(), targetFiles());
    int partitions = Math.toIntExact(1 + files / FILES_PER_PARTITION);
    JavaRDD<FileChange> wanted = source.files(partitions).map(placer::place);
    if (wanted.getNumPartitions() < partitions) {
      wanted = wanted.repartition(partitions);
    }
    if (target.snapshot().isEmpty()) {
      return wanted;
    }
    JavaPairRDD<URI, AddFile> present =
        target.snapshot().get().allFiles().javaRDD().coalesce(partitions).keyBy(AddFile::pathAsUri);
    return wanted
        .keyBy(change -> requireNonNull(change.added()).pathAsUri())
        .fullOuterJoin(present, partitions)
        .values()
        .flatMap(
            pair ->
                FileChange.between(pair._1().orNull(), pair._2().orNull(), tracksRows).stream()
                    .iterator());
  }

  private long targetFiles() {
    return target
        .snapshot()
        .map(snapshot -> new SnapshotSummary(snapshot).totals().files())
        .orElse(0L);
  }

  private Totals copy(
      JavaRDD<FileChange> changes,
      Optional<List<FileChange>> appended,
      FileChange.Summary summary,
      DistributedCopy copy)
      throws IOException {
    target.claim();
    if (summary.toCopy().files() + summary.vectors() == 0) {
      return Totals.NONE;
    }
    if (appended.isPresent() && summary.vectors() == 0) {
      return copy.run(
          appended.get().stream().flatMap(change -> Stream.ofNullable(change.data())).toList(),
          summary.toCopy(),
          done -> {});
    }
    JavaRDD<FileCopy> files =
        changes.flatMap(change -> Stream.ofNullable(change.data()).iterator());
    if (summary.vectors() > 0) {
      // One file holds the vectors of many data files.
      files =
          files.union(
              changes.flatMap(change -> Stream.ofNullable(change.vector()).iterator()).distinct());
    }
    return copy.run(files, summary.toCopy());
  }
}
