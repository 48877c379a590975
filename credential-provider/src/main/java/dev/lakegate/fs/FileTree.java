package dev.lakegate.fs;

import dev.lakegate.catalog.Access;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.store.StoreClient;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.RemoteIterators;
import org.jspecify.annotations.Nullable;

/** Every file under a folder, listed in the way that is quickest on its store. */
public final class FileTree {
  /** Stores round their times to a second, and their clocks differ a little. */
  public static final long CLOCK_TOLERANCE_MILLIS = 2000;

  private static final int PARALLEL_LISTINGS = 32;

  /** An MD5, or one of the MD5s of parts. Azure's ETags are times, and do not match. */
  private static final Pattern DIGEST = Pattern.compile("\"?([0-9a-f]{32}(?:-\\d+)?)\"?");

  /**
   * One file.
   *
   * @param relative the path below the folder; empty if the folder is itself a file
   * @param digest S3's ETag, which two files share only if they have the same bytes
   */
  public record Entry(String relative, long length, long modified, @Nullable String digest)
      implements Serializable {
    public Entry(String relative, long length, long modified) {
      this(relative, length, modified, null);
    }
  }

  private FileTree() {}

  /** Nothing, if the folder does not exist. The files of unfinished copies are left out. */
  public static List<Entry> list(Path root, Configuration conf) throws IOException {
    FileSystem fs = root.getFileSystem(conf);

    List<Entry> files = new ArrayList<>();
    Consumer<FileStatus> add =
        status -> {
          if (!StoreClient.isTemporary(status.getPath().getName())) {
            files.add(
                new Entry(
                    relative(root, status.getPath()).orElse(""),
                    status.getLen(),
                    status.getModificationTime(),
                    digest(status)));
          }
        };
    if (!fs.exists(root)) {
      return files;
    }
    try (Route route = new Router(conf).route(root, Access.READ)) {
      if (route.client().isFlat()) {
        RemoteIterators.foreach(fs.listFiles(root, true), add::accept);
      } else {
        walk(fs, root, add);
      }
    }
    return files;
  }

  private static @Nullable String digest(FileStatus status) {
    String etag = status instanceof EtagSource tagged ? tagged.getEtag() : null;
    Matcher matcher = DIGEST.matcher(etag == null ? "" : etag);
    return matcher.matches() ? matcher.group(1) : null;
  }

  /** The part of a path below a folder. Empty if the path is not below it. */
  public static Optional<String> relative(Path folder, Path path) {
    String above = folder.toUri().getPath();
    String prefix = above.endsWith("/") ? above : above + "/";
    return Optional.of(path.toUri().getPath())
        .filter(text -> text.startsWith(prefix))
        .map(text -> text.substring(prefix.length()));
  }

  private static void walk(FileSystem fs, Path root, Consumer<FileStatus> add) throws IOException {
    List<Path> level = List.of(root);
    while (!level.isEmpty()) {
      Queue<FileStatus> found = new ConcurrentLinkedQueue<>();
      Parallel.forEachIo(
          level.iterator(),
          PARALLEL_LISTINGS,
          folder -> {
            try {
              found.addAll(List.of(fs.listStatus(folder)));
            } catch (FileNotFoundException e) {
              // A writer has removed a subfolder since its parent was listed.
              if (folder.equals(root)) {
                throw e;
              }
            }
          });
      found.stream().filter(FileStatus::isFile).forEach(add);
      level = found.stream().filter(FileStatus::isDirectory).map(FileStatus::getPath).toList();
    }
  }
}
