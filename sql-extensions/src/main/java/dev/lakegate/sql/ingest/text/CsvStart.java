package dev.lakegate.sql.ingest.text;

import dev.lakegate.sql.ingest.LoadErrors;
import dev.lakegate.sql.ingest.ReadOptions;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The first rows of a delimited file, and the gaps between them.
 *
 * @param rows without padding, empty ones included
 * @param filled the indexes of the rows that have something in them, less those that the options
 *     leave out
 * @param usualGap the number of empty rows between any two: some programs put one after every row
 */
record CsvStart(
    CsvDialect dialect, Cells cells, List<List<String>> rows, List<Integer> filled, int usualGap) {
  static CsvStart of(OpenFile source) {
    ReadOptions options = source.options();
    CsvDialect dialect = CsvDialect.of(source);
    List<List<String>> rows = dialect.firstRows(source).stream().map(Cells::of).toList();
    int skipped = options.count("skipRows").orElse(CsvDialect.hasExcelHint(source) ? 1 : 0);
    List<Integer> all =
        IntStream.range(skipped, rows.size())
            .filter(i -> Cells.span(rows.get(i)) > 0)
            .boxed()
            .toList();
    int footer =
        source.isAllInHead() && rows.size() <= CsvDialect.ROWS_LOOKED_AT
            ? options.count("footerRows").orElse(0)
            : 0;
    List<Integer> filled = all.stream().limit(Math.max(1, all.size() - footer)).toList();
    if (!source.isAllInHead() && (rows.size() < 2 || filled.isEmpty())) {
      throw LoadErrors.pastLimit(
          source.file(),
          "its first row does not end within the limit of 256 KiB. Look for a quote that is never closed, or check the format.");
    }
    int usualGap =
        filled.size() < 3
            ? 0
            : IntStream.range(1, filled.size())
                .map(nth -> gapBefore(filled, nth))
                .min()
                .orElseThrow();
    return new CsvStart(dialect, new Cells(options), rows, filled, usualGap);
  }

  /** The number of empty rows above the nth filled one. */
  private static int gapBefore(List<Integer> filled, int nth) {
    return filled.get(nth) - filled.get(nth - 1) - 1;
  }

  /** Whether more empty rows than usual stand above a row. */
  boolean isSetApart(int row) {
    return gapBefore(filled, filled.indexOf(row)) > usualGap;
  }

  boolean hasLineBreakInValue() {
    return rows.stream().flatMap(List::stream).anyMatch(cell -> cell.contains("\n"));
  }

  /** Those of the table whose data starts at this row. */
  TableHabits habits(List<String> header, int firstRow) {
    List<Integer> data = filled.stream().filter(i -> i >= firstRow).toList();
    return new TableHabits(
        cells,
        header,
        data.stream()
            .takeWhile(i -> i.equals(data.get(0)) || !isSetApart(i))
            .map(rows::get)
            .toList(),
        usualGap);
  }
}
