package dev.lakegate.sql.ingest;

import dev.lakegate.sql.UserPaths;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/** Expands a glob as Hadoop does. Hadoop's own fails if any name that it passes has a colon. */
final class Globs {
  private Globs() {}

  /** What a relative pattern matches below a folder. */
  static List<FileStatus> matches(FileSystem fs, Path folder, String pattern) throws IOException {
    List<FileStatus> matches = new ArrayList<>();
    for (String alternative : GlobExpander.expand(pattern)) {
      List<String> steps =
          Stream.of(alternative.split("/", -1)).filter(step -> !step.isEmpty()).toList();
      descend(fs, folder, steps, matches);
    }
    return matches;
  }

  private static void descend(FileSystem fs, Path at, List<String> steps, List<FileStatus> matches)
      throws IOException {
    if (steps.isEmpty()) {
      status(fs, at).ifPresent(matches::add);
      return;
    }
    GlobFilter filter = new GlobFilter(steps.get(0));
    List<String> rest = steps.subList(1, steps.size());
    if (!filter.hasPattern()) {
      descend(fs, UserPaths.below(at, steps.get(0).replaceAll("\\\\(.)", "$1")), rest, matches);
      return;
    }
    for (FileStatus child : children(fs, at)) {
      child.setPath(UserPaths.below(at, child.getPath().getName()));
      boolean matched = filter.accept(child.getPath());
      if (matched && rest.isEmpty()) {
        matches.add(child);
      } else if (matched && child.isDirectory()) {
        descend(fs, child.getPath(), rest, matches);
      }
    }
  }

  /** None for a missing path, or for a file, which a listing would give as its own child. */
  private static List<FileStatus> children(FileSystem fs, Path folder) throws IOException {
    try {
      return Stream.of(fs.listStatus(folder))
          .filter(child -> child.getPath().depth() > folder.depth())
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  /** Empty if nothing is at this very path. */
  static Optional<FileStatus> status(FileSystem fs, Path path) throws IOException {
    try {
      return Optional.of(fs.getFileStatus(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }
}
