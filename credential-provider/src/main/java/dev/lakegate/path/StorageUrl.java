package dev.lakegate.path;

import static java.util.Objects.requireNonNullElse;

import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/**
 * A place in storage, in one canonical form, so that two spellings of a place are equal. Segments
 * are literal object-key text: a {@code %} in one is a percent sign.
 */
public record StorageUrl(String scheme, String authority, List<String> segments)
    implements Serializable {
  /** The folder of a storage root in which the catalog keeps managed tables and volumes. */
  public static final String MANAGED_FOLDER = "__unitystorage";

  private static final Map<String, String> CANONICAL_SCHEMES =
      Map.of("s3a", "s3", "s3n", "s3", "abfs", "abfss");

  public StorageUrl {
    scheme = canonicalScheme(scheme);
    authority = scheme.equals("file") ? "" : authority.toLowerCase(Locale.ROOT);
    segments = List.copyOf(segments);
  }

  public static String canonicalScheme(String scheme) {
    String lower = scheme.toLowerCase(Locale.ROOT);
    return CANONICAL_SCHEMES.getOrDefault(lower, lower);
  }

  /** Reads a URL as a user types it in Spark. An absolute path with no scheme is a local one. */
  public static StorageUrl parse(String text) {
    try {
      return of(new Path(text.strip()));
    } catch (IllegalArgumentException e) {
      throw notAbsolute(text);
    }
  }

  public static StorageUrl of(Path path) {
    return of(path.toUri());
  }

  /** Reads a URL as the catalog stores it, with percent escapes. */
  public static StorageUrl fromCatalog(String text) {
    try {
      return of(new URI(text));
    } catch (URISyntaxException e) {
      // Databricks stores some URLs as they were typed.
      return parse(text);
    }
  }

  private static StorageUrl of(URI uri) {
    String scheme = requireNonNullElse(uri.getScheme(), "file");
    String authority = requireNonNullElse(uri.getAuthority(), "");
    String path = requireNonNullElse(uri.getPath(), "");
    int userInfoEnd = authority.lastIndexOf('@');
    if (userInfoEnd >= 0 && authority.substring(0, userInfoEnd).contains(":")) {
      throw new LakegateException(
          ErrorClass.INVALID_PATH,
          "A storage URL must not hold a key or password. Remove it: the catalog supplies"
              + " credentials.");
    }
    boolean needsAuthority = !scheme.equalsIgnoreCase("file") && !scheme.equalsIgnoreCase("dbfs");
    if (needsAuthority ? authority.isEmpty() : !path.startsWith("/")) {
      throw notAbsolute(uri.toString());
    }
    return new StorageUrl(scheme, authority, segmentsOf(path));
  }

  static List<String> segmentsOf(String path) {
    List<String> segments = new ArrayList<>();
    for (String segment : path.split("/", -1)) {
      if (segment.equals("..")) {
        if (segments.isEmpty()) {
          throw new LakegateException(
              ErrorClass.INVALID_PATH, "'" + path + "' climbs above the root. Remove the '..'.");
        }
        segments.remove(segments.size() - 1);
      } else if (!segment.isEmpty() && !segment.equals(".")) {
        segments.add(segment);
      }
    }
    return segments;
  }

  private static LakegateException notAbsolute(String text) {
    return new LakegateException(
        ErrorClass.INVALID_PATH,
        "'"
            + text
            + "' is not an absolute storage URL. Write one such as s3://bucket/folder,"
            + " abfss://container@account.dfs.core.windows.net/folder or file:/folder.");
  }

  /** The object key: the path with no leading slash. */
  public String key() {
    return String.join("/", segments);
  }

  public boolean isLocal() {
    return scheme.equals("file");
  }

  public boolean isRoot() {
    return segments.isEmpty();
  }

  /** Whether this lies in the part of a storage root that the catalog keeps for itself. */
  public boolean isManagedStorage() {
    return segments.contains(MANAGED_FOLDER);
  }

  /** Whether {@code other} is this place or lies under it, by whole segments. */
  public boolean contains(StorageUrl other) {
    return scheme.equals(other.scheme)
        && authority.equals(other.authority)
        && other.segments.size() >= segments.size()
        && other.segments.subList(0, segments.size()).equals(segments);
  }

  public boolean overlaps(StorageUrl other) {
    return contains(other) || other.contains(this);
  }

  /** The place made of the first {@code depth} segments. */
  public StorageUrl ancestor(int depth) {
    return new StorageUrl(scheme, authority, segments.subList(0, depth));
  }

  public StorageUrl resolve(List<String> below) {
    List<String> joined = new ArrayList<>(segments);
    joined.addAll(below);
    return new StorageUrl(scheme, authority, joined);
  }

  public Path toPath() {
    return new Path(scheme, authority.isEmpty() ? null : authority, "/" + key());
  }

  /** The form that the catalog takes. */
  public String toCatalog() {
    return scheme + "://" + authority + toPath().toUri().getRawPath();
  }

  @Override
  public String toString() {
    return scheme + "://" + authority + "/" + key();
  }
}
