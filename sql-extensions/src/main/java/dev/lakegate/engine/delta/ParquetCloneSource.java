package dev.lakegate.engine.delta;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.engine.spark.Columns;
import dev.lakegate.engine.spark.Scala;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.sql.copy.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.Format;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A folder of Parquet files as the source of a clone. Spark has already listed it on the driver.
 */
final class ParquetCloneSource extends CloneSource {
  private final Session session;
  private final Metadata metadata;
  private final List<AddFile> files = new ArrayList<>();

  ParquetCloneSource(
      Session session,
      ObjectName name,
      FileIndex index,
      StructType schema,
      Map<String, String> options,
      Optional<String> comment) {
    super(name, index.rootPaths().head(), options);
    this.session = session;
    this.metadata =
        new Metadata(
            "",
            null,
            comment.orElse(null),
            new Format("parquet", Scala.map(Map.of())),
            Columns.storable(schema).json(),
            Scala.seq(List.of(index.partitionSchema().fieldNames())),
            Scala.map(Map.of()),
            Option.empty());
    for (PartitionDirectory folder :
        Scala.list(index.listFiles(Scala.seq(List.of()), Scala.seq(List.of())))) {
      Map<String, @Nullable String> values =
          partitionValues(index.partitionSchema(), folder.values());
      for (FileStatusWithMetadata file : Scala.list(folder.files())) {
        String path = root().toUri().relativize(file.getPath().toUri()).toString();
        files.add(
            new AddFile(
                path.isEmpty() ? file.getPath().toUri().toString() : path,
                Scala.map(values),
                file.getLen(),
                file.getModificationTime(),
                true,
                null,
                null,
                null,
                Option.empty(),
                Option.empty(),
                Option.empty(),
                Option.empty(),
                Option.empty()));
      }
    }
  }

  private static Map<String, @Nullable String> partitionValues(
      StructType columns, InternalRow row) {
    Map<String, @Nullable String> values = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      DataType type = columns.fields()[i].dataType();
      Object text =
          new Cast(new Literal(row.get(i, type), type), DataTypes.StringType, Option.apply("UTC"))
              .eval(null);
      // Without a zone, a timestamp would be read in whichever zone the reader is in.
      String zoned =
          text != null && type instanceof TimestampType
              ? text.toString().replace(' ', 'T') + "Z"
              : Objects.toString(text, null);
      values.put(columns.fields()[i].name(), zoned);
    }
    return values;
  }

  @Override
  String id() {
    return "";
  }

  @Override
  long version() {
    return -1;
  }

  @Override
  Metadata metadata() {
    return metadata;
  }

  @Override
  Protocol protocol() {
    return Protocol.apply(1, 2);
  }

  @Override
  Totals totals() {
    return Totals.of(files, AddFile::size);
  }

  @Override
  JavaRDD<AddFile> files(int partitions) {
    return session.context().parallelize(files, partitions);
  }

  @Override
  boolean writesOnce() {
    return false;
  }
}
