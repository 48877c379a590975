package dev.lakegate.fs;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lakegate.access.CatalogSettings;
import dev.lakegate.access.Identity;
import dev.lakegate.access.Lease;
import dev.lakegate.access.Scope;
import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.Access;
import dev.lakegate.catalog.ConnectionSettings;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.path.VolumePath;
import dev.lakegate.store.ClientPool;
import dev.lakegate.store.Cloud;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * The one path from a table, a {@code /Volumes} path or a URL to its securable, its credential and
 * its store. A refusal is final: nothing falls back to the machine's own keys.
 */
public final class Router {
  private static final String VOLUMES_SCHEME = "dbfs";

  /** Local folders under /Volumes, such as the disks of a Mac, that no catalog is named after. */
  private static final Cache<String, Boolean> LOCAL_DISKS =
      Caffeine.newBuilder().maximumSize(100).expireAfterWrite(Duration.ofMinutes(1)).build();

  private record Governor(Identity identity, Scope scope, List<String> inside) {}

  private final Configuration conf;
  private final Optional<TableHandle> table;

  public Router(Configuration conf) {
    this.conf = conf;
    this.table = TableHandle.in(conf);
  }

  /** Whether the catalog has a say over a qualified path. */
  public boolean governs(Path path) {
    URI uri = path.toUri();
    String scheme = requireNonNullElse(uri.getScheme(), "file");
    Optional<VolumePath> volume = volumePath(uri);
    if (volume.isPresent()) {
      return !(scheme.equals("file") && isLocalDisk(volume.get()));
    }
    boolean cloud = Cloud.forScheme(scheme.toLowerCase(Locale.ROOT)).isPresent();
    if (!cloud && table.isEmpty() && !uri.getPath().contains(StorageUrl.MANAGED_FOLDER)) {
      return scheme.equals(VOLUMES_SCHEME);
    }
    StorageUrl url = StorageUrl.of(path);
    return isInTable(url)
        || (cloud ? !Passthrough.covers(conf, url) : url.isLocal() && url.isManagedStorage());
  }

  /** Finds the store and credential for a qualified path, governed or not. */
  public Route route(Path path, Access access) throws IOException {
    try {
      if (!governs(path)) {
        return new Route(
            path,
            StorageUrl.of(path),
            Passthrough.client(conf, path.toUri()),
            Optional.empty(),
            false,
            () -> {});
      }
      Governor governor = governor(path);
      Lease lease = governor.identity().leases().get(governor.scope(), access);
      boolean volume = governor.scope() instanceof Scope.OfVolume;
      StorageUrl url = volume ? lease.root().resolve(governor.inside()) : StorageUrl.of(path);
      boolean inDelta =
          isInTable(url) && table.orElseThrow().kind() != TableHandle.Kind.EXTERNAL_FILES;
      ClientPool.Hold hold =
          ClientPool.hold(governor.identity(), governor.scope(), lease, access, conf, inDelta);
      boolean writeOnce = inDelta || url.key().contains("/" + Staging.PREFIX);
      return new Route(path, url, hold.client(), Optional.of(lease), writeOnce, hold::close);
    } catch (LakegateException e) {
      throw asIoFailure(e);
    }
  }

  /** Throws the refusal that using a qualified path would meet, without touching the store. */
  public void authorize(Path path, Access access) {
    if (governs(path)) {
      Governor governor = governor(path);
      governor.identity().leases().get(governor.scope(), access);
    }
  }

  /** Whether a path is a folder that exists by definition: a bucket, or a level above a volume. */
  boolean isAboveData(Path path) {
    return volumePath(path.toUri()).map(volume -> !volume.namesVolume()).orElseGet(path::isRoot);
  }

  /** Tells the credential cache that a Delta commit has been written through a route. */
  public void noteCommit(Route route) {
    route.lease().ifPresent(lease -> governor(route.asked()).identity().leases().noteCommit(lease));
  }

  private Governor governor(Path path) {
    Optional<VolumePath> volume = volumePath(path.toUri());
    if (volume.filter(VolumePath::namesVolume).isPresent()) {
      return governor(volume.get());
    }
    if (volume.isPresent() || VOLUMES_SCHEME.equals(path.toUri().getScheme())) {
      throw new LakegateException(
          ErrorClass.INVALID_PATH,
          path.toUri().getPath()
              + " is not in a volume. Write /Volumes/<catalog>/<schema>/<volume>/…; SHOW VOLUMES IN <schema> lists them.");
    }
    StorageUrl url = StorageUrl.of(path);
    if (table.isPresent()) {
      // A shallow clone also reads files of its source, which that table's privileges govern.
      Scope scope = isInTable(url) ? table.get().scope() : new Scope.OfUrl(url);
      return new Governor(Identity.byId(table.get().connectionId()), scope, List.of());
    }
    if (url.isManagedStorage()) {
      throw new LakegateException(
          ErrorClass.MANAGED_STORAGE_BY_PATH,
          url
              + " is managed storage, which is not reached by URL. Use the table's name, or the volume's /Volumes path.");
    }
    return new Governor(
        Identity.of(CatalogSettings.sessionSettings(conf::get, this::keys)),
        new Scope.OfUrl(url),
        List.of());
  }

  private Governor governor(VolumePath volume) {
    ConnectionSettings settings =
        CatalogSettings.settingsFor(volume.names().get(0), conf::get, this::keys);
    return new Governor(
        Identity.of(settings), new Scope.OfVolume(new ObjectName(volume.names())), volume.inside());
  }

  private Set<String> keys() {
    return conf.getValByRegex("^spark\\.sql\\.catalog\\.").keySet();
  }

  private boolean isInTable(StorageUrl url) {
    return table.filter(handle -> handle.location().contains(url)).isPresent();
  }

  /** A path with no scheme gets the default file system's, so /Volumes is found there too. */
  private Optional<VolumePath> volumePath(URI uri) {
    String scheme = requireNonNullElse(uri.getScheme(), "file");
    return VolumePath.parse(uri.getPath())
        .filter(
            volume ->
                scheme.equals("file") || scheme.equals(VOLUMES_SCHEME) || isDefaultFileSystem(uri));
  }

  private boolean isDefaultFileSystem(URI uri) {
    URI defaultUri = FileSystem.getDefaultUri(conf);
    return uri.getScheme().equals(defaultUri.getScheme())
        && Objects.equals(uri.getAuthority(), defaultUri.getAuthority());
  }

  /** A catalog wins over a local folder of the same name, which a stray write may have left. */
  private boolean isLocalDisk(VolumePath volume) {
    String disk = volume.names().isEmpty() ? "" : volume.names().get(0);
    if (!new File("/Volumes", disk).isDirectory()) {
      return false;
    }
    if (!volume.namesVolume() || LOCAL_DISKS.getIfPresent(disk) != null) {
      return true;
    }
    try {
      Governor governor = governor(volume);
      governor.identity().leases().get(governor.scope(), Access.READ);
      return false;
    } catch (LakegateException e) {
      boolean local =
          e.is(ErrorClass.NO_SUCH_CATALOG_EXCEPTION) || e.is(ErrorClass.INVALID_CONFIGURATION);
      if (local) {
        LOCAL_DISKS.put(disk, true);
      }
      return local;
    }
  }

  /**
   * Never a FileNotFoundException, which callers take for "no such file". This type is also the one
   * that Spark's ignoreCorruptFiles does not swallow.
   */
  static IOException asIoFailure(LakegateException failure) {
    IOException wrapped = new AccessControlException(failure.getMessage());
    wrapped.initCause(failure);
    return wrapped;
  }
}
