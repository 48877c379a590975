package dev.lakegate.sql;

import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The grammars besides Spark's that a statement may need, judged by words of which each of their
 * statements has at least one. Trying a grammar costs as much again as Spark takes to parse DDL.
 */
public record Grammars(boolean lakegate, boolean delta) {
  private static final String LAKEGATE_STEMS =
      "CATALOG CLONE COPY CREDENTIAL EXTERNAL GRANT IS LIST MANAGED MOVE OWNER PROFILE READ_FILES REVOKE VOLUME";
  private static final String DELTA_STEMS =
      "CLONE CLUSTER CONSTRAINT CONVERT DETAIL FEATURE GENERATE HISTORY IDENTITY OPTIMIZE REORG RESTORE VACUUM";
  private static final int LETTERS = 26;

  private record Stem(String text, boolean isDeltas) {}

  /** By their first two letters, so that most words are compared with none. */
  private static final Stem[][] STEMS =
      IntStream.range(0, LETTERS * LETTERS).mapToObj(Grammars::stemsAt).toArray(Stem[][]::new);

  private static Stem[] stemsAt(int index) {
    return Stream.concat(
            Stream.of(LAKEGATE_STEMS.split(" ")).map(text -> new Stem(text, false)),
            Stream.of(DELTA_STEMS.split(" ")).map(text -> new Stem(text, true)))
        .filter(stem -> letter(stem.text(), 0) * LETTERS + letter(stem.text(), 1) == index)
        .toArray(Stem[]::new);
  }

  /** From 0 for A or a. Negative for any other character. */
  private static int letter(String text, int at) {
    int letter = (text.charAt(at) | ' ') - 'a';
    return letter < LETTERS ? letter : -1;
  }

  /** It errs towards true: a word in a string or a comment counts, and a variable may hold one. */
  public static Grammars neededFor(String sql) {
    boolean lakegate = sql.contains("${");
    boolean delta = lakegate;
    int at = 0;
    while (at < sql.length()) {
      int start = at;
      while (at < sql.length() && letter(sql, at) >= 0) {
        at++;
      }
      if (at - start > 1) {
        for (Stem stem : STEMS[letter(sql, start) * LETTERS + letter(sql, start + 1)]) {
          if (sql.regionMatches(true, start, stem.text(), 0, stem.text().length())) {
            delta |= stem.isDeltas();
            lakegate |= !stem.isDeltas();
          }
        }
      }
      at++;
    }
    return new Grammars(lakegate, delta);
  }
}
