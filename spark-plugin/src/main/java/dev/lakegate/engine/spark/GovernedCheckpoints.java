package dev.lakegate.engine.spark;

import static java.util.Objects.requireNonNullElse;

import dev.lakegate.catalog.Access;
import dev.lakegate.fs.Route;
import dev.lakegate.fs.Router;
import dev.lakegate.fs.Routing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.spark.sql.execution.streaming.checkpointing.CheckpointFileManager;
import org.jspecify.annotations.Nullable;

/**
 * Writes streams' checkpoints and Delta's checksum files. On governed storage a small file is one
 * conditional PUT. Spark's own way, a rename, takes some twenty requests on S3 and is not atomic
 * there.
 */
public final class GovernedCheckpoints implements CheckpointFileManager {
  static final String SETTING = "spark.sql.streaming.checkpointFileManagerClass";

  private static final int MAX_BYTES_IN_MEMORY = 8 << 20;

  private final Configuration conf;
  private final CheckpointFileManager stock;

  public GovernedCheckpoints(Path folder, Configuration conf) {
    this.conf = new Configuration(conf);
    this.conf.unset(SETTING);
    this.stock = CheckpointFileManager.create(folder, this.conf);
  }

  @Override
  public CancellableFSDataOutputStream createAtomic(Path path, boolean overwrite) {
    if (!Routing.governs(conf, path)) {
      return stock.createAtomic(path, overwrite);
    }
    PendingFile file = new PendingFile(path, overwrite);
    return new CancellableFSDataOutputStream(file) {
      @Override
      public void cancel() {
        file.cancel();
      }
    };
  }

  /** Held in memory until it is closed, or grows large enough to be left to Spark. */
  private final class PendingFile extends ThresholdingOutputStream {
    private final Path path;
    private final boolean overwrite;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile @Nullable CancellableFSDataOutputStream large;

    PendingFile(Path path, boolean overwrite) {
      super(MAX_BYTES_IN_MEMORY);
      this.path = path;
      this.overwrite = overwrite;
    }

    @Override
    protected OutputStream getOutputStream() {
      return requireNonNullElse(large, held);
    }

    @Override
    protected void thresholdReached() throws IOException {
      large = stock.createAtomic(path, overwrite);
      held.writeTo(large);
    }

    @Override
    public void close() throws IOException {
      if (ended.getAndSet(true)) {
        return;
      }
      if (large != null) {
        large.close();
        return;
      }
      byte[] bytes = held.toByteArray();
      try (Route route =
          new Router(conf).route(path.getFileSystem(conf).makeQualified(path), Access.WRITE)) {
        route.put(() -> new ByteArrayInputStream(bytes), bytes.length, overwrite);
      }
    }

    void cancel() {
      if (!ended.getAndSet(true) && large != null) {
        large.cancel();
      }
    }
  }

  @Override
  public FSDataInputStream open(Path path) {
    return stock.open(path);
  }

  @Override
  public FileStatus[] list(Path path, PathFilter filter) {
    return stock.list(path, filter);
  }

  @Override
  public void mkdirs(Path path) {
    stock.mkdirs(path);
  }

  @Override
  public boolean exists(Path path) {
    return stock.exists(path);
  }

  @Override
  public void delete(Path path) {
    stock.delete(path);
  }

  @Override
  public boolean isLocal() {
    return stock.isLocal();
  }

  @Override
  public Path createCheckpointDirectory() {
    return stock.createCheckpointDirectory();
  }

  @Override
  public void close() {
    stock.close();
  }
}
