package dev.lakegate.store;

import dev.lakegate.path.StorageUrl;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A store under one credential: its Hadoop file system, and whole-object transfers that skip the
 * probes which a file system must make. This base does them through the file system; the clouds
 * override them with single requests.
 */
public class StoreClient implements Closeable {
  /** Bytes to upload. A retry opens them again. */
  public interface Content {
    InputStream open() throws IOException;
  }

  /**
   * An open read, and what the store says of the whole object.
   *
   * @param version changes whenever the object does
   * @param md5 in hexadecimal, if the store has it
   */
  public record Download(
      InputStream body, long objectLength, long modified, String version, Optional<String> md5) {}

  /** An upload in parts, which may go in parallel. Nothing shows until it is completed. */
  public interface Upload {
    /** Returns the part's MD5 in hexadecimal, if the store gives it. */
    Optional<String> part(int index, Content content, long length) throws IOException;

    void complete(int parts) throws IOException;

    void abort() throws IOException;
  }

  public static final long TO_END = -1;

  private final FileSystem fs;

  public StoreClient(FileSystem fs) {
    this.fs = fs;
  }

  public FileSystem fs() {
    return fs;
  }

  /** The path by which {@link #fs} knows a URL. */
  public Path path(StorageUrl url) {
    URI uri = fs.getUri();
    return new Path(uri.getScheme(), uri.getAuthority(), "/" + url.key());
  }

  /** The object's length, or empty if there is none. */
  public OptionalLong length(StorageUrl url) throws IOException {
    try {
      return OptionalLong.of(head(url));
    } catch (FileNotFoundException e) {
      return OptionalLong.empty();
    }
  }

  long head(StorageUrl url) throws IOException {
    return fs.getFileStatus(path(url)).getLen();
  }

  /** Reads {@code length} bytes from {@code offset}, or fewer if the object ends first. */
  public Download get(StorageUrl url, long offset, long length) throws IOException {
    FileStatus status = fs.getFileStatus(path(url));
    FSDataInputStream in = fs.open(path(url));
    in.seek(offset);
    InputStream body =
        length == TO_END
            ? in
            : BoundedInputStream.builder().setInputStream(in).setMaxCount(length).get();
    long modified = status.getModificationTime();
    return new Download(body, status.getLen(), modified, Long.toString(modified), Optional.empty());
  }

  /**
   * Writes a whole object, which readers see complete or not at all.
   *
   * @param md5 what the content must hash to; a store that can, refuses anything else
   * @return the stored object's MD5 in hexadecimal, if the store gives it
   * @throws FileAlreadyExistsException if {@code ifAbsent} is set and the object exists
   */
  public Optional<String> put(
      StorageUrl url, Content content, long length, Optional<String> md5, boolean ifAbsent)
      throws IOException {
    Path target = path(url);
    Path temporary = new Path(target.getParent(), temporaryName(target.getName()));
    try {
      try (InputStream in = content.open();
          OutputStream out = fs.create(temporary, true)) {
        in.transferTo(out);
      }
      if (!ifAbsent) {
        fs.delete(target, false);
      }
      if (!fs.rename(temporary, target)) {
        throw fs.exists(target)
            ? new FileAlreadyExistsException(url.toString())
            : new IOException("Cannot rename a temporary file to " + url);
      }
      return Optional.empty();
    } finally {
      fs.delete(temporary, false);
    }
  }

  /** Whether {@link #put} itself refuses content that does not match the MD5 it is given. */
  public boolean verifiesMd5() {
    return false;
  }

  /** Empty if the store has no uploads in parts. */
  public Optional<Upload> startUpload(StorageUrl url) throws IOException {
    return Optional.empty();
  }

  /**
   * Has the store copy an object itself, if the two credentials allow that.
   *
   * @return false if they do not, and nothing was copied
   */
  public boolean copyWithin(StoreClient source, StorageUrl from, StorageUrl to, long length)
      throws IOException {
    return false;
  }

  /** Creates a file under a name that is known to be free, which needs no look first. */
  public FSDataOutputStream createUnique(StorageUrl url, boolean overwrite) throws IOException {
    return fs.create(path(url), overwrite);
  }

  /** Puts a finished file under its real name. The staged one may remain. */
  public void publish(StorageUrl staged, StorageUrl target) throws IOException {
    fs.mkdirs(path(target).getParent());
    if (!fs.rename(path(staged), path(target))) {
      throw new IOException("Cannot move the new file " + target + " into place");
    }
  }

  /** The status that opens the version of a file that a download saw, and no later one. */
  public FileStatus status(StorageUrl url, Download seen) {
    return new FileStatus(seen.objectLength(), false, 1, 0, seen.modified(), path(url));
  }

  /** Whether one GET of a file's start tells all that opening it must find out. */
  public boolean opensWithGet() {
    return false;
  }

  /** Whether folders are only prefixes: none need be made, and one listing gives a whole tree. */
  public boolean isFlat() {
    return false;
  }

  /** The files of a folder whose names sort at or after {@code firstName}, in any order. */
  public List<FileStatus> listFrom(StorageUrl folder, String firstName) throws IOException {
    return Stream.of(fs.listStatus(path(folder)))
        .filter(status -> status.getPath().getName().compareTo(firstName) >= 0)
        .toList();
  }

  /** Spark and Delta pass over names that start with a dot. */
  static String temporaryName(String name) {
    return ".lakegate-" + UUID.randomUUID() + "-" + Integer.toHexString(name.hashCode()) + ".tmp";
  }

  public static boolean isTemporary(String name) {
    return name.startsWith(".lakegate-") && name.endsWith(".tmp");
  }

  @Override
  public void close() throws IOException {
    fs.close();
  }
}
