package dev.lakegate.store;

import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Hadoop's local file system, whose own name for a checksum file fails on a colon. */
public class AnyNameLocalFileSystem extends LocalFileSystem {
  public AnyNameLocalFileSystem(FileSystem disk) {
    super(disk);
  }

  @Override
  public Path getChecksumFile(Path file) {
    return new Path(file.getParent(), new Path(null, null, "." + file.getName() + ".crc"));
  }
}
