package dev.lakegate.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.output.DeferredFileOutputStream;

/**
 * Content that is gathered before it is uploaded: in memory, or past a limit in a temporary file.
 */
public final class Spool implements StoreClient.Content, AutoCloseable {
  private final DeferredFileOutputStream bytes;

  public Spool(String filePrefix, int maxBytesInMemory) {
    this.bytes =
        DeferredFileOutputStream.builder()
            .setThreshold(maxBytesInMemory)
            .setPrefix(filePrefix)
            .get();
  }

  /** Must be closed before the content is opened. */
  public OutputStream output() {
    return bytes;
  }

  public long length() {
    return bytes.getByteCount();
  }

  @Override
  public InputStream open() throws IOException {
    return bytes.toInputStream();
  }

  /** A temporary file that stays must not fail an upload that has succeeded. */
  @Override
  public void close() {
    FileUtils.deleteQuietly(bytes.getFile());
  }
}
