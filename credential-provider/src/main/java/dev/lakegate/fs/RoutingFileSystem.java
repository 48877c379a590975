package dev.lakegate.fs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakegate.catalog.Access;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.store.Cloud;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.EnumSet;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.impl.OpenFileParameters;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.LambdaUtils;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.functional.FunctionRaisingIOE;
import org.apache.hadoop.util.functional.FunctionalIO;
import org.apache.hadoop.util.functional.RemoteIterators;
import org.jspecify.annotations.Nullable;

/**
 * A Hadoop file system that sends each call to the store behind its path, under the credential of
 * the securable that governs it. Reads ask for read credentials, and writes for write credentials.
 */
public final class RoutingFileSystem extends FileSystem {
  private URI uri = URI.create("dbfs:/");
  private Path workingDirectory = new Path("/");
  private @Nullable Router router;
  private final SmallFile.Slot smallFile = new SmallFile.Slot();

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    setConf(conf);
    uri = URI.create(name.getScheme() + "://" + requireNonNullElse(name.getRawAuthority(), "/"));
    router = new Router(conf);
    boolean objectStore =
        Cloud.forScheme(name.getScheme()).isPresent() || name.getAuthority() == null;
    workingDirectory = objectStore ? new Path(uri.resolve("/")) : getHomeDirectory();
  }

  private Router router() {
    return requireNonNull(router, "The file system is not initialized");
  }

  private Route route(Path path, Access access) throws IOException {
    return router().route(makeQualified(path), access);
  }

  private <T> T call(Path path, Access access, FunctionRaisingIOE<Route, T> operation)
      throws IOException {
    try (Route route = route(path, access)) {
      return operation.apply(route);
    }
  }

  /** As {@link #call}, for a result that goes on using the route and closes it itself. */
  private <T> T handOver(Path path, Access access, FunctionRaisingIOE<Route, T> operation)
      throws IOException {
    Route route = route(path, access);
    try {
      return operation.apply(route);
    } catch (IOException | RuntimeException e) {
      route.close();
      throw e;
    }
  }

  private boolean isAboveData(Path path) {
    Path qualified = makeQualified(path);
    return router().isAboveData(qualified) && router().governs(qualified);
  }

  @Override
  public URI getUri() {
    return uri;
  }

  @Override
  public String getScheme() {
    return uri.getScheme();
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    if (isAboveData(path)) {
      // Delta and streaming look for their logs in every folder above a table.
      if (path.getName().startsWith("_")) {
        throw new FileNotFoundException(path.toString());
      }
      return folder(makeQualified(path));
    }
    return call(
        path,
        Access.READ,
        route -> {
          Optional<FileStatus> known =
              smallFile.fetchIfExpected(route).or(() -> NewFiles.status(route));
          if (known.isPresent()) {
            return known.get();
          }
          return route.isVolumeRoot()
              ? folder(route.asked())
              : CommitTimes.restore(route, route.spelt(route.fs().getFileStatus(route.path())));
        });
  }

  private static FileStatus folder(Path path) {
    return new FileStatus(0, true, 1, 0, 0, path);
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    return call(
        path,
        Access.READ,
        route -> {
          try {
            return Stream.of(route.fs().listStatus(route.path()))
                .map(route::spelt)
                .toArray(FileStatus[]::new);
          } catch (FileNotFoundException e) {
            if (route.isVolumeRoot()) {
              return new FileStatus[0];
            }
            throw e;
          }
        });
  }

  /** S3 lists a whole tree a thousand files at a time; other stores are walked folder by folder. */
  @Override
  public RemoteIterator<LocatedFileStatus> listFiles(Path path, boolean recursive)
      throws IOException {
    if (!recursive || !call(path, Access.READ, route -> route.client().isFlat())) {
      return super.listFiles(path, recursive);
    }
    return handOver(
        path,
        Access.READ,
        route -> {
          if (route.isVolumeRoot() && !route.fs().exists(route.path())) {
            route.close();
            return RemoteIterators.remoteIteratorFromSingleton(null);
          }
          return RemoteIterators.closingRemoteIterator(
              RemoteIterators.mappingRemoteIterator(
                  route.fs().listFiles(route.path(), true),
                  stored -> new TaggedStatus(route.spelt(stored), stored)),
              route::close);
        });
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return read(path, route -> RoutedInput.open(route, bufferSize));
  }

  @Override
  protected CompletableFuture<FSDataInputStream> openFileWithOptions(
      Path path, OpenFileParameters parameters) {
    return LambdaUtils.eval(
        new CompletableFuture<>(), () -> read(path, route -> RoutedInput.open(route, parameters)));
  }

  private FSDataInputStream read(Path path, FunctionRaisingIOE<Route, FSDataInputStream> open)
      throws IOException {
    Optional<FSDataInputStream> fetched = smallFile.open(makeQualified(path));
    return fetched.isPresent() ? fetched.get() : handOver(path, Access.READ, open);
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
    return write(
        path,
        route ->
            route.writeOnce()
                ? route.client().createUnique(route.url(), overwrite)
                : route
                    .fs()
                    .create(
                        route.path(),
                        permission,
                        overwrite,
                        bufferSize,
                        replication,
                        blockSize,
                        progress));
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
    if (!getFileStatus(makeQualified(path).getParent()).isDirectory()) {
      throw new ParentNotDirectoryException(path.getParent().toString());
    }
    return create(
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
    return write(path, route -> route.fs().append(route.path(), bufferSize, progress));
  }

  private FSDataOutputStream write(Path path, FunctionRaisingIOE<Route, FSDataOutputStream> open)
      throws IOException {
    return handOver(
        path,
        Access.WRITE,
        route -> {
          if (route.isVolumeRoot()) {
            throw new FileAlreadyExistsException(path + " is a volume. Name a file in it.");
          }
          return new RoutedOutput(open.apply(route), statistics, route);
        });
  }

  /** One credential must cover both ends, so a rename is never left half done between two. */
  @Override
  public boolean rename(Path source, Path target) throws IOException {
    try (Route from = route(source, Access.WRITE);
        Route to = route(target, Access.WRITE)) {
      return coveringBoth(from, to).fs().rename(from.path(), to.path());
    } finally {
      NewFiles.forget();
    }
  }

  /** The end of a rename whose credential reaches the other end too. */
  static Route coveringBoth(Route from, Route to) throws IOException {
    Route wider = covers(to, from) ? to : from;
    if (!covers(wider, from) || !covers(wider, to) || from.isVolumeRoot()) {
      throw Router.asIoFailure(
          new LakegateException(
              ErrorClass.UNSUPPORTED_OPERATION,
              "Cannot rename %s to %s: no one credential covers both. Use COPY FILES, then remove the original."
                  .formatted(from.asked(), to.asked())));
    }
    return wider;
  }

  private static boolean covers(Route route, Route other) {
    return route.lease().isEmpty()
        ? other.lease().isEmpty()
        : other.lease().isPresent() && route.lease().get().root().contains(other.url());
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    try {
      return call(path, Access.WRITE, route -> route.fs().delete(route.path(), recursive));
    } finally {
      NewFiles.forget();
    }
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    if (makeQualified(path).isRoot()) {
      return true;
    }
    return call(
        path,
        Access.WRITE,
        route -> isNeedless(route) || route.fs().mkdirs(route.path(), permission));
  }

  /**
   * Delta asks for this folder before every commit, and S3 needs none. In an external table it lets
   * Delta know the files of a failed CREATE for its own.
   */
  private static boolean isNeedless(Route folder) {
    return folder.writeOnce()
        && folder.client().isFlat()
        && folder.url().isManagedStorage()
        && folder.asked().getName().equals("_staged_commits");
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    try (Route route = route(path, Access.WRITE)) {
      // Grants, not modes, guard governed files.
      if (route.lease().isEmpty()) {
        route.fs().setPermission(route.path(), permission);
      }
    }
  }

  @Override
  public void setTimes(Path path, long modified, long accessed) throws IOException {
    try (Route route = route(path, Access.WRITE)) {
      route.fs().setTimes(route.path(), modified, accessed);
    }
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length)
      throws IOException {
    return file == null || router().governs(makeQualified(file.getPath()))
        ? super.getFileBlockLocations(file, start, length)
        : call(
            file.getPath(),
            Access.READ,
            route -> route.fs().getFileBlockLocations(file, start, length));
  }

  /** Lets Spark collect delegation tokens for a default file system such as HDFS. */
  @Override
  public FileSystem[] getChildFileSystems() {
    if (router().governs(workingDirectory)) {
      return new FileSystem[0];
    }
    return new FileSystem[] {
      FunctionalIO.uncheckIOExceptions(() -> call(workingDirectory, Access.READ, Route::fs))
    };
  }

  /** Null says that this file system issues no token itself. */
  @Override
  public @Nullable String getCanonicalServiceName() {
    return null;
  }

  @Override
  public void setWorkingDirectory(Path directory) {
    workingDirectory = makeQualified(directory);
  }

  @Override
  public Path getWorkingDirectory() {
    return workingDirectory;
  }
}
