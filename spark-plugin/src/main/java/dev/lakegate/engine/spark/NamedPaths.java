package dev.lakegate.engine.spark;

import dev.lakegate.catalog.Access;
import dev.lakegate.fs.Router;
import dev.lakegate.fs.Routing;
import dev.lakegate.path.StorageUrl;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedDataSource;
import org.apache.spark.sql.execution.command.InsertIntoDataSourceDirCommand;
import scala.collection.immutable.Seq;

/** Asks for the paths that a plan names, so that a refusal reaches the user in its own words. */
final class NamedPaths {
  private static final Set<String> FILE_FORMATS =
      Set.of("avro", "binaryfile", "csv", "delta", "json", "orc", "parquet", "text", "xml");

  private static final Pattern GLOB = Pattern.compile("[*?\\[{\\\\]");

  private final Session session;

  NamedPaths(Session session) {
    this.session = session;
  }

  void authorizeThoseOf(LogicalPlan node) {
    if (node instanceof UnresolvedRelation relation) {
      relation(relation);
    } else if (node instanceof UnresolvedDataSource source) {
      source(source);
    } else if (node instanceof InsertIntoDir insert) {
      Scala.optional(insert.storage().locationUri())
          .ifPresent(uri -> authorize(new Path(uri), Access.WRITE));
    } else if (node instanceof InsertIntoDataSourceDirCommand insert) {
      Scala.optional(insert.storage().locationUri())
          .ifPresent(uri -> authorize(new Path(uri), Access.WRITE));
    }
  }

  private void relation(UnresolvedRelation relation) {
    Seq<String> parts = relation.multipartIdentifier();
    if (parts.size() == 2
        && parts.last().contains("/")
        && FILE_FORMATS.contains(parts.head().toLowerCase(Locale.ROOT))) {
      authorizeRead(parts.last(), relation.options());
    }
  }

  private void source(UnresolvedDataSource source) {
    if (FILE_FORMATS.contains(source.format().toLowerCase(Locale.ROOT))) {
      Map<String, String> options = Scala.javaMap(source.options());
      Stream.concat(
              Scala.list(source.paths()).stream(),
              Scala.optional(source.options().get("path")).stream())
          .forEach(path -> authorizeRead(path, options));
    }
  }

  /**
   * Spark reports a file system's refusal as "unsupported data source", and Delta as "not a table".
   */
  private void authorizeRead(String text, Map<String, String> options) {
    if (mayBeGoverned(text) && !GLOB.matcher(text).find()) {
      authorize(new Path(text), Access.READ, options);
    }
  }

  private static boolean mayBeGoverned(String path) {
    return path.contains("Volumes")
        || path.contains(StorageUrl.MANAGED_FOLDER)
        || (path.contains(":/") && !path.startsWith("file:"));
  }

  private void authorize(Path path, Access access) {
    if (mayBeGoverned(path.toString())) {
      authorize(path, access, Map.of());
    }
  }

  private void authorize(Path path, Access access, Map<String, String> options) {
    Configuration conf = session.hadoopConf(options);
    if (path.isUriPathAbsolute() && Routing.governs(conf, path)) {
      new Router(conf).authorize(path, access);
    }
  }
}
