package dev.lakegate.engine.spark;

import static java.util.Objects.requireNonNull;

import dev.lakegate.access.TableHandle;
import dev.lakegate.fs.FileTree;
import dev.lakegate.fs.Folder;
import dev.lakegate.fs.WriteNotes;
import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a stream from the files that a table's {@link WriteNotes} hide. Spark makes one for each
 * listing, and may send it to executors.
 */
public final class CommittedFilter implements PathFilter, Configurable, Serializable {
  private static final long serialVersionUID = 1L;
  private static final String OPTION = "fs.lakegate.filter";

  static final Map<String, String> OPTIONS = Map.of(OPTION, CommittedFilter.class.getName());

  static {
    // Spark puts a stream's options in lower case, which Hadoop's own key is not.
    Configuration.addDeprecation(OPTION, FileInputFormat.PATHFILTER_CLASS);
  }

  private SerializableConfiguration conf = new SerializableConfiguration(new Configuration(false));
  private @Nullable Path root;
  private @Nullable Path folder;
  private Set<String> hidden = Set.of();

  @Override
  public void setConf(Configuration conf) {
    this.conf = new SerializableConfiguration(conf);
  }

  @Override
  public Configuration getConf() {
    return conf.value();
  }

  @Override
  public boolean accept(Path file) {
    if (opensABatch()) {
      return true;
    }
    // Read after each folder's listing, the notes cover every write that it has files of.
    if (!file.getParent().equals(folder)) {
      folder = file.getParent();
      Folder table = new Folder(TableHandle.in(getConf()).orElseThrow().location(), getConf());
      root = table.path("");
      hidden = new WriteNotes(table).hidden();
    }
    return FileTree.relative(requireNonNull(root), file).filter(hidden::contains).isEmpty();
  }

  /** A batch names its files, which were accepted before and will not be offered again. */
  private boolean opensABatch() {
    String key = DataSource.GLOB_PATHS_KEY();
    return !getConf().getBoolean(key, getConf().getBoolean(key.toLowerCase(Locale.ROOT), true));
  }
}
