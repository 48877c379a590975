package dev.lakegate.sql.ingest.text;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.compress.Decompressor;

/**
 * Hadoop's framing of Snappy and LZ4: blocks that start with their unpacked length, made of chunks
 * that start with their packed length. Hadoop's own reader takes a cut or a failed read for the
 * end.
 */
final class HadoopBlocks extends InputStream {
  private final DataInputStream packed;
  private final Decompressor decompressor;
  private int leftInBlock;

  HadoopBlocks(BufferedInputStream packed, Decompressor decompressor) {
    this.packed = new DataInputStream(packed);
    this.decompressor = decompressor;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = 0;
    while (count == 0 && length > 0) {
      if (leftInBlock == 0 && !startBlock()) {
        return -1;
      }
      if (decompressor.needsInput()) {
        readChunk();
      }
      count = decompressor.decompress(into, offset, length);
    }
    leftInBlock -= count;
    return count;
  }

  /** False at the end of the file. */
  private boolean startBlock() throws IOException {
    while (leftInBlock == 0) {
      packed.mark(1);
      if (packed.read() < 0) {
        return false;
      }
      packed.reset();
      leftInBlock = packed.readInt();
    }
    return true;
  }

  private void readChunk() throws IOException {
    int length = packed.readInt();
    byte[] chunk = packed.readNBytes(length);
    if (chunk.length < length) {
      throw new EOFException();
    }
    decompressor.setInput(chunk, 0, length);
  }

  @Override
  public void close() throws IOException {
    packed.close();
  }
}
