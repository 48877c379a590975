package dev.lakegate.sql.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.FileTree;
import dev.lakegate.sql.UserPaths;
import dev.lakegate.sql.ingest.value.DateOrder;
import dev.lakegate.sql.ingest.value.Moments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;

/** Finds the data files that paths, folders and globs stand for. */
final class SourceListing {
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
  private static final Pattern NOT_DATA =
      Pattern.compile(
          "\\..*|_[^=]*|~\\$.*|.*\\._COPYING_|.*_\\$folder\\$|(?i)thumbs\\.db|desktop\\.ini");
  private static final int PARALLEL_LISTINGS = 32;

  private final Configuration conf;
  private final ReadOptions options;

  SourceListing(Configuration conf, ReadOptions options) {
    this.conf = conf;
    this.options = options;
  }

  /** Each file once, in the order of the paths and then by name. Never empty. */
  List<SourceFile> list(List<Path> paths) {
    List<SourceFile> found =
        Parallel.map(paths, PARALLEL_LISTINGS, path -> SparkErrors.guard(() -> under(path, path)))
            .stream()
            .flatMap(List::stream)
            .toList();
    return selected(found, paths);
  }

  /**
   * The files in a folder that match a glob. They are named from that folder, so that their
   * partition values and their keys in a load history do not depend on how they were chosen.
   */
  List<SourceFile> matching(Path folder, Optional<String> glob) {
    Path path = glob.map(pattern -> UserPaths.below(folder, pattern)).orElse(folder);
    return selected(SparkErrors.guard(() -> under(folder, path)), List.of(path));
  }

  /** The files of these names in a folder. */
  List<SourceFile> named(Path folder, List<String> names) {
    List<SourceFile> found =
        Parallel.map(
            names,
            PARALLEL_LISTINGS,
            name -> {
              Path path = UserPaths.below(folder, name);
              FileStatus status =
                  SparkErrors.guard(() -> status(path))
                      .filter(FileStatus::isFile)
                      .orElseThrow(() -> UserPaths.notFound(path.toString()));
              Optional<String> below = FileTree.relative(folder, path);
              return new SourceFile(
                  below.isPresent() ? folder : path,
                  below.orElse(""),
                  status.getLen(),
                  status.getModificationTime());
            });
    return selected(found, List.of(folder));
  }

  private List<SourceFile> selected(List<SourceFile> found, List<Path> paths) {
    Optional<GlobPattern> filter = options.text("pathGlobFilter").map(GlobPattern::new);
    long after = millis("modifiedAfter").orElse(Long.MIN_VALUE);
    long before = millis("modifiedBefore").orElse(Long.MAX_VALUE);
    Set<String> seen = new HashSet<>();
    List<SourceFile> files =
        found.stream()
            .filter(file -> filter.map(glob -> glob.matches(file.name())).orElse(true))
            .filter(file -> file.modified() > after && file.modified() < before)
            .filter(file -> file.length() > 0 && seen.add(file.toString()))
            .toList();
    if (files.isEmpty()) {
      Optional<SourceFile> empty = found.stream().filter(file -> file.length() == 0).findFirst();
      throw new LakegateException(
          ErrorClass.NO_FILES_TO_READ,
          "There are no files to read at %s: %s. Check the path with LIST."
              .formatted(
                  paths.stream().map(Path::toString).collect(joining(", ")),
                  found.isEmpty()
                      ? "it is empty, but for any names that start with _ or a dot"
                      : empty
                          .map(file -> file + " is empty")
                          .orElse("the options leave out every file")));
    }
    return files;
  }

  private Optional<Long> millis(String option) {
    return options
        .text(option)
        .map(
            text -> {
              Long micros =
                  requireNonNull(new Moments(List.of()).read(text, DateOrder.EITHER))
                      .micros(options.zone());
              if (micros == null) {
                throw LoadErrors.invalid(
                    "The option %s cannot be '%s', a time that the clocks of %s skipped. Add an offset, such as +01:00."
                        .formatted(option, text, options.zone()));
              }
              return micros / 1000;
            });
  }

  private Optional<FileStatus> status(Path path) throws IOException {
    return Globs.status(path.getFileSystem(conf), path);
  }

  /** The files that a path stands for, named from the folder if they are in it. */
  private List<SourceFile> under(Path folder, Path path) throws IOException {
    String text = path.toUri().getPath();
    Matcher glob = GLOB.matcher(text);
    // A name may have brackets in it and be no glob.
    Optional<FileStatus> literal = text.contains("*") ? Optional.empty() : status(path);
    List<SourceFile> files = new ArrayList<>();
    if (literal.isPresent()) {
      collect(
          FileTree.relative(folder, path).isPresent() ? folder : path, path, literal.get(), files);
    } else if (glob.find()) {
      String base = text.substring(0, text.lastIndexOf('/', glob.start()) + 1);
      Path root = new Path(path.toUri().getScheme(), path.toUri().getAuthority(), base);
      List<FileStatus> matches =
          Globs.matches(path.getFileSystem(conf), root, text.substring(base.length()));
      if (matches.isEmpty()) {
        throw UserPaths.notFound(path.toString());
      }
      for (FileStatus match : matches) {
        collect(FileTree.relative(folder, root).isPresent() ? folder : root, root, match, files);
      }
    } else {
      throw UserPaths.notFound(path.toString());
    }
    files.sort(Comparator.comparing(SourceFile::relative));
    return files;
  }

  /** Names that mark what is not data count only below {@code typed}, which the user spelt out. */
  private void collect(Path root, Path typed, FileStatus status, List<SourceFile> files)
      throws IOException {
    String relative = FileTree.relative(root, status.getPath()).orElse("");
    int spelt = typed.depth() - root.depth();
    List<FileTree.Entry> entries =
        status.isFile()
            ? List.of(new FileTree.Entry("", status.getLen(), status.getModificationTime()))
            : FileTree.list(status.getPath(), conf);
    boolean recursive = options.flag("recursiveFileLookup").orElse(true);
    for (FileTree.Entry entry : entries) {
      String below =
          relative
              + (relative.isEmpty() || entry.relative().isEmpty() ? "" : "/")
              + entry.relative();
      List<String> segments = List.of(below.split("/", -1));
      if (segments.contains("_delta_log")) {
        throw LoadErrors.malformed(
            root,
            "it holds a Delta table, whose files include rows that were deleted. Read that with delta.`path`, or CLONE it.");
      }
      boolean reached = recursive || entry.relative().matches("([^/]*=[^/]*/)*[^/]*");
      if (reached && segments.stream().skip(spelt).noneMatch(NOT_DATA.asMatchPredicate())) {
        files.add(new SourceFile(root, below, entry.length(), entry.modified()));
      }
    }
  }
}
