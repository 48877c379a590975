package dev.lakegate.engine.delta;

import static java.util.Objects.requireNonNullElse;

import dev.lakegate.engine.spark.Scala;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.sql.ingest.infer.Declared;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.delta.ColumnWithDefaultExprUtils;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.constraints.Constraint;
import org.apache.spark.sql.delta.constraints.Constraints;
import org.apache.spark.sql.delta.constraints.DeltaInvariantCheckerExec$;
import org.apache.spark.sql.delta.schema.InvariantViolationException;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Puts rows through the checks of a Delta write, and writes nothing. */
final class ConstraintCheck {
  private ConstraintCheck() {}

  /** The columns are the table's, with any that the rows would add. */
  static void run(
      Session session, OptimisticTransaction transaction, StructType columns, Dataset<Row> rows) {
    Metadata metadata = transaction.metadata();
    org.apache.spark.sql.classic.Dataset<Row> given =
        (org.apache.spark.sql.classic.Dataset<Row>) rows;
    List<Constraint> constraints = Scala.list(Constraints.getAll(metadata, session.spark()));
    Dataset<Row> whole = rows;
    for (StructField column : columns.fields()) {
      if (Declared.find(rows.schema(), column.name()).isEmpty()
          && !ColumnWithDefaultExprUtils.columnHasDefaultExpr(
              transaction.protocol(), column, false)) {
        whole =
            whole.withColumn(
                column.name(),
                functions
                    .lit(null)
                    .cast(CharVarcharUtils.replaceCharVarcharWithString(column.dataType())));
      }
    }
    if (ColumnWithDefaultExprUtils.tableHasDefaultExpr(transaction.protocol(), metadata, false)) {
      scala.Tuple3<Dataset<Row>, Seq<Constraint>, ?> computed =
          ColumnWithDefaultExprUtils.addDefaultExprsOrReturnConstraints(
              transaction.deltaLog(),
              transaction.protocol(),
              given.queryExecution(),
              columns,
              whole,
              false);
      whole = computed._1();
      constraints.addAll(Scala.list(computed._2()));
    }
    try {
      DeltaInvariantCheckerExec$.MODULE$
          .apply(session.spark(), whole.queryExecution().executedPlan(), Scala.seq(constraints))
          .execute()
          .count();
    } catch (Exception e) {
      // A write reports the violation itself, and not the task that met it.
      throw SparkErrors.raise(
          requireNonNullElse(
              ExceptionUtils.throwableOfType(e, InvariantViolationException.class), e));
    }
  }
}
