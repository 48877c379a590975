package dev.lakegate.sql.governance;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Inventory;
import dev.lakegate.catalog.Need;
import dev.lakegate.catalog.PathDenials;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.path.VolumePath;
import dev.lakegate.store.Cloud;
import java.io.File;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The rules on where a table, a volume or managed storage may lie. */
public final class Placement {
  private Placement() {}

  /** Reads a URL that an object is to be registered at. */
  public static StorageUrl storageUrl(String text) {
    StorageUrl url = StorageUrl.parse(text);
    boolean supported = url.isLocal() || Cloud.forScheme(url.scheme()).isPresent();
    if (!supported
        || (url.isLocal() && VolumePath.parse("/" + url.key()).isPresent() && !isLocalDisk(url))) {
      throw new LakegateException(
          ErrorClass.INVALID_PATH,
          "Nothing can be registered at '"
              + text
              + "'. Give an s3, abfss, gs, r2 or file URL that is outside any volume.");
    }
    if (url.isManagedStorage()) {
      throw new LakegateException(
          ErrorClass.LOCATION_OVERLAP,
          url
              + " lies in managed storage, which the catalog keeps for itself. Choose a path beside it.");
    }
    return url;
  }

  private static boolean isLocalDisk(StorageUrl url) {
    return url.segments().size() > 1 && new File("/" + url.ancestor(2).key()).isDirectory();
  }

  /**
   * Runs the creation of something at a URL, which must lie in an external location.
   *
   * @param create is given the privilege that the location calls for
   */
  public static <T> T at(
      CatalogClient client, StorageUrl url, String privilege, Function<Need, T> create) {
    SecurableInfo location = client.denials().requireLocation(url);
    try {
      T created = create.apply(Need.of(location.securable(), privilege));
      Connection.forgetPaths();
      return created;
    } catch (LakegateException e) {
      // The server answers an overlap with a bare denial, or without naming the other object.
      if (e.errorClass().isRefusal()) {
        boolean managed = privilege.equals("CREATE MANAGED STORAGE");
        new Inventory(client)
            .stored().stream()
                .filter(
                    other ->
                        managed
                            ? other.location().orElseThrow().contains(url)
                            : other.location().orElseThrow().overlaps(url))
                .max(Comparator.comparingInt(other -> other.name().parts().size()))
                .ifPresent(
                    other -> {
                      throw PathDenials.overlap(url, other);
                    });
      }
      throw e;
    }
  }

  /** Creates a volume, catalog or schema, at a URL if one is given. */
  static void create(
      CatalogClient client,
      Securable securable,
      Map<String, Object> fields,
      Optional<StorageUrl> place,
      String privilege) {
    Need toCreate = Need.of(securable.parent(), "CREATE " + securable.type().sql());
    place.ifPresentOrElse(
        url ->
            at(
                client,
                url,
                privilege,
                onLocation -> client.create(securable, fields, toCreate, onLocation)),
        () -> client.create(securable, fields, toCreate));
  }
}
