package dev.lakegate.fs;

import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.jspecify.annotations.Nullable;

/** A listed file under the name that was asked for, with the ETag that its store gave. */
final class TaggedStatus extends LocatedFileStatus implements EtagSource {
  private static final long serialVersionUID = 1;

  private final @Nullable String etag;

  TaggedStatus(FileStatus spelt, LocatedFileStatus stored) {
    super(spelt, stored.getBlockLocations());
    this.etag = stored instanceof EtagSource tagged ? tagged.getEtag() : null;
  }

  @Override
  public @Nullable String getEtag() {
    return etag;
  }
}
