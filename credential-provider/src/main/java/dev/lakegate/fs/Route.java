package dev.lakegate.fs;

import dev.lakegate.access.Lease;
import dev.lakegate.access.Scope;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.store.StoreClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The way from a path that a user wrote to the store that holds it. Close it to let go of the
 * store's client.
 *
 * @param url where the data really is
 * @param lease the credential's terms; empty for a path that the catalog does not govern
 * @param writeOnce true in a Delta table or a job's staging folder, where no name is used twice
 */
public record Route(
    Path asked,
    StorageUrl url,
    StoreClient client,
    Optional<Lease> lease,
    boolean writeOnce,
    Runnable release)
    implements AutoCloseable {

  public FileSystem fs() {
    return client.fs();
  }

  /** The path to give {@link #fs}. */
  public Path path() {
    return client.path(url);
  }

  /**
   * Writes the whole file in one step.
   *
   * @throws FileAlreadyExistsException if the name holds other bytes, which may not be replaced
   */
  public void put(StoreClient.Content content, long length, boolean overwrite) throws IOException {
    try {
      client.put(url, content, length, Optional.empty(), !overwrite);
    } catch (FileAlreadyExistsException e) {
      // A write whose reply was lost finds itself when retried. Calling that a conflict would have
      // Delta commit the same rows again.
      try (InputStream stored = client.get(url, 0, StoreClient.TO_END).body();
          InputStream ours = content.open()) {
        if (!IOUtils.contentEquals(stored, ours)) {
          throw e;
        }
      }
    }
  }

  /**
   * Whether this is the top folder of a volume, which exists even while nothing is stored in it.
   */
  boolean isVolumeRoot() {
    return lease
        .filter(held -> held.scope() instanceof Scope.OfVolume && held.root().equals(url))
        .isPresent();
  }

  /** A status of the store's, with its path spelt as the user's was. */
  public FileStatus spelt(FileStatus stored) {
    if (lease.isEmpty()) {
      return stored;
    }
    URI base = asked.toUri();
    String below = stored.getPath().toUri().getPath().substring(url.key().length() + 1);
    Path path = new Path(base.getScheme(), base.getAuthority(), base.getPath() + below);
    // Owner and mode are left out: the catalog decides access, and a local file's take a process to
    // read.
    return new FileStatus(
        stored.getLen(),
        stored.isDirectory(),
        1,
        stored.getBlockSize(),
        stored.getModificationTime(),
        path);
  }

  @Override
  public void close() {
    release.run();
  }
}
