package dev.lakegate.fs;

import static java.util.Objects.requireNonNullElse;

import dev.lakegate.store.Cloud;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The Hadoop settings that put Lakegate in front of the stores. */
public final class Routing {
  private static final String COMMITTER_FACTORY = "mapreduce.outputcommitter.factory.scheme.";
  private static final String FILE_COMMITTER_FACTORY =
      "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory";

  private Routing() {}

  /** The schemes to route: local files, dbfs, the clouds, and wherever bare paths go. */
  public static List<String> schemes(Configuration conf) {
    return Stream.concat(
            Stream.of("file", "dbfs", FileSystem.getDefaultUri(conf).getScheme()),
            Stream.of(Cloud.values()).flatMap(cloud -> cloud.schemes().stream()))
        .distinct()
        .toList();
  }

  /**
   * Leaves plain URLs to the user's own keys, so that only table names and volumes are governed.
   */
  public static void passUrlsThrough(Configuration conf) {
    conf.set(Passthrough.PREFIXES_KEY, Passthrough.EVERYTHING);
  }

  /**
   * Whether the catalog has a say over a path. False where another plugin, such as the Unity
   * Catalog connector, has set its own file system.
   */
  public static boolean governs(Configuration conf, Path path) {
    String scheme = requireNonNullElse(path.toUri().getScheme(), "file");
    return classFor(scheme).equals(conf.get("fs." + scheme + ".impl"))
        && new Router(conf).governs(path);
  }

  private static String classFor(String scheme) {
    return (scheme.equals("file") ? LocalRoutingFileSystem.class : RoutingFileSystem.class)
        .getName();
  }

  public static boolean isInstalled(Configuration conf) {
    return LocalRoutingFileSystem.class.getName().equals(conf.get("fs.file.impl"));
  }

  /** Adds routing to the settings. A class that the user set goes on serving ungoverned paths. */
  public static void install(Configuration conf) {
    for (String scheme : schemes(conf)) {
      String key = "fs." + scheme + ".impl";
      String routing = classFor(scheme);
      String original = conf.get(key);
      if (original != null && !original.equals(routing)) {
        conf.set(Passthrough.originalKey(scheme), original);
      }
      conf.set(key, routing);
      // Hadoop's cache would hand one identity's instance to another. An instance is cheap.
      conf.setBoolean(key + ".disable.cache", true);
      conf.set("fs.AbstractFileSystem." + scheme + ".impl", RoutingFs.class.getName());
      // S3A's and ABFS's committers refuse any file system but their own.
      if (conf.get(COMMITTER_FACTORY + scheme, "").startsWith("org.apache.hadoop.fs.")) {
        conf.set(COMMITTER_FACTORY + scheme, FILE_COMMITTER_FACTORY);
      }
    }
  }
}
