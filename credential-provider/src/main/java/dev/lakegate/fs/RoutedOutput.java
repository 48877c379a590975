package dev.lakegate.fs;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;

/** A store's output stream, which keeps its client open until it is closed. */
final class RoutedOutput extends FSDataOutputStream {
  private final Route route;
  private boolean closed;

  RoutedOutput(FSDataOutputStream stored, FileSystem.Statistics statistics, Route route) {
    super(stored, statistics, stored.getPos());
    this.route = route;
  }

  @Override
  public void close() throws IOException {
    // A store's second close succeeds even if the first failed.
    boolean first = !closed;
    closed = true;
    try (route) {
      super.close();
      if (first) {
        NewFiles.add(route, getPos());
      }
    }
  }
}
