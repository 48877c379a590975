package dev.lakegate.fs;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lakegate.path.StorageUrl;
import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;

/**
 * The data files that this JVM has just written under names that are never used again. Spark and
 * Delta each ask for such a file's length as soon as it is closed, which needs no request.
 */
final class NewFiles {
  private static final Cache<StorageUrl, FileStatus> WRITTEN =
      Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(Duration.ofSeconds(10)).build();

  private NewFiles() {}

  static void add(Route route, long length) {
    // Delta takes a commit's time from the store's clock.
    if (route.writeOnce() && !route.url().key().contains("/_delta_log/")) {
      WRITTEN.put(
          route.url(),
          new FileStatus(length, false, 1, 32 << 20, System.currentTimeMillis(), route.asked()));
    }
  }

  static Optional<FileStatus> status(Route route) {
    return Optional.ofNullable(WRITTEN.getIfPresent(route.url()))
        .filter(status -> status.getPath().equals(route.asked()));
  }

  /** After any delete or rename. */
  static void forget() {
    WRITTEN.invalidateAll();
  }
}
