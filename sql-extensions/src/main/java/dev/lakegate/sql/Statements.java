package dev.lakegate.sql;

import static java.util.Objects.requireNonNull;

import dev.lakegate.engine.spark.Session;
import dev.lakegate.sql.governance.GovernanceSyntax;
import dev.lakegate.sql.grammar.LakegateSqlLexer;
import dev.lakegate.sql.grammar.LakegateSqlParser;
import dev.lakegate.sql.ingest.CopyInto;
import dev.lakegate.sql.profile.Profile;
import java.util.Optional;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** From SQL text to Lakegate's statements. Decisions are made on tokens, never on raw text. */
public final class Statements {
  private static final IntervalSet FIRST_TOKENS = firstTokens();

  private Statements() {}

  private static IntervalSet firstTokens() {
    ATN atn = LakegateSqlParser._ATN;
    return atn.nextTokens(atn.ruleToStartState[LakegateSqlParser.RULE_singleStatement]);
  }

  /**
   * Empty if the statement is another parser's.
   *
   * @throws SyntaxError if it starts like one of Lakegate's and then goes wrong
   */
  public static Optional<Statement> parse(String sql, Session session) {
    return tree(sql).flatMap(tree -> statement(tree, session));
  }

  private static Optional<Statement> statement(
      LakegateSqlParser.SingleStatementContext tree, Session session) {
    if (tree.governance() != null) {
      return Optional.of(new GovernanceSyntax().visit(tree.governance()));
    }
    if (tree.copyInto() != null) {
      return Optional.of(CopyInto.statement(tree.copyInto(), session));
    }
    if (tree.profile() != null) {
      return Optional.of(Profile.statement(tree.profile()));
    }
    if (tree.move() != null) {
      return Optional.of(MoveSyntax.statement(tree.move()));
    }
    return TransferSyntax.statement(tree.transfer(), session);
  }

  static Optional<LakegateSqlParser.SingleStatementContext> tree(String sql) {
    CommonTokenStream tokens = new CommonTokenStream(lexer(sql));
    if (!FIRST_TOKENS.contains(tokens.LA(1))) {
      return Optional.empty();
    }
    LakegateSqlParser parser = new LakegateSqlParser(tokens);
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      return Optional.of(parser.singleStatement());
    } catch (ParseCancellationException e) {
      throw new SyntaxError(parser, (RecognitionException) requireNonNull(e.getCause()));
    }
  }

  static LakegateSqlLexer lexer(String sql) {
    LakegateSqlLexer lexer = new LakegateSqlLexer(CharStreams.fromString(sql));
    lexer.removeErrorListeners();
    return lexer;
  }
}
