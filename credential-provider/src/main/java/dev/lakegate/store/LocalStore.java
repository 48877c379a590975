package dev.lakegate.store;

import dev.lakegate.path.StorageUrl;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.functional.ConsumerRaisingIOE;

/** Local files. The operating system guards them; the catalog only says where they are. */
public final class LocalStore implements Store {
  /**
   * A copy for a store's own client, which buffers on the local disk. It may look that file system
   * up with a class loader that cannot see Lakegate's jar.
   */
  public static Configuration withStockDisk(Configuration routed) {
    Configuration conf = new Configuration(routed);
    conf.set("fs.file.impl", LocalFileSystem.class.getName());
    conf.setBoolean("fs.file.impl.disable.cache", true);
    return conf;
  }

  @Override
  public StoreClient open(
      StorageUrl root, Configuration conf, CredentialFeed feed, boolean writeOnce)
      throws IOException {
    return client(conf);
  }

  public static StoreClient client(Configuration conf) throws IOException {
    LocalFileSystem fs = new AnyNameLocalFileSystem(new ForklessFileSystem());
    fs.initialize(URI.create("file:///"), conf);
    // Governed folders look the same on every store, so they get no checksum side files.
    fs.setWriteChecksum(false);
    return new Client(fs);
  }

  /** Without its native library, Hadoop starts a chmod process for every file that it creates. */
  private static final class ForklessFileSystem extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) {
      // New files take the process's umask, as object stores take the bucket's policy.
    }
  }

  private static final class Client extends StoreClient {
    Client(FileSystem fs) {
      super(fs);
    }

    @Override
    public Optional<String> put(
        StorageUrl url, Content content, long length, Optional<String> md5, boolean ifAbsent)
        throws IOException {
      return publish(
          url,
          ifAbsent,
          temporary -> {
            try (InputStream in = content.open()) {
              Files.copy(in, temporary);
            }
          });
    }

    @Override
    public boolean copyWithin(StoreClient source, StorageUrl from, StorageUrl to, long length)
        throws IOException {
      if (!(source instanceof Client)) {
        return false;
      }
      publish(
          to,
          false,
          temporary -> {
            try (FileChannel in = new FileInputStream(file(from).toFile()).getChannel();
                FileChannel out =
                    FileChannel.open(
                        temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
              for (long done = 0; done < length && in.size() == length; ) {
                done += in.transferTo(done, length - done, out);
              }
              if (in.size() != length) {
                throw new LengthMismatch(from, length, in.size());
              }
            }
          });
      return true;
    }

    private static Optional<String> publish(
        StorageUrl url, boolean ifAbsent, ConsumerRaisingIOE<java.nio.file.Path> write)
        throws IOException {
      java.nio.file.Path target = file(url);
      java.nio.file.Path temporary = target.resolveSibling(temporaryName(url.key()));
      Files.createDirectories(target.getParent());
      try {
        write.accept(temporary);
        if (ifAbsent) {
          // Unlike a rename, a link fails if its name is taken, across processes too.
          Files.createLink(target, temporary);
        } else {
          Files.deleteIfExists(target.resolveSibling("." + target.getFileName() + ".crc"));
          Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        }
        return Optional.empty();
      } catch (java.nio.file.FileAlreadyExistsException e) {
        throw new FileAlreadyExistsException(url.toString());
      } finally {
        Files.deleteIfExists(temporary);
      }
    }

    private static java.nio.file.Path file(StorageUrl url) {
      return Paths.get("/" + url.key());
    }
  }
}
