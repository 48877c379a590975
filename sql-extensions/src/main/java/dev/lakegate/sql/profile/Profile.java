package dev.lakegate.sql.profile;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.profile.TableScan;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.Failures;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.Syntax;
import dev.lakegate.sql.grammar.LakegateSqlParser;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** PROFILE TABLE and PROFILE SCHEMA. */
public final class Profile {
  private static final String COLUMNS =
      "table_name STRING, column_name STRING, data_type STRING, row_count BIGINT, null_count BIGINT,"
          + " distinct_count BIGINT, min STRING, max STRING, mean DOUBLE, quantiles ARRAY<STRING>,"
          + " top_values ARRAY<STRUCT<value: STRING, count: BIGINT>>,"
          + " histogram ARRAY<STRUCT<low: STRING, high: STRING, count: BIGINT>>,"
          + " estimated ARRAY<STRING>, error STRING";
  private static final int WIDTH = StructType.fromDDL(COLUMNS).size();

  private Profile() {}

  public static Statement statement(LakegateSqlParser.ProfileContext context) {
    ObjectName name = Syntax.name(context.name());
    if (context.schema() != null) {
      return Statement.query("PROFILE SCHEMA", COLUMNS, session -> schema(session, name));
    }
    Optional<String> condition = Optional.ofNullable(context.condition()).map(Syntax::text);
    return Statement.query("PROFILE TABLE", COLUMNS, session -> table(session, name, condition));
  }

  private static List<Row> table(Session session, ObjectName name, Optional<String> condition) {
    Dataset<Row> table = session.spark().table(name.toString());
    List<ColumnTally<?>> tallies =
        TableScan.tally(session, condition.map(table::where).orElse(table));
    StructField[] fields = table.schema().fields();
    return IntStream.range(0, fields.length)
        .mapToObj(i -> ColumnReport.row(name.last(), fields[i], tallies.get(i)))
        .toList();
  }

  private static List<Row> schema(Session session, ObjectName typed) {
    ObjectName schema = session.names().complete(typed, 2);
    return session.spark().sql("SHOW TABLES IN " + schema).collectAsList().stream()
        .filter(listed -> !listed.getBoolean(listed.fieldIndex("isTemporary")))
        .map(listed -> listed.getString(listed.fieldIndex("tableName")))
        .sorted()
        .flatMap(table -> tableOrError(session, schema.child(table)).stream())
        .toList();
  }

  private static List<Row> tableOrError(Session session, ObjectName name) {
    try {
      return table(session, name, Optional.empty());
    } catch (Exception e) {
      if (endsTheStatement(e)) {
        throw e;
      }
      Object[] row = new Object[WIDTH];
      row[0] = name.last();
      row[WIDTH - 1] = Failures.describe(e);
      return List.of(RowFactory.create(row));
    }
  }

  /** A cancellation or an outage, which is no fault of one table. */
  private static boolean endsTheStatement(Exception failure) {
    return Thread.currentThread().isInterrupted()
        || ExceptionUtils.getThrowableList(failure).stream()
            .anyMatch(
                cause ->
                    cause instanceof InterruptedException
                        || cause instanceof CancellationException
                        || (cause instanceof SparkThrowable spark
                            && "SPARK_JOB_CANCELLED".equals(spark.getCondition()))
                        || (cause instanceof LakegateException ours
                            && (ours.is(ErrorClass.CATALOG_UNAVAILABLE)
                                || ours.is(ErrorClass.UNAUTHENTICATED))));
  }
}
