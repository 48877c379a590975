package dev.lakegate.sql.ingest.text;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.ingest.LoadErrors;
import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.SourceFile;
import dev.lakegate.sql.ingest.value.ColumnNames;
import dev.lakegate.sql.ingest.value.Fields;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited file. */
final class CsvRecords implements Records {
  /** Follows the text. If it is not read as a row of its own, a quote was left open. */
  private static final String END = "\uFFFF";

  private static final Pattern TOTAL =
      Pattern.compile("(?i)\\s*((grand )?totals?|sum|summe|gesamt)\\s*:?\\s*");

  private final SourceFile file;
  private final CsvLayout layout;
  private final TextStream text;
  private final CsvParser parser;
  private final TableEnd tableEnd;
  private final String[] names;
  private final char quote;
  private final @Nullable String nullValue;
  private final boolean oneLineEach;
  private final Optional<Integer> footerRows;
  private final int rowsHeld;
  private final boolean startsFile;
  private final boolean mayEscapeByBackslash;

  /** Rows are held back until it is known whether they are the file's last. */
  private final Deque<Fields> held = new ArrayDeque<>();

  private @Nullable CsvParser strictParser;
  private int rowsToSkip;
  private boolean ended;
  private boolean lastIsShort;
  private @Nullable String[] lastCells = {};
  private @Nullable String[] previousCells = {};

  CsvRecords(OpenFile source, CsvLayout layout, ByteRange range) throws IOException {
    ReadOptions options = source.options();
    this.file = source.file();
    this.layout = layout;
    this.tableEnd = new TableEnd(file, layout);
    this.names = layout.names().toArray(String[]::new);
    this.quote = layout.dialect().quote();
    this.nullValue = options.text("nullValue").orElse(null);
    this.oneLineEach = options.flag("multiLine").equals(Optional.of(false));
    this.footerRows = options.count("footerRows");
    this.rowsHeld = Math.max(1, footerRows.orElse(0));
    this.startsFile = range.isFirst();
    this.rowsToSkip = range.isFirst() ? layout.rowsAbove() : 0;
    this.mayEscapeByBackslash = options.character("escape").isEmpty();
    this.text = source.text(range, layout.byLines() && footerRows.orElse(0) == 0);
    text.endWith(END);
    this.parser = layout.dialect().parser(false);
    parser.beginParsing(text);
  }

  @Override
  public List<String> columns() {
    return layout.names();
  }

  @Override
  public String delimiter() {
    return layout.dialect().delimiter();
  }

  @Override
  public @Nullable Fields next() {
    while (!ended && (held.size() <= rowsHeld || !tableEnd.isInTable())) {
      readRow();
    }
    return held.poll();
  }

  private void readRow() {
    String[] cells;
    try {
      cells = parser.parseNext();
    } catch (TextParsingException e) {
      throw e.getCause() instanceof ArrayIndexOutOfBoundsException ? CsvDialect.tooWide(file) : e;
    }
    text.recordEnded();
    if (cells == null) {
      throw openQuote();
    }
    String last = cells.length == 0 ? null : cells[cells.length - 1];
    if (last != null && last.endsWith(END + "\n")) {
      throw openQuote();
    }
    if (cells.length == 1 && END.equals(last)) {
      end();
    } else if (rowsToSkip > 0) {
      rowsToSkip--;
    } else if (CsvDialect.isBlank(cells)) {
      tableEnd.emptyRow();
    } else if (repeatsHeader(cells)) {
      tableEnd.headerRow();
    } else if (tableEnd.accepts(cells)) {
      previousCells = lastCells;
      lastCells = cells;
      boolean oneByOne = oneLineEach && spansLines(cells);
      if (!oneByOne && !keptQuote(cells)) {
        add(cells, this::takeRaw, false);
        return;
      }
      String raw = takeRaw();
      if (oneByOne || strictly(raw).isEmpty()) {
        raw.lines().filter(each -> !each.isBlank()).forEach(this::addAlone);
      } else {
        add(cells, () -> raw, false);
      }
    }
  }

  /** The text of the row that was just parsed. The parser gives it only once. */
  private String takeRaw() {
    String raw = requireNonNull(parser.getContext().currentParsedContent());
    return StringUtils.strip(raw, "\n");
  }

  /** Files that were joined end to end have their header more than once. */
  private boolean repeatsHeader(@Nullable String[] cells) {
    List<String> header = layout.header();
    return header.size() > 1
        && header.get(0).equals(cells[0])
        && header.equals(Arrays.asList(cells));
  }

  private static boolean spansLines(@Nullable String[] cells) {
    for (String cell : cells) {
      if (cell != null && cell.indexOf('\n') >= 0) {
        return true;
      }
    }
    return false;
  }

  private boolean keptQuote(@Nullable String[] cells) {
    for (String cell : cells) {
      if (cell != null && !cell.isEmpty() && cell.charAt(0) == quote) {
        return true;
      }
    }
    return false;
  }

  /** The fields of a row, if its quotes pair up. */
  private Optional<String[]> strictly(String row) {
    strictParser = strictParser == null ? layout.dialect().parser(true) : strictParser;
    try {
      List<String[]> rows = strictParser.parseAll(new StringReader(row + "\n" + END + "\n"));
      return rows.size() == 2 ? Optional.of(rows.get(0)) : Optional.empty();
    } catch (TextParsingException e) {
      return Optional.empty();
    }
  }

  /** A stray quote takes in the lines after it, which may be good rows. */
  private void addAlone(String line) {
    Optional<String[]> cells = strictly(line);
    if (cells.isEmpty() && mayEscapeByBackslash && line.contains("\\" + quote)) {
      throw LoadErrors.ambiguous(
          file,
          "the row '%s' seems to escape quotes with a backslash. Set escape to '\\\\', or to '%s' to rescue such rows."
              .formatted(LoadErrors.excerpt(line), quote));
    }
    add(
        cells.orElseGet(() -> layout.dialect().parser(false).parseLine(line)),
        () -> line,
        cells.isEmpty());
  }

  private void add(@Nullable String[] cells, Supplier<String> raw, boolean misquoted) {
    if (nullValue != null) {
      for (int i = 0; i < cells.length; i++) {
        cells[i] = nullValue.equals(cells[i]) ? null : cells[i];
      }
    }
    Fields row = new Fields(names, cells, Math.min(names.length, cells.length));
    boolean extra = false;
    for (int i = names.length; i < cells.length; i++) {
      String cell = cells[i];
      if (cell != null && !cell.isBlank()) {
        row = extra ? row : row.copy();
        row.add(ColumnNames.at(i), cell);
        extra = true;
      }
    }
    lastIsShort = cells.length < names.length;
    held.add(misquoted || lastIsShort || extra ? row.broken(raw.get()) : row);
  }

  private void end() {
    ended = true;
    tableEnd.refuseStranger(text.endedFile());
    if (held.isEmpty() || !text.endedFile()) {
      return;
    }
    for (int i = 0; i < footerRows.orElse(0); i++) {
      held.pollLast();
    }
    if (footerRows.isPresent()) {
      return;
    }
    Fields last = held.getLast();
    List<String> cells = Cells.of(lastCells);
    String label = cells.stream().filter(cell -> !cell.isEmpty()).findFirst().orElse("");
    if (Cells.count(cells) > 1 && TOTAL.matcher(label).matches()) {
      throw LoadErrors.ambiguous(
          file,
          "its last row starts with '%s', so it may be a sum and not data. Set footerRows to 1 to leave it out, or to 0 to load it."
              .formatted(label));
    }
    if (lastIsShort && !text.endsLine()) {
      throw LoadErrors.truncated(
          file,
          "its last row, '%s', lacks fields and a line end; footerRows => 0 loads it as it is"
              .formatted(LoadErrors.excerpt(requireNonNullElse(last.brokenText(), ""))));
    }
    if (!text.endsLine()
        && !text.endsWith(quote)
        && layout.habits().isCutShort(cells, Cells.of(previousCells))) {
      throw LoadErrors.truncated(
          file,
          "it has no final line end, and its last value, '%s', stops short of the form of those above; footerRows => 0 loads it as it is"
              .formatted(LoadErrors.excerpt(cells.get(cells.size() - 1))));
    }
  }

  private LakegateException openQuote() {
    return text.endedFile() && startsFile
        ? LoadErrors.truncated(file, "a quote is never closed; check the quote and escape options")
        : new LakegateException(
            ErrorClass.ROWS_SPAN_LINES,
            "Cannot read %s in parts: it is truncated, or a quoted value spans lines though none does at its start. Set multiLine to true."
                .formatted(file));
  }
}
