package dev.lakegate.sql;

import dev.lakegate.engine.spark.SqlText;
import dev.lakegate.sql.grammar.LakegateSqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/**
 * Finds {@code :name} and {@code ?} by tokens, for the statements that Spark's grammar cannot read.
 */
public final class ParameterMarkers {
  private static final Set<String> DELTA_VERBS =
      Set.of("VACUUM", "OPTIMIZE", "RESTORE", "CONVERT", "GENERATE", "REORG");

  private static final Pattern MARKER = Pattern.compile("\\?|:\\w+");

  /** A parameter marker, and the index in the text at which it starts. */
  public record Marker(int start, String text) {}

  private ParameterMarkers() {}

  /** Whether a statement with parameter markers is Lakegate's or Delta's, and so not Spark's. */
  public static boolean isExtensionStatement(String sql) {
    LakegateSqlLexer lexer = Statements.lexer(sql);
    String first = lexer.nextToken().getText().toUpperCase(Locale.ROOT);
    String second = lexer.nextToken().getText().toUpperCase(Locale.ROOT);
    if (DELTA_VERBS.contains(first)
        || (first.startsWith("DESC") && Set.of("HISTORY", "DETAIL").contains(second))) {
      return true;
    }
    // A marker stands for a string or a number, and the grammar takes only one of them in any
    // place.
    return Stream.of("''", "0").anyMatch(stand -> parses(replace(sql, index -> stand)));
  }

  private static boolean parses(String sql) {
    try {
      return Statements.tree(sql).isPresent();
    } catch (SyntaxError e) {
      // LIST takes both kinds.
      return e.ownStatement() || sql.stripLeading().regionMatches(true, 0, "LIST '", 0, 6);
    }
  }

  /** Puts text in the place of each marker, given its index among them. */
  public static String replace(String sql, IntFunction<String> replacement) {
    StringBuilder text = new StringBuilder(sql);
    List<Marker> markers = in(sql);
    for (int i = markers.size() - 1; i >= 0; i--) {
      Marker marker = markers.get(i);
      text.replace(marker.start(), marker.start() + marker.text().length(), replacement.apply(i));
    }
    return text.toString();
  }

  /** The parameter markers outside strings, quoted names and comments. */
  public static List<Marker> in(String sql) {
    List<Marker> markers = new ArrayList<>();
    forEachToken(
        sql,
        (token, start) -> {
          Matcher marker = MARKER.matcher(sql).region(start, sql.length());
          if (token.getType() == LakegateSqlLexer.OTHER && marker.lookingAt()) {
            markers.add(new Marker(start, marker.group()));
          }
        });
    return markers;
  }

  /** Respells a dollar sign and brace inside strings, so that no parser takes it for a variable. */
  public static String hideVariablesInStrings(String sql) {
    StringBuilder hidden = new StringBuilder();
    int[] copied = {0};
    forEachToken(
        sql,
        (token, start) -> {
          if (token.getType() == LakegateSqlLexer.STRING && token.getText().contains("${")) {
            hidden
                .append(sql, copied[0], start)
                .append(SqlText.quote(SqlText.unquote(token.getText())));
            copied[0] = start + token.getText().length();
          }
        });
    return hidden.append(sql, copied[0], sql.length()).toString();
  }

  /** Gives each token with its index in the string: ANTLR counts code points, and Java does not. */
  private static void forEachToken(String sql, ObjIntConsumer<Token> visit) {
    int index = 0;
    int codePoint = 0;
    for (Token token : Statements.lexer(sql).getAllTokens()) {
      index = sql.offsetByCodePoints(index, token.getStartIndex() - codePoint);
      codePoint = token.getStartIndex();
      visit.accept(token, index);
    }
  }
}
