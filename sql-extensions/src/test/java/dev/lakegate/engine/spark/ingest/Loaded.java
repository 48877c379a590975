package dev.lakegate.engine.spark.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakegate.sql.ingest.LoadErrors;
import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.Rescue;
import dev.lakegate.sql.ingest.SourceFile;
import dev.lakegate.sql.ingest.infer.ColumnPlan;
import dev.lakegate.sql.ingest.infer.Declared;
import dev.lakegate.sql.ingest.infer.Survey;
import dev.lakegate.sql.ingest.text.OpenFile;
import dev.lakegate.sql.ingest.text.Records;
import dev.lakegate.sql.ingest.value.Fields;
import dev.lakegate.sql.ingest.value.Stored;
import dev.lakegate.sql.ingest.value.ValueJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Seekable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/**
 * Text files as read_files reads them, with no Spark session.
 *
 * @param rows each with its values joined by |, and its rescued data last if it has any
 */
public record Loaded(String types, List<String> rows) {
  private static final Configuration CONF = new Configuration(false);

  /** Options come as names and values in turn. */
  public static Loaded from(String text, String... options) {
    return from(Map.of("data", text.getBytes(UTF_8)), Long.MAX_VALUE, options);
  }

  public static Loaded from(String name, byte[] bytes, String... options) {
    return from(Map.of(name, bytes), Long.MAX_VALUE, options);
  }

  /** With files cut into ranges of at most {@code partBytes}. */
  public static Loaded from(Map<String, byte[]> contents, long partBytes, String... pairs) {
    Map<String, String> given = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      given.put(pairs[i], pairs[i + 1]);
    }
    ReadOptions options = new ReadOptions(given);
    List<SourceFile> files =
        contents.keySet().stream()
            .sorted()
            .map(name -> new SourceFile(new Path("/in"), name, contents.get(name).length, 0))
            .toList();
    Survey.Opener opener =
        file -> new OpenFile(file, new Bytes(contents.get(file.relative())), options, CONF);
    Survey survey =
        new Survey(
            files,
            options,
            opener,
            (format, file) -> {
              throw new IOException("not text");
            });
    List<ColumnPlan> columns = survey.columns(Declared.by(options));
    Rescue rescue = Rescue.by(options);
    RowBuilder builder =
        new RowBuilder(new RowBuilder.Spec(survey.format(), options, columns, rescue, false));
    List<String> rows = new ArrayList<>();
    for (Part part : Part.divide(survey, 1, partBytes, false)) {
      for (Part.Piece piece : part.pieces()) {
        builder.startFile(piece.file(), piece.conventions());
        try (OpenFile source = opener.open(piece.file())) {
          Records records = source.records(survey.format(), piece.range());
          for (Fields record; (record = records.next()) != null; ) {
            rows.add(show(builder.build(record), columns));
          }
        } catch (IOException | RuntimeException e) {
          throw LoadErrors.reading(piece.file(), options, e);
        }
      }
    }
    String types = Survey.schema(columns).catalogString();
    return new Loaded(types.substring("struct<".length(), types.length() - 1), rows);
  }

  private static String show(InternalRow row, List<ColumnPlan> columns) {
    StructType schema = Survey.schema(columns);
    Fields fields = StoredValue.fields(row, schema.fields(), schema.fieldNames());
    String values =
        IntStream.range(0, fields.size())
            .mapToObj(
                i ->
                    fields.value(i) instanceof Stored value
                        ? ValueJson.text(value.spelt())
                        : "null")
            .collect(joining("|"));
    return row.numFields() == fields.size() || row.isNullAt(fields.size())
        ? values
        : values
            + " "
            + row.getString(fields.size())
                .replace(",\"_file_path\":\"/in/data\"", "")
                .replace('"', '\'');
  }

  private static final class Bytes extends ByteArrayInputStream implements Seekable {
    Bytes(byte[] bytes) {
      super(bytes);
    }

    @Override
    public void seek(long position) {
      pos = (int) position;
    }

    @Override
    public long getPos() {
      return pos;
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }
  }
}
