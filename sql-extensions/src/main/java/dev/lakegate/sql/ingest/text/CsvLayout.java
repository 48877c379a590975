package dev.lakegate.sql.ingest.text;

import static java.util.Objects.requireNonNullElse;

import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.value.ColumnNames;
import dev.lakegate.sql.ingest.value.Fields;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/**
 * Where the table is in a delimited file.
 *
 * @param rowsAbove the rows before the first one of data, empty ones included
 * @param header the names as they are written; none if the file has no header
 * @param names one for each field of a whole row
 * @param byLines whether every line is expected to start a row
 */
record CsvLayout(
    CsvDialect dialect,
    int rowsAbove,
    List<String> header,
    List<String> names,
    boolean byLines,
    TableHabits habits) {
  static CsvLayout of(OpenFile source) {
    CsvStart start = CsvStart.of(source);
    if (start.filled().isEmpty()) {
      return new CsvLayout(
          start.dialect(),
          start.rows().size(),
          List.of(),
          List.of(),
          true,
          start.habits(List.of(), 0));
    }
    boolean byLines = !source.options().flag("multiLine").orElseGet(start::hasLineBreakInValue);
    return source.options().flag("header").orElse(true)
        ? withHeader(source, start, byLines)
        : withoutHeader(source, start, byLines);
  }

  private static CsvLayout withHeader(OpenFile source, CsvStart start, boolean byLines) {
    int at = new HeaderFinder(source, start).find();
    List<String> written =
        start.dialect().keepingSpaces().firstRows(source).stream()
            .skip(at)
            .limit(1)
            .flatMap(Stream::of)
            .map(cell -> requireNonNullElse(cell, ""))
            .toList();
    int firstData =
        start.filled().stream()
                .filter(i -> i >= at)
                .limit(Math.max(1, source.options().count("headerRows").orElse(1)))
                .reduce(at, Math::max)
            + 1;
    List<String> header = start.rows().get(at);
    // Spreadsheets save columns that were only ever formatted.
    int used =
        Math.min(
            header.size(), start.rows().stream().skip(at).mapToInt(Cells::span).max().orElse(0));
    return new CsvLayout(
        withPadding(source, start, written),
        firstData,
        written,
        new ColumnNames().assign(header.subList(0, used)),
        byLines,
        start.habits(header, firstData));
  }

  private static CsvLayout withoutHeader(OpenFile source, CsvStart start, boolean byLines) {
    int first = start.filled().get(0);
    List<String> names =
        source
            .options()
            .columns("schema")
            .map(schema -> inFile(source, schema))
            .orElseGet(
                () ->
                    IntStream.range(0, start.rows().get(first).size())
                        .mapToObj(ColumnNames::at)
                        .toList());
    return new CsvLayout(
        withPadding(source, start, List.of()),
        first,
        List.of(),
        names,
        byLines,
        start.habits(List.of(), first));
  }

  /** The columns of a schema, but for those that come from elsewhere than the rows. */
  private static List<String> inFile(OpenFile source, StructType schema) {
    ReadOptions options = source.options();
    Fields folders = source.file().partitions(options);
    List<String> others =
        Stream.concat(
                IntStream.range(0, folders.size()).mapToObj(folders::name),
                options.rescuedColumn().stream())
            .toList();
    return Stream.of(schema.fieldNames())
        .filter(name -> others.stream().noneMatch(name::equalsIgnoreCase))
        .toList();
  }

  /** Spaces around values are the file's style, and not data, if its header has them too. */
  private static CsvDialect withPadding(OpenFile source, CsvStart start, List<String> header) {
    ReadOptions options = source.options();
    List<String> later = header.stream().skip(1).filter(name -> !name.isEmpty()).toList();
    boolean left =
        (!later.isEmpty() && later.stream().allMatch(name -> name.startsWith(" ")))
            || padsQuotes(source, start);
    boolean right = left && header.stream().anyMatch(name -> name.endsWith(" "));
    return new CsvDialect(
        options,
        start.dialect().delimiter(),
        options.flag("ignoreLeadingWhiteSpace").orElse(left),
        options.flag("ignoreTrailingWhiteSpace").orElse(right));
  }

  /** A quote counts only at the start of a field, so a space before one must be padding. */
  private static boolean padsQuotes(OpenFile source, CsvStart start) {
    CsvDialect dialect = start.dialect();
    String quoted = " " + dialect.quote();
    return source.head().contains(dialect.delimiter() + quoted)
        && dialect.keepingSpaces().firstRows(source).stream()
            .flatMap(Stream::of)
            .anyMatch(cell -> cell != null && cell.startsWith(quoted))
        && start.rows().stream()
            .flatMap(List::stream)
            .noneMatch(cell -> cell.indexOf(dialect.quote()) == 0);
  }
}
