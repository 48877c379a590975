package dev.lakegate.sql.ingest.text;

import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.ingest.LoadErrors;
import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.value.ColumnNames;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds a delimited file's header below any titles, and refuses a file that leaves it in doubt. */
final class HeaderFinder {
  private static final Pattern TITLE =
      Pattern.compile(
          "(?i)# .*|.*\\S:|.* .*\\b(19|20)\\d\\d\\b.*|.*\\b(report|export(ed)?|generated)( .*)?");
  private static final Pattern UNIT = Pattern.compile("[(\\[].*|[\\p{Sc}%°].?");
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final int ROWS_FOR_TYPES = 12;
  private static final int MOST_TITLE_ROWS = 10;

  private final OpenFile source;
  private final ReadOptions options;
  private final Cells cells;
  private final CsvStart start;
  private final List<List<String>> rows;
  private final List<Integer> filled;

  HeaderFinder(OpenFile source, CsvStart start) {
    this.source = source;
    this.options = source.options();
    this.cells = start.cells();
    this.start = start;
    this.rows = start.rows();
    this.filled = start.filled();
  }

  /** The header's index among the rows. */
  int find() {
    boolean searched = options.count("skipRows").isEmpty();
    int header = searched ? rowBelowTitles() : filled.get(0);
    refuseDoubtfulHeader(header);
    if (searched) {
      refuseLaterHeader(header);
    }
    return header;
  }

  /** The first row that is as wide as the table, if what is above it is plainly a title. */
  private int rowBelowTitles() {
    int top = filled.get(0);
    List<Integer> spans = filled.stream().map(rows::get).map(Cells::span).sorted().toList();
    // Titles may outnumber the rows of a short table, but they are never below it.
    int usual = Math.max(spans.get(spans.size() / 2), commonSpanAtEnd());
    int wide =
        filled.stream()
            .filter(i -> Cells.span(rows.get(i)) >= usual && Cells.count(rows.get(i)) * 2 > usual)
            .findFirst()
            .orElse(top);
    // pandas writes no name above its index.
    boolean unnamedIndex =
        rows.get(top).get(0).isEmpty()
            && Cells.span(rows.get(top)) == usual
            && Cells.count(rows.get(top)) == usual - 1;
    if (wide == top || unnamedIndex) {
      return top;
    }
    if (hasTableAbove(wide)) {
      throw twoHeaders(top, wide);
    }
    boolean setApart = start.isSetApart(wide);
    boolean lone = Cells.count(rows.get(top)) == 1 && Cells.span(rows.get(top)) < usual;
    if (rows.get(wide).stream().noneMatch(cells::isTyped)) {
      // A spreadsheet pads its title to the width of the table.
      boolean padded = lone && usual > 2 && rows.get(top).size() >= usual;
      if (setApart || padded || !textAboveTypes(wide).isEmpty()) {
        return wide;
      }
    } else if (setApart && lone && filled.indexOf(wide) == 1) {
      return wide;
    }
    if (lone || setApart) {
      throw LoadErrors.ambiguous(
          source.file(),
          "row %d, '%s', may be the header or a title. Set skipRows to the number of rows above the header, such as %d or %d, and check delimiter."
              .formatted(top + 1, shown(top), top, wide));
    }
    return top;
  }

  /**
   * Whether the narrower rows above this one are too many, or too regular, to be left out unasked.
   */
  private boolean hasTableAbove(int wide) {
    List<List<String>> above = filled.stream().filter(i -> i < wide).map(rows::get).toList();
    List<List<String>> divided =
        above.stream().filter(row -> Cells.count(row) > 1 && !row.get(0).endsWith(":")).toList();
    return above.size() > MOST_TITLE_ROWS
        || Cells.values(above, 0).stream().filter(cells::isTyped).count() > 1
        || (divided.size() > 1 && cells.isAllText(divided.get(0)));
  }

  private LakegateException twoHeaders(int first, int second) {
    return LoadErrors.ambiguous(
        source.file(),
        "both row %d, '%s', and row %d, '%s', may be the header. Set skipRows to %d or to %d. To leave out a second table, set footerRows."
            .formatted(first + 1, shown(first), second + 1, shown(second), first, second));
  }

  private int commonSpanAtEnd() {
    return filled.size() < 3
        ? 0
        : Math.min(
            Cells.span(rows.get(filled.get(filled.size() - 1))),
            Cells.span(rows.get(filled.get(filled.size() - 2))));
  }

  private void refuseDoubtfulHeader(int at) {
    List<String> header = rows.get(at);
    if (options.flag("header").isEmpty()
        && header.stream().anyMatch(cell -> cells.isTyped(cell) && !YEAR.matcher(cell).matches())
        && textAboveTypes(at).isEmpty()) {
      throw LoadErrors.ambiguous(
          source.file(),
          "row %d, '%s', looks like data and not like column names. Set header to false, or to true."
              .formatted(at + 1, shown(at)));
    }
    int next = at + 1 + start.usualGap();
    if (options.count("headerRows").isPresent() || !filled.contains(next)) {
      return;
    }
    List<String> second = rows.get(next);
    List<String> odd = textAboveTypes(next);
    if (second.stream().noneMatch(cells::isTyped)
        && !second.equals(header)
        && (odd.size() > 1
            || (odd.size() == 1
                && second.size() > 1
                && (second.stream().filter(Cells::hasValue).count() == 1
                    || UNIT.matcher(odd.get(0)).matches())))) {
      throw LoadErrors.ambiguous(
          source.file(),
          "row %d, '%s', has words where the rows below have numbers or dates. If it holds units, set headerRows to 2; if it is the header, set skipRows to %d; if it is data, set headerRows to 1."
              .formatted(next + 1, shown(next), next));
    }
  }

  /** A title, or the details of an export, may be as wide as the table below. */
  private void refuseLaterHeader(int at) {
    List<Integer> below = filled.stream().filter(i -> i > at).limit(ROWS_FOR_TYPES).toList();
    boolean onlyTextSoFar = true;
    for (int later : below) {
      List<String> row = rows.get(later);
      if (!cells.isAllText(row)) {
        onlyTextSoFar = false;
      } else if (!ColumnNames.fold(shown(later)).equals(ColumnNames.fold(shown(at)))
          && later != filled.get(filled.size() - 1)
          && ((start.isSetApart(later) && !textAboveTypes(later).isEmpty())
              || (onlyTextSoFar && isPlausibleHeader(at, later)))) {
        throw twoHeaders(at, later);
      }
    }
  }

  /** For a row of text that has only text above it. */
  private boolean isPlausibleHeader(int top, int later) {
    List<String> row = rows.get(later);
    if (options.count("headerRows").isPresent()
        || row.stream().filter(Cells::hasValue).distinct().count() < Cells.span(rows.get(top))) {
      return false;
    }
    List<List<String>> below = rowsBelow(later);
    boolean namesTypedColumn =
        !cells.isAllText(below.get(0))
            && textAboveTypes(later).stream().anyMatch(word -> !word.matches(".*\\d.*"));
    return (isTitle(top) && !isTitle(later))
        || ((namesTypedColumn || start.isSetApart(later)) && !blendsIn(top, later));
  }

  /** Whether a row repeats a value of its column, or has the letter case of the data around it. */
  private boolean blendsIn(int top, int later) {
    List<String> row = rows.get(later);
    List<List<String>> below = rowsBelow(later);
    List<String> next = below.get(0);
    Function<List<String>, List<Boolean>> capitals =
        other ->
            IntStream.range(0, Math.min(other.size(), next.size()))
                .filter(column -> cells.isWord(next.get(column)))
                .mapToObj(column -> other.get(column).matches("(?s)\\p{Lu}.*"))
                .toList();
    List<Boolean> style = capitals.apply(row);
    int above = filled.get(filled.indexOf(later) - 1);
    return IntStream.range(0, row.size())
            .anyMatch(column -> Cells.values(below, column).contains(row.get(column)))
        || (style.equals(capitals.apply(next))
            && !style.equals(capitals.apply(rows.get(top)))
            && (above == top
                ? !start.isSetApart(later)
                : style.equals(capitals.apply(rows.get(above)))));
  }

  private boolean isTitle(int row) {
    String label = rows.get(row).get(0);
    // Among several names, one may well hold a year or the word "report".
    return TITLE.matcher(label).matches()
        && (Cells.span(rows.get(row)) == 1 || label.matches("# .*|.*:"));
  }

  private List<List<String>> rowsBelow(int at) {
    return filled.stream().filter(i -> i > at).limit(ROWS_FOR_TYPES).map(rows::get).toList();
  }

  /** The words in a row that stand above columns of numbers, dates or truth values. */
  private List<String> textAboveTypes(int at) {
    List<List<String>> below = rowsBelow(at);
    List<String> row = rows.get(at);
    return IntStream.range(0, row.size())
        .filter(
            column ->
                cells.isWord(row.get(column)) && cells.areMostlyTyped(Cells.values(below, column)))
        .mapToObj(row::get)
        .toList();
  }

  private String shown(int row) {
    return LoadErrors.excerpt(String.join(start.dialect().delimiter(), rows.get(row)));
  }
}
