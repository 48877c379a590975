package dev.lakegate.engine.spark;

import static java.util.stream.Collectors.joining;

import dev.lakegate.sql.ParameterMarkers;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.parser.HybridParameterContext;
import org.apache.spark.sql.catalyst.parser.NamedParameterContext;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParameterHandler;
import org.apache.spark.sql.catalyst.parser.PositionalParameterContext;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.VariableSubstitution;

/** Puts the values of {@code :name} and {@code ?} into SQL text, as literals. */
final class SqlParameters {
  private SqlParameters() {}

  static String bind(String sql, ParameterContext parameters) {
    // In its legacy mode Spark binds them later, in the plan.
    if (isEmpty(parameters) || SQLConf.get().legacyParameterSubstitutionConstantsOnly()) {
      return sql;
    }
    String substituted = new VariableSubstitution().substitute(sql);
    String bound =
        isSparks(substituted)
            ? bySpark(substituted, parameters)
            : byTokens(substituted, parameters);
    // Each parser substitutes variables again, and a value is not to be read as one.
    return bound.contains("${") ? ParameterMarkers.hideVariablesInStrings(bound) : bound;
  }

  private static boolean isEmpty(ParameterContext parameters) {
    if (parameters instanceof NamedParameterContext named) {
      return named.params().isEmpty();
    }
    return parameters instanceof PositionalParameterContext positional
        ? positional.params().isEmpty()
        : ((HybridParameterContext) parameters).args().isEmpty();
  }

  /** Only Spark's grammar can tell a marker from the colon of a struct type or a variant path. */
  private static boolean isSparks(String sql) {
    return !ParameterMarkers.isExtensionStatement(sql);
  }

  private static String bySpark(String sql, ParameterContext parameters) {
    return ParameterHandler.substituteParameters(sql, parameters)._1();
  }

  /** Spark still renders the values: it is handed a query that is just the markers. */
  private static String byTokens(String sql, ParameterContext parameters) {
    List<ParameterMarkers.Marker> markers = ParameterMarkers.in(sql);
    if (markers.isEmpty()) {
      return sql;
    }
    String separator = ", /*" + UUID.randomUUID() + "*/ ";
    String query =
        markers.stream()
            .map(ParameterMarkers.Marker::text)
            .collect(joining(separator, "SELECT ", ""));
    String[] values =
        bySpark(query, parameters)
            .substring("SELECT ".length())
            .split(Pattern.quote(separator), -1);
    return ParameterMarkers.replace(sql, index -> values[index]);
  }
}
