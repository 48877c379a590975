package dev.lakegate.engine.spark.profile;

import dev.lakegate.sql.profile.Domain;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import scala.Option;

/**
 * What Spark holds as a whole number: integers, short decimals, booleans, times and intervals.
 *
 * @param divisor turns a key into the number that it stands for; NaN if it stands for none
 */
record WholeValues(DataType type, Width width, String timeZone, double divisor)
    implements LongKeys {
  enum Width {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    DECIMAL
  }

  static Optional<WholeValues> of(DataType type, String timeZone) {
    double places = type instanceof DecimalType decimal ? Math.pow(10, decimal.scale()) : 1;
    double divisor = type instanceof NumericType ? places : Double.NaN;
    return widthOf(type).map(width -> new WholeValues(type, width, timeZone, divisor));
  }

  private static Optional<Width> widthOf(DataType type) {
    String name = type.typeName().split("[ (]", 2)[0];
    return Optional.ofNullable(
        switch (name) {
          case "boolean" -> Width.BOOLEAN;
          case "byte" -> Width.BYTE;
          case "short" -> Width.SHORT;
          case "integer", "date" -> Width.INT;
          case "long", "timestamp", "timestamp_ntz", "time" -> Width.LONG;
          case "decimal" -> Width.DECIMAL;
          default ->
              type instanceof YearMonthIntervalType
                  ? Width.INT
                  : type instanceof DayTimeIntervalType ? Width.LONG : null;
        });
  }

  @Override
  public Long key(InternalRow row, int index) {
    return switch (width) {
      case BOOLEAN -> row.getBoolean(index) ? 1L : 0L;
      case BYTE -> (long) row.getByte(index);
      case SHORT -> (long) row.getShort(index);
      case INT -> (long) row.getInt(index);
      case LONG -> row.getLong(index);
      case DECIMAL ->
          row.getDecimal(index, decimal().precision(), decimal().scale()).toUnscaledLong();
    };
  }

  private DecimalType decimal() {
    return (DecimalType) type;
  }

  @Override
  public String text(Long key) {
    if (width == Width.DECIMAL) {
      return BigDecimal.valueOf(key, decimal().scale()).toPlainString();
    }
    Object value =
        switch (width) {
          case BOOLEAN -> key != 0;
          case BYTE -> key.byteValue();
          case SHORT -> key.shortValue();
          case INT -> key.intValue();
          default -> key;
        };
    return new Cast(new Literal(value, type), DataTypes.StringType, Option.apply(timeZone))
        .eval(null)
        .toString();
  }

  @Override
  public Optional<Domain.Axis<Long>> axis() {
    return width == Width.BOOLEAN ? Optional.empty() : Optional.of(this);
  }

  @Override
  public double amount(Long key) {
    return key / divisor;
  }

  @Override
  public BigDecimal point(Long key) {
    return BigDecimal.valueOf(key);
  }

  @Override
  public Long keyAt(BigDecimal point) {
    return point.longValue();
  }

  @Override
  public OptionalInt scale() {
    return OptionalInt.of(0);
  }
}
