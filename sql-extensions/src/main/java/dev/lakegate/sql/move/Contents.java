package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNull;

import dev.lakegate.catalog.DeltaTables;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.engine.delta.LogFacts;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.FileTree;
import dev.lakegate.fs.Folder;
import dev.lakegate.fs.WriteNotes;
import dev.lakegate.sql.copy.Totals;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The files that make up an object at one moment.
 *
 * @param version for a Delta table, the version that the files are whole for
 * @param files by the name of the copy, which for an unpublished commit is its published name
 */
record Contents(
    long version, NavigableMap<String, FileTree.Entry> files, Optional<String> lastCheckpoint) {
  /** The object while it has the name {@code now}. A table's {@code version} may be given. */
  static Contents of(Move move, Member member, ObjectName now, OptionalLong version) {
    Folder folder = move.folder(member, Side.OLD);
    if (!member.kind().isDelta()) {
      return new Contents(Manifest.NO_VERSION, list(move, member, Side.OLD), Optional.empty());
    }
    // In this order each step sees all that the one before refers to: a checkpoint follows its
    // commit, and a commit its data files.
    Optional<String> lastCheckpoint = folder.text(LogNames.LAST_CHECKPOINT);
    Log log = Log.of(move, member, folder, now, version);
    NavigableMap<String, FileTree.Entry> listed = list(move, member, Side.OLD);
    NavigableMap<String, FileTree.Entry> files = new TreeMap<>(listed);
    files
        .keySet()
        .removeIf(name -> LogNames.isWrittenAnew(name) || LogNames.version(name) > log.version());
    log.unpublished()
        .forEach(
            (name, staged) ->
                Optional.ofNullable(listed.get(staged))
                    .ifPresent(file -> files.putIfAbsent(name, file)));
    Stream.concat(Stream.of(LogNames.commit(log.version())), log.unpublished().keySet().stream())
        .filter(name -> !files.containsKey(name))
        .findAny()
        .ifPresent(
            name -> {
              throw new LakegateException(
                  ErrorClass.MOVE_BLOCKED,
                  "The Delta log at %s is missing, or lacks a commit. Restore it, or drop the %s."
                      .formatted(folder.url(), member));
            });
    if (member.kind() == Kind.MANAGED_TABLE
        && files.keySet().stream()
            .anyMatch(name -> LogNames.version(name) >= 0 && name.endsWith(".parquet"))) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "The log of the %s has a Parquet checkpoint, in which the catalog's table id cannot be changed. Replace the table by a DEEP CLONE of it first."
              .formatted(member));
    }
    return new Contents(log.version(), files, lastCheckpoint);
  }

  /**
   * Where a table's log ends.
   *
   * @param unpublished the staged files of commits that the catalog holds, by their published names
   */
  record Log(long version, Map<String, String> unpublished) {
    static Log of(Move move, Member member, Folder folder, ObjectName now, OptionalLong known) {
      if (member.kind() != Kind.MANAGED_TABLE) {
        return new Log(known.orElseGet(() -> LogNames.newest(folder, 0)), Map.of());
      }
      DeltaTables.State state = move.client().deltaTables().load(now);
      if (!state.id().equals(member.id())) {
        throw member.securable().missing();
      }
      Map<String, String> unpublished = new HashMap<>();
      state
          .unpublished()
          .forEach(
              commit ->
                  unpublished.put(
                      LogNames.commit(commit.version()),
                      LogNames.STAGED + "/" + commit.fileName()));
      // The catalog says 0 until it has ratified a commit, even of a table that came with a
      // history.
      return new Log(
          state.latestVersion() > 0 ? state.latestVersion() : LogNames.newest(folder, 0),
          unpublished);
    }
  }

  /** All files on one side. Of a table that is not Delta, those that its writers have committed. */
  static NavigableMap<String, FileTree.Entry> list(Move move, Member member, Side side) {
    Folder folder = move.folder(member, side);
    NavigableMap<String, FileTree.Entry> files =
        member.isFileTable() ? new WriteNotes(folder).committedFiles() : folder.list();
    if (member.url(Side.OLD).isLocal() || move.ends().to().isLocal()) {
      // Hadoop hides these on a local disk, and holds the file beside one to its checksum.
      files.keySet().removeIf(name -> name.matches("(.*/)?\\.[^/]*\\.crc"));
    }
    return files;
  }

  Totals totals() {
    return Totals.of(files.values(), FileTree.Entry::length);
  }

  /** Without the data files that only versions before {@code live} need. */
  Contents current(LogFacts.LiveFiles live, Folder table) {
    Set<String> needed = new HashSet<>();
    live.paths().stream()
        .filter(path -> !path.isAbsolute())
        .forEach(path -> needed.add(path.toUri().getPath()));
    List<String> absent =
        needed.stream().filter(name -> !files.containsKey(name)).sorted().toList();
    if (!absent.isEmpty()) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "Version %d at %s needs files that are not there (%s). Restore them, or move with history."
              .formatted(live.version(), table.url(), Texts.listed(absent)));
    }
    for (long next = live.version() + 1; next <= version; next++) {
      String commit = requireNonNull(files.get(LogNames.commit(next))).relative();
      needed.addAll(
          LogText.lines(
              table,
              commit,
              lines ->
                  lines
                      .flatMap(LogFacts::filesAddedBy)
                      .map(path -> path.toUri().getPath())
                      .toList()));
    }
    NavigableMap<String, FileTree.Entry> kept = new TreeMap<>(files);
    kept.keySet().removeIf(name -> !LogNames.inLog(name) && !needed.contains(name));
    return new Contents(version, kept, lastCheckpoint);
  }
}
