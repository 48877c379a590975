package dev.lakegate.sql.ingest.text;

import java.io.Serializable;

/** Part of a file. It stands for the lines that start in it. */
public record ByteRange(long start, long end) implements Serializable {
  public static final ByteRange WHOLE = new ByteRange(0, Long.MAX_VALUE);

  public boolean isFirst() {
    return start == 0;
  }
}
