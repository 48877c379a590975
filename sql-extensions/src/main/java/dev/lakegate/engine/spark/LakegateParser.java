package dev.lakegate.engine.spark;

import dev.lakegate.engine.spark.ingest.LoadReport;
import dev.lakegate.sql.Grammars;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.Statements;
import dev.lakegate.sql.SyntaxError;
import io.delta.sql.parser.DeltaSqlParser;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.internal.VariableSubstitution;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/** Parses Lakegate's statements, and hands all others to the parser that it wraps. */
public final class LakegateParser implements ParserInterface {
  private final Session session;

  /** Iceberg finds its own parser by a field of this name. */
  private final ParserInterface delegate;

  /** The parser that Delta's hands a statement to, once it has found it not to be its own. */
  private final ParserInterface belowDelta;

  public LakegateParser(SparkSession spark, ParserInterface delegate) {
    this.session = new Session(spark);
    this.delegate = delegate;
    this.belowDelta = delegate instanceof DeltaSqlParser delta ? delta.delegate() : delegate;
  }

  @Override
  public LogicalPlan parsePlan(String sql) throws ParseException {
    Grammars needed = Grammars.neededFor(sql);
    ParserInterface theirs = needed.delta() ? delegate : belowDelta;
    if (needed.lakegate()) {
      return parseWithBoth(sql, theirs);
    }
    try {
      return theirs.parsePlan(sql);
    } catch (ParseException notTheirs) {
      // It may be one of Lakegate's with a typing mistake, which deserves Lakegate's error.
      return parseWithBoth(sql, theirs);
    }
  }

  private LogicalPlan parseWithBoth(String sql, ParserInterface theirs) throws ParseException {
    String substituted = new VariableSubstitution().substitute(sql);
    try {
      Optional<Statement> ours = SparkErrors.guard(() -> Statements.parse(substituted, session));
      return ours.isPresent() ? LakegateCommand.of(ours.get()) : parseWith(theirs, sql);
    } catch (SyntaxError ourError) {
      try {
        return parseWith(theirs, sql);
      } catch (ParseException theirError) {
        throw isPast(ourError, theirError) ? asSparkError(ourError, substituted) : theirError;
      }
    }
  }

  private static LogicalPlan parseWith(ParserInterface parser, String sql) throws ParseException {
    return LoadReport.addTo(parser.parsePlan(sql));
  }

  /** The grammar that read further is the one that the user meant. */
  private static boolean isPast(SyntaxError ours, ParseException theirs) {
    int line = (Integer) theirs.start().line().getOrElse(() -> Integer.MAX_VALUE);
    int column = (Integer) theirs.start().startPosition().getOrElse(() -> 0);
    boolean syntactic = "PARSE_SYNTAX_ERROR".equals(theirs.getCondition());
    return ours.ownStatement()
        || (syntactic && (ours.line() > line || (ours.line() == line && ours.column() > column)));
  }

  private static ParseException asSparkError(SyntaxError error, String sql) {
    Origin at =
        new Origin(
            Option.apply(error.line()),
            Option.apply(error.column()),
            Option.empty(),
            Option.empty(),
            Option.empty(),
            Option.empty(),
            Option.empty(),
            Option.empty(),
            Option.empty(),
            Option.empty());
    return new ParseException(
        Option.apply(sql).filter(text -> !error.mayHoldSecret()),
        at,
        "PARSE_SYNTAX_ERROR",
        Scala.map(Map.of("error", error.near(), "hint", error.hint())));
  }

  /** Delta's parser drops parameter values, so they are put into the text before it sees it. */
  @Override
  public LogicalPlan parsePlanWithParameters(String sql, ParameterContext parameters)
      throws ParseException {
    return parsePlan(SqlParameters.bind(sql, parameters));
  }

  /** The DataFrame API looks a table's catalog up straight after this, without the analyzer. */
  @Override
  public Seq<String> parseMultipartIdentifier(String text) throws ParseException {
    Seq<String> parts = delegate.parseMultipartIdentifier(text);
    session.tryDiscover(parts.size() > 2 ? parts.head() : session.run(session::currentCatalog));
    return parts;
  }

  @Override
  public LogicalPlan parseQuery(String text) throws ParseException {
    return delegate.parseQuery(text);
  }

  @Override
  public Expression parseExpression(String text) throws ParseException {
    return delegate.parseExpression(text);
  }

  @Override
  public TableIdentifier parseTableIdentifier(String text) throws ParseException {
    return delegate.parseTableIdentifier(text);
  }

  @Override
  public FunctionIdentifier parseFunctionIdentifier(String text) throws ParseException {
    return delegate.parseFunctionIdentifier(text);
  }

  @Override
  public StructType parseTableSchema(String text) throws ParseException {
    return delegate.parseTableSchema(text);
  }

  @Override
  public DataType parseDataType(String text) throws ParseException {
    return delegate.parseDataType(text);
  }

  @Override
  public StructType parseRoutineParam(String text) throws ParseException {
    return delegate.parseRoutineParam(text);
  }
}
