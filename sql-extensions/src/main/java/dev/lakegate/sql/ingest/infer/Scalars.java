package dev.lakegate.sql.ingest.infer;

import dev.lakegate.sql.ingest.value.Conventions;
import dev.lakegate.sql.ingest.value.DateOrder;
import dev.lakegate.sql.ingest.value.Moment;
import dev.lakegate.sql.ingest.value.Moments;
import dev.lakegate.sql.ingest.value.Notation;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the texts in one column of one file could be. */
final class Scalars {
  private final NumberRange withPoint = new NumberRange();
  private final NumberRange withComma = new NumberRange();
  // Each of these holds until a value speaks against it.
  private boolean truths = true;
  private boolean dayFirst = true;
  private boolean monthFirst = true;
  private boolean shortYears = true;
  private boolean hasTime;
  private @Nullable String example;

  /** A number with two readings, such as 1.234. */
  private @Nullable String twoWayNumber;

  /** A number with a comma in it, or its thousands set apart. */
  private @Nullable String spelledNumber;

  private @Nullable String twoWayDate;

  void add(String written, boolean quoted, Reading reading) {
    String text = quoted ? written : written.strip();
    if (text.isEmpty() && !quoted) {
      return;
    }
    example = example == null ? text : example;
    truths = truths && !quoted && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    if (withPoint.isPossible() || withComma.isPossible()) {
      addNumber(quoted ? "" : text, reading.spelledNumbers());
    }
    if (dayFirst || monthFirst) {
      addDate(reading.dates() ? text : "", reading.moments());
    }
    shortYears = shortYears && reading.dates() && Moments.hasShortYear(text);
  }

  private void addNumber(String text, boolean spelled) {
    if (Notation.nonFinite(text) != null) {
      withPoint.addNonFinite();
      withComma.addNonFinite();
      return;
    }
    BigDecimal plain = Notation.PLAIN.read(text, false);
    BigDecimal point = plain != null || !spelled ? plain : Notation.POINT.read(text, false);
    BigDecimal comma = spelled && withComma.isPossible() ? Notation.COMMA.read(text, false) : null;
    withPoint.add(point, text);
    withComma.add(comma, text);
    if (twoWayNumber == null && point != null && comma != null && point.compareTo(comma) != 0) {
      twoWayNumber = text;
    }
    if (spelledNumber == null && plain == null) {
      spelledNumber = text;
    }
  }

  private void addDate(String text, Moments moments) {
    Moment byDay = moments.read(text, DateOrder.DAY_FIRST);
    Moment byMonth = moments.read(text, DateOrder.MONTH_FIRST);
    dayFirst &= byDay != null;
    monthFirst &= byMonth != null;
    Moment either = byDay != null ? byDay : byMonth;
    hasTime |= either != null && either.time() != null;
    if (twoWayDate == null && byDay != null && byMonth != null && !byDay.equals(byMonth)) {
      twoWayDate = text;
    }
  }

  /** The notation, if only one reads all of the column and the column has a decimal mark. */
  Optional<Notation> provenNotation() {
    if (withPoint.isPossible() == withComma.isPossible()) {
      return Optional.empty();
    }
    return withPoint.isPossible()
        ? Optional.of(Notation.POINT).filter(point -> withPoint.hasFractions())
        : Optional.of(Notation.COMMA).filter(comma -> withComma.hasFractions());
  }

  Optional<DateOrder> provenOrder() {
    return dayFirst == monthFirst
        ? Optional.empty()
        : Optional.of(dayFirst ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST);
  }

  /** What the column is, once the whole file's conventions are known. */
  Verdict settle(Conventions conventions, Object file) {
    if (example == null) {
      return new Verdict();
    }
    Notation notation = conventions.notation();
    boolean byComma =
        notation == Notation.COMMA || (notation != Notation.POINT && !withPoint.isPossible());
    NumberRange numbers = byComma ? withComma : withPoint;
    boolean dates =
        switch (conventions.order()) {
          case DAY_FIRST -> dayFirst;
          case MONTH_FIRST -> monthFirst;
          case EITHER -> dayFirst || monthFirst;
        };
    String number = notation == Notation.PLAIN ? spelledNumber : twoWayNumber;
    Verdict.Doubt doubt = null;
    if (numbers.isPossible()
        && number != null
        && (notation == Notation.PLAIN || notation == Notation.EITHER)) {
      doubt =
          new Verdict.Doubt(
              file,
              number,
              "whether its decimal mark is a point or a comma. Set decimalSeparator to '.' or ','");
    } else if (dates && twoWayDate != null && conventions.order() == DateOrder.EITHER) {
      doubt =
          new Verdict.Doubt(
              file,
              twoWayDate,
              "whether the day or the month comes first. Set dateFormat, as in 'dd/MM/yyyy' or 'MM/dd/yyyy'");
    } else if (!dates && shortYears) {
      doubt =
          new Verdict.Doubt(
              file,
              example,
              "which part is the year. Set dateFormat, as in 'dd/MM/yy' for 2000 to 2099");
    }
    return new Verdict(truths, numbers, dates || shortYears, hasTime, doubt);
  }
}
