package dev.lakegate.engine.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.Access;
import dev.lakegate.fs.CommitTimes;
import dev.lakegate.fs.Route;
import dev.lakegate.fs.Router;
import dev.lakegate.fs.Routing;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.UserPaths;
import dev.lakegate.store.Spool;
import dev.lakegate.store.StoreClient;
import io.delta.storage.AzureLogStore;
import io.delta.storage.CloseableIterator;
import io.delta.storage.GCSLogStore;
import io.delta.storage.HDFSLogStore;
import io.delta.storage.LineCloseableIterator;
import io.delta.storage.LogStore;
import io.delta.storage.S3SingleDriverLogStore;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.util.FileNames;

/**
 * Delta's log on governed storage. A commit is one conditional write, so writers in different
 * processes exclude each other on every store. Other paths go to the log store that Delta would
 * use.
 */
public final class GovernedLogStore extends LogStore {
  private static final int MAX_BYTES_IN_MEMORY = 8 << 20;
  private static final AtomicLong WRITES = new AtomicLong();

  private final Map<String, LogStore> stock = new ConcurrentHashMap<>();

  public GovernedLogStore(Configuration conf) {
    super(conf);
  }

  /** Grows whenever this JVM commits to any governed table. */
  static long writes() {
    return WRITES.get();
  }

  static void noteWrite() {
    WRITES.incrementAndGet();
  }

  private Optional<LogStore> stockFor(Path path, Configuration conf) {
    if (Routing.governs(conf, path)) {
      return Optional.empty();
    }
    return Optional.of(
        stock.computeIfAbsent(
            StorageUrl.canonicalScheme(requireNonNullElse(path.toUri().getScheme(), "file")),
            scheme ->
                switch (scheme) {
                  case "s3", "r2" -> new S3SingleDriverLogStore(initHadoopConf());
                  case "abfss", "adl", "wasb", "wasbs" -> new AzureLogStore(initHadoopConf());
                  case "gs" -> new GCSLogStore(initHadoopConf());
                  default -> new HDFSLogStore(initHadoopConf());
                }));
  }

  private static Route route(Path path, Configuration conf, Access access) throws IOException {
    return new Router(conf).route(path.getFileSystem(conf).makeQualified(path), access);
  }

  @Override
  public CloseableIterator<String> read(Path path, Configuration conf) throws IOException {
    Optional<LogStore> other = stockFor(path, conf);
    if (other.isPresent()) {
      return other.get().read(path, conf);
    }
    Route route = route(path, conf, Access.READ);
    try {
      return new LineCloseableIterator(
          new InputStreamReader(
              route.client().get(route.url(), 0, StoreClient.TO_END).body(), UTF_8)) {
        @Override
        public void close() throws IOException {
          try (route) {
            super.close();
          }
        }
      };
    } catch (IOException | RuntimeException e) {
      route.close();
      throw e;
    }
  }

  @Override
  public void write(Path path, Iterator<String> lines, Boolean overwrite, Configuration conf)
      throws IOException {
    Optional<LogStore> other = stockFor(path, conf);
    if (other.isPresent()) {
      other.get().write(path, lines, overwrite, conf);
      return;
    }
    Optional<Metadata> newMetadata = Optional.empty();
    // The lines may come from a Spark job that fails, so nothing is sent until they are all here.
    try (Spool content = new Spool("lakegate-commit", MAX_BYTES_IN_MEMORY)) {
      try (Writer out = new BufferedWriter(new OutputStreamWriter(content.output(), UTF_8))) {
        while (lines.hasNext()) {
          String line = lines.next();
          out.append(line).append('\n');
          if (line.startsWith("{\"metaData\":")) {
            newMetadata = Optional.of((Metadata) Action.fromJson(line));
          }
        }
      }
      put(path, conf, content, overwrite);
    } finally {
      // Publishing a managed table's commit changes nothing that a reader sees.
      if (FileNames.isDeltaFile(path)
          && TableHandle.in(conf)
              .filter(table -> table.kind() == TableHandle.Kind.MANAGED_DELTA)
              .isEmpty()) {
        noteWrite();
      }
    }
    if (newMetadata.isPresent() && FileNames.isDeltaFile(path)) {
      Metadata committed = newMetadata.get();
      TableHandle.in(conf).ifPresent(table -> ExternalMetadata.follow(table, committed));
    }
  }

  private static void put(Path path, Configuration conf, Spool content, boolean overwrite)
      throws IOException {
    try (Route route = route(path, conf, Access.WRITE)) {
      try {
        route.put(content, content.length(), overwrite);
      } catch (FileAlreadyExistsException e) {
        throw new java.nio.file.FileAlreadyExistsException(path.toString());
      }
      new Router(conf).noteCommit(route);
    }
  }

  @Override
  public Iterator<FileStatus> listFrom(Path path, Configuration conf) throws IOException {
    Optional<LogStore> other = stockFor(path, conf);
    if (other.isPresent()) {
      return other.get().listFrom(path, conf);
    }
    try (Route folder = route(path.getParent(), conf, Access.READ)) {
      return CommitTimes.restore(folder, folder.client().listFrom(folder.url(), path.getName()))
          .stream()
          .map(folder::spelt)
          .sorted(Comparator.comparing(status -> status.getPath().getName()))
          .iterator();
    }
  }

  @Override
  public Path resolvePathOnPhysicalStorage(Path path, Configuration conf) throws IOException {
    return path.getFileSystem(conf).makeQualified(path);
  }

  /** This is asked about checkpoints, which are written through the file system. */
  @Override
  public Boolean isPartialWriteVisible(Path path, Configuration conf) throws IOException {
    Optional<LogStore> other = stockFor(path, conf);
    return other.isPresent()
        ? other.get().isPartialWriteVisible(path, conf)
        : !Set.of("s3", "r2", "gs")
            .contains(
                UserPaths.storedAt(path.getFileSystem(conf).makeQualified(path), conf, Access.WRITE)
                    .scheme());
  }
}
