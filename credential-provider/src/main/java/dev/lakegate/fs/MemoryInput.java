package dev.lakegate.fs;

import java.io.EOFException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSInputStream;

/** Hadoop's seekable stream, over bytes that are in memory. */
final class MemoryInput extends FSInputStream {
  private final ByteBuffer bytes;

  MemoryInput(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  @Override
  public int read() {
    return bytes.hasRemaining() ? bytes.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    int count = Math.min(length, bytes.remaining());
    bytes.get(into, offset, count);
    return count == 0 && length > 0 ? -1 : count;
  }

  @Override
  public int available() {
    return bytes.remaining();
  }

  @Override
  public void seek(long position) throws EOFException {
    if (position < 0 || position > bytes.limit()) {
      throw new EOFException("Cannot seek to " + position + " in " + bytes.limit() + " bytes");
    }
    bytes.position((int) position);
  }

  @Override
  public long getPos() {
    return bytes.position();
  }

  @Override
  public boolean seekToNewSource(long position) {
    return false;
  }
}
