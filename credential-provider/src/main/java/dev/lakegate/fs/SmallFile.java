package dev.lakegate.fs;

import dev.lakegate.store.StoreClient;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A small file, fetched whole. Parquet asks for a file's status, then its footer, then its columns;
 * this answers all of them from one GET.
 */
public final class SmallFile {
  private static final int MAX_BYTES = 4 << 20;

  /** The engine says which file, if any, this thread is about to scan from its start. */
  public interface Expectation {
    /** The number of bytes that will be scanned, if this is that file. */
    OptionalLong lengthOf(Path path);
  }

  private static volatile Expectation expectation = path -> OptionalLong.empty();

  private SmallFile() {}

  public static void expectFrom(Expectation source) {
    expectation = source;
  }

  /** A file's first bytes, and the store's status that came with them. */
  record Start(FileStatus status, ByteBuffer bytes) {
    /** Empty for a failure that the store's own stream should retry or explain. */
    static Optional<Start> fetch(Route route, int length) throws FileNotFoundException {
      try {
        StoreClient.Download download = route.client().get(route.url(), 0, length);
        try (InputStream body = download.body()) {
          return Optional.of(
              new Start(
                  route.client().status(route.url(), download),
                  ByteBuffer.wrap(body.readNBytes(length))));
        }
      } catch (FileNotFoundException e) {
        throw e;
      } catch (IOException e) {
        return Optional.empty();
      }
    }

    boolean isWhole() {
      return bytes.limit() == status.getLen();
    }
  }

  static FSDataInputStream stream(ByteBuffer bytes) {
    return new FSDataInputStream(new MemoryInput(bytes.duplicate()));
  }

  /** Holds the file between the status call and the open call of one reader. */
  static final class Slot {
    private record Fetched(Path path, ByteBuffer bytes) {}

    private volatile @Nullable Fetched fetched;

    Optional<FileStatus> fetchIfExpected(Route route) throws IOException {
      fetched = null;
      boolean worthIt = route.lease().isPresent() && !route.url().isLocal();
      long expected = worthIt ? expectation.lengthOf(route.asked()).orElse(0) : 0;
      if (expected <= 0 || expected > MAX_BYTES) {
        return Optional.empty();
      }
      Optional<Start> start = Start.fetch(route, (int) expected);
      fetched =
          start
              .filter(Start::isWhole)
              .map(whole -> new Fetched(route.asked(), whole.bytes()))
              .orElse(null);
      return start.map(Start::status).map(route::spelt);
    }

    Optional<FSDataInputStream> open(Path path) {
      return Optional.ofNullable(fetched)
          .filter(file -> file.path().equals(path) && expectation.lengthOf(path).isPresent())
          .map(file -> stream(file.bytes()));
    }
  }
}
