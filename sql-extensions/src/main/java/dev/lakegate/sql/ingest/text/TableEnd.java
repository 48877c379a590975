package dev.lakegate.sql.ingest.text;

import dev.lakegate.sql.ingest.LoadErrors;
import dev.lakegate.sql.ingest.SourceFile;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches the rows of a delimited file for a second table, or for notes below the first. */
final class TableEnd {
  /** How far it is worth reading on, to tell the user how many rows to leave out. */
  private static final int ROWS_COUNTED = 10_000;

  private final SourceFile file;
  private final TableHabits habits;
  private final String delimiter;
  private final Optional<Integer> footerRows;
  private int gap;
  private int gapBeforeSuspect;

  /** The row before this one, if only this one can tell what it was. */
  private @Nullable List<String> suspect;

  /** The first row that is not the table's own. */
  private @Nullable List<String> stranger;

  private int rowsFromStranger;

  TableEnd(SourceFile file, CsvLayout layout) {
    this.file = file;
    this.habits = layout.habits();
    this.delimiter = layout.dialect().delimiter();
    this.footerRows = layout.dialect().options().count("footerRows");
  }

  void emptyRow() {
    gap++;
  }

  void headerRow() {
    gap = 0;
  }

  /** Takes note of a row. False if it only repeats the header. */
  boolean accepts(@Nullable String[] cells) {
    int before = gap;
    gap = 0;
    if (stranger == null && suspect == null && !habits.mayBeOutOfPlace(cells, before)) {
      return true;
    }
    List<String> row = Cells.of(cells);
    List<String> previous = suspect;
    suspect = null;
    if (habits.repeatsHeader(row)) {
      return false;
    }
    if (stranger != null) {
      if (++rowsFromStranger > Math.max(ROWS_COUNTED, footerRows.orElse(0))) {
        refuseStranger(false);
      }
    } else if (!footerRows.equals(Optional.of(0))) {
      if (previous != null && habits.heads(previous, gapBeforeSuspect, row)) {
        stranger = previous;
        rowsFromStranger = 2;
      } else if (habits.startsSomethingElse(row, before)) {
        stranger = row;
        rowsFromStranger = 1;
      } else if (before > 0) {
        suspect = row;
        gapBeforeSuspect = before;
      }
    }
    return true;
  }

  /** Whether the rows so far are the table's own. If not, the read will fail or drop them. */
  boolean isInTable() {
    return stranger == null;
  }

  /** Refuses rows that are not the table's, unless they all lie in the footer. */
  void refuseStranger(boolean atEndOfFile) {
    if (stranger != null && !(atEndOfFile && rowsFromStranger <= footerRows.orElse(0))) {
      throw LoadErrors.ambiguous(
          file,
          "a second table or a note may start at '%s'. Set footerRows to %s to leave it out, or to 0 to load it as data. To read a second table, set skipRows."
              .formatted(
                  LoadErrors.excerpt(String.join(delimiter, stranger)),
                  atEndOfFile ? rowsFromStranger : "the number of rows from there on"));
    }
  }
}
