package dev.lakegate.fs;

import dev.lakegate.catalog.Access;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.store.AnyNameLocalFileSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.impl.OpenFileParameters;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.Shell;
import org.jspecify.annotations.Nullable;

/**
 * The local file system, except that {@code /Volumes} and governed tables go to the router. It must
 * be a {@link LocalFileSystem}, since Hadoop casts to that.
 */
public final class LocalRoutingFileSystem extends AnyNameLocalFileSystem {
  private @Nullable RoutingFileSystem routed;

  /** Refuses governed paths, so that no call which is not routed below can reach the local disk. */
  private static final class GuardedDisk extends RawLocalFileSystem {
    private static final String MODE = "unix:mode";
    private static final int SET_ID_BITS = 06000;

    private @Nullable Router router;

    boolean governs(Path path) {
      if (router == null) {
        router = new Router(getConf());
      }
      return router.governs(
          path.isUriPathAbsolute() ? path : new Path(getWorkingDirectory(), path));
    }

    @Override
    public File pathToFile(Path path) {
      if (governs(path)) {
        throw new LakegateException(
            ErrorClass.UNSUPPORTED_OPERATION,
            path
                + " is governed storage, not a local file, and does not support this call. Copy it to a local folder first.");
      }
      return super.pathToFile(path);
    }

    /** Without its native library, Hadoop starts a chmod process for every file that it creates. */
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      if (Shell.WINDOWS || NativeIO.isAvailable()) {
        super.setPermission(path, permission);
        return;
      }
      java.nio.file.Path file = pathToFile(path).toPath();
      // As with chmod, a folder goes on handing its group to new files.
      int kept = Files.isDirectory(file) ? (int) Files.getAttribute(file, MODE) & SET_ID_BITS : 0;
      Files.setAttribute(file, MODE, permission.toShort() | kept);
    }
  }

  public LocalRoutingFileSystem() {
    super(new GuardedDisk());
  }

  private boolean governs(Path path) {
    return ((GuardedDisk) fs).governs(path);
  }

  private RoutingFileSystem routed() throws IOException {
    if (routed == null) {
      RoutingFileSystem created = new RoutingFileSystem();
      created.initialize(getUri(), getConf());
      routed = created;
    }
    return routed;
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return governs(path) ? routed().getFileStatus(path) : super.getFileStatus(path);
  }

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    return governs(path) ? routed().getFileStatus(path) : super.getFileLinkStatus(path);
  }

  @Override
  public Path resolvePath(Path path) throws IOException {
    return governs(path) ? routed().resolvePath(path) : super.resolvePath(path);
  }

  @Override
  public void access(Path path, FsAction mode) throws IOException {
    if (governs(path)) {
      new Router(getConf())
          .route(makeQualified(path), mode.implies(FsAction.WRITE) ? Access.WRITE : Access.READ)
          .close();
      routed().getFileStatus(path);
    } else {
      super.access(path, mode);
    }
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    return governs(path) ? routed().listStatus(path) : super.listStatus(path);
  }

  @Override
  public RemoteIterator<FileStatus> listStatusIterator(Path path) throws IOException {
    return governs(path) ? routed().listStatusIterator(path) : super.listStatusIterator(path);
  }

  @Override
  public RemoteIterator<LocatedFileStatus> listLocatedStatus(Path path) throws IOException {
    return governs(path) ? routed().listLocatedStatus(path) : super.listLocatedStatus(path);
  }

  @Override
  public RemoteIterator<LocatedFileStatus> listFiles(Path path, boolean recursive)
      throws IOException {
    return governs(path) ? routed().listFiles(path, recursive) : super.listFiles(path, recursive);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return governs(path) ? routed().open(path, bufferSize) : super.open(path, bufferSize);
  }

  @Override
  protected CompletableFuture<FSDataInputStream> openFileWithOptions(
      Path path, OpenFileParameters parameters) throws IOException {
    return governs(path)
        ? routed().openFileWithOptions(path, parameters)
        : super.openFileWithOptions(path, parameters);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    return governs(path)
        ? routed().create(path, permission, overwrite, bufferSize, replication, blockSize, progress)
        : super.create(path, permission, overwrite, bufferSize, replication, blockSize, progress);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      EnumSet<CreateFlag> flags,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress,
      Options.ChecksumOpt checksum)
      throws IOException {
    return create(
        path,
        permission,
        flags.contains(CreateFlag.OVERWRITE),
        bufferSize,
        replication,
        blockSize,
        progress);
  }

  /** FileContext's way in. The inherited one would skip both routing and checksum files. */
  @Override
  @SuppressWarnings("deprecation")
  protected FSDataOutputStream primitiveCreate(
      Path path,
      FsPermission permission,
      EnumSet<CreateFlag> flags,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress,
      Options.ChecksumOpt checksum)
      throws IOException {
    boolean exists = exists(path);
    CreateFlag.validate(path, exists, flags);
    return exists && flags.contains(CreateFlag.APPEND)
        ? append(path, bufferSize, progress)
        : create(path, permission, flags, bufferSize, replication, blockSize, progress, checksum);
  }

  @Override
  public FSDataOutputStream createNonRecursive(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    return governs(path)
        ? routed()
            .createNonRecursive(
                path, permission, overwrite, bufferSize, replication, blockSize, progress)
        : super.createNonRecursive(
            path, permission, overwrite, bufferSize, replication, blockSize, progress);
  }

  @Override
  public FSDataOutputStream createNonRecursive(
      Path path,
      FsPermission permission,
      EnumSet<CreateFlag> flags,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    return createNonRecursive(
        path,
        permission,
        flags.contains(CreateFlag.OVERWRITE),
        bufferSize,
        replication,
        blockSize,
        progress);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress)
      throws IOException {
    return governs(path)
        ? routed().append(path, bufferSize, progress)
        : super.append(path, bufferSize, progress);
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    return (governs(source) || governs(target))
        ? routed().rename(makeQualified(source), makeQualified(target))
        : super.rename(source, target);
  }

  /** FileContext's way in, after it has checked both ends and removed what it may overwrite. */
  @Override
  @SuppressWarnings("deprecation")
  protected void rename(Path source, Path target, Options.Rename... options) throws IOException {
    if (List.of(options).contains(Options.Rename.OVERWRITE)) {
      delete(target, false);
    } else if (exists(target)) {
      throw new FileAlreadyExistsException(target + " already exists");
    }
    if (!rename(source, target)) {
      throw new IOException("Cannot rename " + source + " to " + target);
    }
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return governs(path) ? routed().delete(path, recursive) : super.delete(path, recursive);
  }

  @Override
  public boolean mkdirs(Path path) throws IOException {
    return governs(path) ? routed().mkdirs(path) : super.mkdirs(path);
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    return governs(path) ? routed().mkdirs(path, permission) : super.mkdirs(path, permission);
  }

  @Override
  @SuppressWarnings("deprecation")
  protected boolean primitiveMkdir(Path path, FsPermission permission) throws IOException {
    return governs(path)
        ? routed().mkdirs(path, permission)
        : super.primitiveMkdir(path, permission);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    if (governs(path)) {
      routed().setPermission(path, permission);
    } else {
      super.setPermission(path, permission);
    }
  }

  @Override
  public void setTimes(Path path, long modified, long accessed) throws IOException {
    if (governs(path)) {
      routed().setTimes(path, modified, accessed);
    } else {
      super.setTimes(path, modified, accessed);
    }
  }

  @Override
  public void copyFromLocalFile(boolean deleteSource, boolean overwrite, Path source, Path target)
      throws IOException {
    FileUtil.copy(this, source, this, target, deleteSource, overwrite, getConf());
  }

  @Override
  public void copyFromLocalFile(
      boolean deleteSource, boolean overwrite, Path[] sources, Path target) throws IOException {
    FileUtil.copy(this, sources, this, target, deleteSource, overwrite, getConf());
  }
}
