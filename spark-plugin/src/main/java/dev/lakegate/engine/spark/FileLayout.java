package dev.lakegate.engine.spark;

import dev.lakegate.access.TableHandle;
import dev.lakegate.fs.FileTree;
import dev.lakegate.fs.Folder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A folder of files in one format: all that reading and writing an external file table takes. */
public record FileLayout(
    TableHandle handle,
    String format,
    Map<String, String> options,
    StructType schema,
    List<String> partitionColumns) {
  /**
   * Whether a table's property or option is a setting of Hadoop's file systems, such as a key.
   * Hadoop trims a setting's name.
   */
  public static boolean isFileSystemSetting(String key) {
    return key.replaceAll("[\\x00-\\x20]", "")
        .matches("(?is)(option\\.)?(fs|spark\\.lakegate|spark\\.sql\\.catalog)\\..*");
  }

  public Map<String, String> allOptions() {
    Map<String, String> all = new HashMap<>(options);
    all.putAll(handle.options());
    return all;
  }

  /** A file's path below the table. Empty if the table is that one file. */
  String nameOf(Path file) {
    return FileTree.relative(handle.location().toPath(), file).orElse("");
  }

  Folder folder(Session session) {
    return new Folder(handle.location(), session.hadoopConf(handle.options()));
  }

  /** Spark's own reader for the folder. With no schema, it infers one. */
  org.apache.spark.sql.execution.datasources.v2.FileTable open(Session session) {
    Map<String, String> all = allOptions();
    all.put("path", handle.location().toPath().toString());
    // A location is literal, even with a star or a brace in it.
    all.put(DataSource.GLOB_PATHS_KEY(), "false");
    CaseInsensitiveStringMap settings = new CaseInsensitiveStringMap(all);
    return session.run(
        () -> {
          Class<?> source =
              DataSource.lookupDataSource(format, session.spark().sessionState().conf());
          if (!FileDataSourceV2.class.isAssignableFrom(source)) {
            source =
                Class.forName(
                    "org.apache.spark.sql.v2.avro.AvroDataSourceV2", true, source.getClassLoader());
          }
          FileDataSourceV2 files = (FileDataSourceV2) source.getConstructor().newInstance();
          StructType readable = (StructType) CharVarcharUtils.replaceCharVarcharWithString(schema);
          return (org.apache.spark.sql.execution.datasources.v2.FileTable)
              (schema.isEmpty() ? files.getTable(settings) : files.getTable(settings, readable));
        });
  }

  /**
   * Fills in, from the files that are there, the columns and partitions that a statement left out.
   */
  public FileLayout inferred(Session session) {
    if (!schema.isEmpty() && !partitionColumns.isEmpty()) {
      return this;
    }
    org.apache.spark.sql.execution.datasources.v2.FileTable files = open(session);
    List<String> found = List.of(files.fileIndex().partitionSchema().fieldNames());
    StructType all = schema.isEmpty() ? files.schema() : schema;
    for (StructField partition : files.fileIndex().partitionSchema().fields()) {
      all =
          Stream.of(all.fieldNames()).anyMatch(partition.name()::equalsIgnoreCase)
              ? all
              : all.add(partition);
    }
    return new FileLayout(handle, format, options, all, found);
  }

  /** Spark cannot read a folder that is not there, and an object store has none until told. */
  public void makeFolder(Session session) {
    folder(session).make("");
  }
}
