package dev.lakegate.engine.spark.ingest;

import dev.lakegate.engine.spark.ingest.ValueFitter.Leftover;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.ingest.LoadErrors;
import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.Rescue;
import dev.lakegate.sql.ingest.SourceFile;
import dev.lakegate.sql.ingest.SourceFormat;
import dev.lakegate.sql.ingest.infer.ColumnPlan;
import dev.lakegate.sql.ingest.value.ColumnNames;
import dev.lakegate.sql.ingest.value.Conventions;
import dev.lakegate.sql.ingest.value.Fields;
import dev.lakegate.sql.ingest.value.ValueJson;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Makes Spark's rows of records. Whatever does not fit the columns is rescued, or stops the read.
 */
final class RowBuilder {
  private static final String FILE_KEY = "_file_path";
  private static final String BROKEN_KEY = "_corrupt_record";

  record Spec(
      SourceFormat format,
      ReadOptions options,
      List<ColumnPlan> columns,
      Rescue rescue,
      boolean withMetadata)
      implements Serializable {}

  private final Spec spec;
  private final ValueFitter fitter;
  private final int width;
  private Conventions conventions;
  private String file = "";
  private Fields partitions = new Fields();
  private InternalRow metadata = InternalRow.empty();
  private long rescuedRows;

  RowBuilder(Spec spec) {
    this.spec = spec;
    this.fitter = new ValueFitter(spec.format(), spec.options(), spec.columns());
    this.conventions = spec.options().plainConventions();
    this.width =
        spec.columns().size()
            + (spec.rescue() instanceof Rescue.Into ? 1 : 0)
            + (spec.withMetadata() ? 1 : 0);
  }

  void startFile(SourceFile source, Conventions conventions) {
    this.conventions = conventions;
    file = source.toString();
    partitions = source.partitions(spec.options());
    metadata =
        new GenericInternalRow(
            new Object[] {
              UTF8String.fromString(file),
              UTF8String.fromString(source.name()),
              source.length(),
              source.modified() * 1000
            });
  }

  long rescuedRows() {
    return rescuedRows;
  }

  InternalRow build(Fields record) {
    @Nullable Object[] row = new Object[width];
    List<Leftover> leftovers = fitter.fill(row, record, conventions, partitions);
    if (!leftovers.isEmpty() || record.brokenText() != null) {
      rescue(leftovers, record.brokenText(), row);
    }
    if (spec.withMetadata()) {
      row[width - 1] = metadata;
    }
    return new GenericInternalRow(row);
  }

  private void rescue(List<Leftover> leftovers, @Nullable String broken, @Nullable Object[] row) {
    if (broken != null && spec.options().failsFast()) {
      throw brokenRow(broken, "Correct it, or leave out mode FAILFAST.");
    }
    if (spec.rescue() instanceof Rescue.Refuse refuse) {
      refuse(leftovers, broken, refuse);
      return;
    }
    ColumnNames keys = new ColumnNames();
    List.of(FILE_KEY, BROKEN_KEY).forEach(keys::unique);
    Fields rescued = new Fields();
    leftovers.forEach(leftover -> rescued.add(keys.unique(leftover.path()), leftover.value()));
    if (broken != null) {
      rescued.add(BROKEN_KEY, broken);
    }
    row[spec.columns().size()] = UTF8String.fromString(ValueJson.of(rescued.add(FILE_KEY, file)));
    rescuedRows++;
  }

  private void refuse(List<Leftover> leftovers, @Nullable String broken, Rescue.Refuse refuse) {
    if (broken != null) {
      throw brokenRow(broken, refuse.remedy());
    }
    for (Leftover leftover : leftovers) {
      DataType wanted = leftover.wanted();
      if (wanted != null || refuse.evenExtraFields()) {
        throw new LakegateException(
            ErrorClass.VALUE_DOES_NOT_FIT,
            "%s has the value %s for %s, which %s. %s"
                .formatted(
                    file,
                    LoadErrors.excerpt(ValueJson.of(leftover.value())),
                    leftover.path(),
                    wanted == null ? "has no column" : "does not fit " + wanted.sql(),
                    refuse.remedy()));
      }
    }
  }

  private LakegateException brokenRow(String text, String remedy) {
    return LoadErrors.malformed(
        file, "the record '%s' is broken. %s".formatted(LoadErrors.excerpt(text), remedy));
  }
}
