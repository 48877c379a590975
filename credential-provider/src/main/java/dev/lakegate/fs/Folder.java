package dev.lakegate.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakegate.catalog.Access;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.store.StoreClient;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FunctionRaisingIOE;

/**
 * A folder and the settings that open it. Names are relative to it, and each read or write is one
 * request for one whole file. Failures of the store are thrown as {@link UncheckedIOException}.
 */
public record Folder(StorageUrl url, Configuration conf) {
  public Folder child(String name) {
    return new Folder(url.resolve(List.of(name.split("/"))), conf);
  }

  public Path path(String name) {
    return name.isEmpty() ? url.toPath() : child(name).url().toPath();
  }

  /** Every file below the folder, by name; nothing if the folder does not exist. */
  public NavigableMap<String, FileTree.Entry> list() {
    try {
      NavigableMap<String, FileTree.Entry> files = new TreeMap<>();
      FileTree.list(url.toPath(), conf).forEach(file -> files.put(file.relative(), file));
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The names directly in the folder that sort at or after {@code first}, in order. */
  public List<String> namesFrom(String first) {
    return call(
        "",
        Access.READ,
        route -> {
          try {
            return route.client().listFrom(route.url(), first).stream()
                .map(file -> file.getPath().getName())
                .sorted()
                .toList();
          } catch (FileNotFoundException e) {
            return List.of();
          }
        });
  }

  public <T> T read(String name, FunctionRaisingIOE<InputStream, T> reader) {
    return call(
        name,
        Access.READ,
        route -> {
          try (InputStream in = route.client().get(route.url(), 0, StoreClient.TO_END).body()) {
            return reader.apply(in);
          }
        });
  }

  /** As {@link #read}, but empty if there is no such file. */
  public <T> Optional<T> find(String name, FunctionRaisingIOE<InputStream, T> reader) {
    try {
      return Optional.of(read(name, reader));
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof FileNotFoundException) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public Optional<String> text(String name) {
    return find(name, in -> new String(in.readAllBytes(), UTF_8));
  }

  public boolean sameBytes(String name, Folder other) {
    return read(name, ours -> other.read(name, theirs -> IOUtils.contentEquals(ours, theirs)));
  }

  public void put(String name, StoreClient.Content content, long length) {
    call(
        name,
        Access.WRITE,
        route -> route.client().put(route.url(), content, length, Optional.empty(), false));
  }

  public void put(String name, byte[] bytes) {
    put(name, () -> new ByteArrayInputStream(bytes), bytes.length);
  }

  /** False if the name holds other text. */
  public boolean putIfAbsent(String name, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return call(
        name,
        Access.WRITE,
        route -> {
          try {
            route.put(() -> new ByteArrayInputStream(bytes), bytes.length, false);
            return true;
          } catch (FileAlreadyExistsException e) {
            return false;
          }
        });
  }

  /** Deletes a file, or a folder with all that is in it. */
  public void delete(String name) {
    call(name, Access.WRITE, route -> route.fs().delete(route.path(), true));
  }

  /** Makes an empty folder, on the one kind of store that needs it before a file is put there. */
  public void prepare(String name) {
    if (url.isLocal()) {
      make(name);
    }
  }

  public void make(String name) {
    call(name, Access.WRITE, route -> route.fs().mkdirs(route.path()));
  }

  /** Only local files can be given a time. */
  public void setModified(String name, long millis) {
    call(
        name,
        Access.WRITE,
        route -> {
          route.fs().setTimes(route.path(), millis, -1);
          return true;
        });
  }

  private <T> T call(String name, Access access, FunctionRaisingIOE<Route, T> work) {
    try (Route route = new Router(conf).route(path(name), access)) {
      return work.apply(route);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
