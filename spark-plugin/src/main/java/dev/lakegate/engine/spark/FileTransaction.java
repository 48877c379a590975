package dev.lakegate.engine.spark;

import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.FileTree;
import dev.lakegate.fs.Folder;
import dev.lakegate.fs.Staging;
import dev.lakegate.fs.WriteNotes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.jspecify.annotations.Nullable;

/** One write to a table that is not Delta, which its readers see whole or not at all. */
final class FileTransaction {
  /**
   * What an overwrite replaces.
   *
   * @param known the files that it may remove: those that it could read when it started
   * @param scope picks the files in its partitions from a listing, given the names that it added
   */
  record Replacement(
      Set<String> known, BiFunction<FileIndex, Set<String>, Map<String, FileTree.Entry>> scope) {}

  private final FileLayout layout;
  private final TableFiles files;
  private final Folder table;
  private final Folder staging;
  private final WriteNotes notes;
  private final @Nullable Replacement replacement;

  FileTransaction(Session session, FileLayout layout, @Nullable Replacement replacement) {
    this.layout = layout;
    this.files = new TableFiles(session, layout);
    this.table = layout.folder(session);
    this.staging = table.child(Staging.PREFIX + UUID.randomUUID());
    this.notes = new WriteNotes(table);
    this.replacement = replacement;
  }

  void write(Dataset<Row> data, Map<String, String> options) {
    try {
      SparkErrors.guard(() -> publish(stage(data, options)));
    } finally {
      Staging.discard(staging.path(""), table.conf());
    }
  }

  void writeNothing() {
    SparkErrors.guard(() -> publish(List.of()));
  }

  /** Returns the new files. Staging tells them from those of another writer. */
  private List<String> stage(Dataset<Row> data, Map<String, String> options) {
    data.write()
        .format(layout.format())
        .options(options)
        .options(layout.allOptions())
        .option(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, false)
        .option("path", staging.path("").toString())
        .partitionBy(layout.partitionColumns().toArray(String[]::new))
        .mode(SaveMode.Append)
        .save();
    return staging.list().keySet().stream()
        // Leaves out a committer's own files, and those of a failed attempt that ran on.
        .filter(file -> !file.matches("_[^/]*|(_temporary/|\\.).*"))
        .toList();
  }

  private List<String> publish(List<String> added) throws IOException {
    if (replacement == null && added.size() < 2) {
      putInPlace(added);
      return added;
    }
    String id = notes.begin(added);
    List<FileTree.Entry> removed;
    try {
      putInPlace(added);
      removed = replacement == null ? List.of() : replaced(id, added, replacement);
    } catch (Exception e) {
      throw withdrawn(id, added, e);
    }
    if (!Parallel.finish(() -> commit(id, added, removed))) {
      throw withdrawn(id, added, conflict());
    }
    return added;
  }

  private void putInPlace(List<String> added) throws IOException {
    Staging.publish(
        added.stream().collect(Collectors.toMap(staging::path, table::path)), table.conf());
  }

  /** Each writer adds before it looks, so of two that overlap one sees the other. */
  private List<FileTree.Entry> replaced(String id, List<String> added, Replacement wanted) {
    WriteNotes.Listed<org.apache.spark.sql.execution.datasources.v2.FileTable> now = files.list();
    Map<String, FileTree.Entry> old =
        new HashMap<>(wanted.scope().apply(now.listing().fileIndex(), Set.copyOf(added)));
    added.forEach(old::remove);
    if (!old.keySet().stream()
        .allMatch(name -> wanted.known().contains(name) || now.hidden().contains(name))) {
      throw conflict();
    }
    // Such a write may have been killed, so it is not waited for.
    now.uncommitted()
        .forEach(
            (other, theirs) -> {
              if (!other.equals(id)
                  && !Collections.disjoint(old.keySet(), theirs)
                  && !notes.abort(other, theirs)) {
                throw conflict();
              }
            });
    return List.copyOf(old.values());
  }

  private boolean commit(String id, List<String> added, List<FileTree.Entry> removed) {
    try {
      if (!notes.commit(id, added, removed)) {
        return false;
      }
    } catch (UncheckedIOException e) {
      throw incomplete("was not confirmed by the store. See whether the table has its rows", e);
    }
    try {
      notes.end(id, removed.stream().map(FileTree.Entry::relative).toList());
    } catch (IOException e) {
      throw incomplete("has taken effect, but old files remain until the next write", e);
    }
    return true;
  }

  /** Files that cannot be taken back stay hidden. */
  private RuntimeException withdrawn(String id, List<String> added, Exception failure) {
    try {
      try {
        // For a reader whose listing has caught the files.
        notes.abort(id, added);
      } finally {
        notes.end(id, added);
      }
    } catch (IOException | RuntimeException e) {
      failure.addSuppressed(e);
    }
    throw SparkErrors.raise(failure);
  }

  private LakegateException conflict() {
    return new LakegateException(
        ErrorClass.CONCURRENT_WRITE,
        "Another job wrote to %s at the same time, so this write was taken back. Run it again."
            .formatted(layout.handle().name()));
  }

  private LakegateException incomplete(String outcome, Exception cause) {
    return new LakegateException(
        ErrorClass.WRITE_INCOMPLETE,
        "The write to %s %s: %s".formatted(layout.handle().name(), outcome, cause.getMessage()));
  }
}
