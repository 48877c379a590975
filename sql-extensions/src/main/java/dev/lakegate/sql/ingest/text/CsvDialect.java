package dev.lakegate.sql.ingest.text;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.ingest.LoadErrors;
import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.SourceFile;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the fields of a delimited file are set apart. */
record CsvDialect(ReadOptions options, String delimiter, boolean trimsLeft, boolean trimsRight) {
  private static final List<String> DELIMITERS = List.of("\t", ",", ";", "|", "\u0001");
  private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=(.)\"?\n");
  static final int ROWS_LOOKED_AT = 100;
  private static final int BUFFER = 1 << 13;

  /** How well a delimiter explains a file: the rows that agree on a number of fields, and that. */
  private record Fit(String delimiter, long agreeing, int fields) {}

  /** With padding left out of the values, as it must be while the layout is not known. */
  static CsvDialect of(OpenFile source) {
    Matcher hint = EXCEL_HINT.matcher(source.head());
    String delimiter =
        source
            .options()
            .delimiter()
            .orElseGet(() -> hint.lookingAt() ? hint.group(1) : detect(source));
    return new CsvDialect(source.options(), delimiter, true, true);
  }

  CsvDialect keepingSpaces() {
    return new CsvDialect(options, delimiter, false, false);
  }

  /** Whether the first line is Excel's {@code sep=;}. */
  static boolean hasExcelHint(OpenFile source) {
    return EXCEL_HINT.matcher(source.head()).lookingAt();
  }

  private static String detect(OpenFile source) {
    List<Fit> fits =
        DELIMITERS.stream()
            .filter(source.head()::contains)
            .flatMap(delimiter -> fit(source, delimiter).stream())
            .sorted(
                Comparator.comparingLong(Fit::agreeing)
                    .thenComparing(fit -> fit.delimiter().equals("\t"))
                    .thenComparingInt(Fit::fields)
                    .reversed())
            .toList();
    if (fits.isEmpty()) {
      return source.file().extension().equals("tsv") ? "\t" : ",";
    }
    Fit best = fits.get(0);
    if (fits.size() > 1
        && !best.delimiter().equals("\t")
        && fits.get(1).agreeing() == best.agreeing()) {
      throw LoadErrors.ambiguous(
          source.file(),
          "both '%s' and '%s' divide its rows evenly. Set delimiter."
              .formatted(best.delimiter(), fits.get(1).delimiter()));
    }
    return best.delimiter();
  }

  private static Optional<Fit> fit(OpenFile source, String delimiter) {
    List<Integer> counts =
        new CsvDialect(source.options(), delimiter, true, true)
            .firstRows(source).stream()
                .skip(source.options().count("skipRows").orElse(0))
                .filter(row -> !isBlank(row))
                .map(row -> row.length)
                .toList();
    List<Integer> table = counts.stream().dropWhile(count -> count < 2).toList();
    List<Integer> divided = table.stream().filter(count -> count >= 2).toList();
    boolean fromTheTop = table.size() == counts.size();
    if (divided.isEmpty()
        || (!fromTheTop && (divided.size() < 2 || divided.size() * 2 <= table.size()))) {
      return Optional.empty();
    }
    return divided.stream()
        .distinct()
        .map(fields -> new Fit(delimiter, Collections.frequency(divided, fields), fields))
        .max(Comparator.comparingLong(Fit::agreeing));
  }

  /** The first rows that are whole, empty ones included. */
  List<@Nullable String[]> firstRows(OpenFile source) {
    int wanted = ROWS_LOOKED_AT + options.count("skipRows").orElse(0);
    CsvParser parser = parser(false);
    parser.beginParsing(new StringReader(source.head()));
    List<@Nullable String[]> rows = new ArrayList<>();
    try {
      for (String[] row; rows.size() <= wanted && (row = parser.parseNext()) != null; ) {
        rows.add(row);
      }
    } catch (TextParsingException e) {
      throw tooWide(source.file());
    }
    if (rows.size() > 1 && !source.isAllInHead()) {
      rows.remove(rows.size() - 1);
    }
    return rows;
  }

  static LakegateException tooWide(SourceFile file) {
    return LoadErrors.pastLimit(
        file,
        "a row has more than the limit of %d fields. Check the delimiter."
            .formatted(ReadOptions.MAX_COLUMNS));
  }

  static boolean isBlank(@Nullable String[] row) {
    for (String cell : row) {
      if (cell != null && !cell.isBlank()) {
        return false;
      }
    }
    return true;
  }

  char quote() {
    return options.character("quote").orElse('"');
  }

  /** A lenient parser keeps the opening quote of a value whose quotes do not pair up. */
  CsvParser parser(boolean strict) {
    CsvParserSettings settings = new CsvParserSettings();
    char escape = options.character("escape").orElse(quote());
    settings.getFormat().setDelimiter(delimiter);
    settings.getFormat().setLineSeparator("\n");
    settings.getFormat().setQuote(quote());
    settings.getFormat().setQuoteEscape(escape);
    options.character("comment").ifPresent(settings.getFormat()::setComment);
    settings.setCommentProcessingEnabled(options.character("comment").isPresent());
    settings.setIgnoreLeadingWhitespaces(trimsLeft);
    settings.setIgnoreTrailingWhitespaces(trimsRight);
    settings.setSkipEmptyLines(false);
    settings.setReadInputOnSeparateThread(false);
    settings.setInputBufferSize(BUFFER);
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns(ReadOptions.MAX_COLUMNS);
    settings.setErrorContentLength(0);
    settings.setUnescapedQuoteHandling(
        strict ? UnescapedQuoteHandling.RAISE_ERROR : UnescapedQuoteHandling.STOP_AT_DELIMITER);
    return new CsvParser(settings);
  }
}
