package dev.lakegate.engine.spark.ingest;

import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.SourceFormat;
import dev.lakegate.sql.ingest.infer.ColumnPlan;
import dev.lakegate.sql.ingest.value.Bare;
import dev.lakegate.sql.ingest.value.ColumnNames;
import dev.lakegate.sql.ingest.value.Conventions;
import dev.lakegate.sql.ingest.value.Fields;
import dev.lakegate.sql.ingest.value.ValueJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.variant.VariantExpressionEvalUtils;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Gives a record's values the types of the columns, and sets aside those that do not fit. */
final class ValueFitter {
  /** A value with no place, and its path from the place that is being filled. */
  record Leftover(String path, Object value, @Nullable DataType wanted) {}

  /** Gives Spark's value, or null. It adds to the leftovers whatever that leaves out. */
  private interface Converter {
    @Nullable Object convert(Object value);
  }

  private final SourceFormat format;
  private final String valueTag;
  private final ScalarConverter scalars;
  private final Conventions ofFolders;
  private final Members columns;
  private final List<Leftover> leftovers = new ArrayList<>();

  ValueFitter(SourceFormat format, ReadOptions options, List<ColumnPlan> plans) {
    this.format = format;
    this.valueTag = options.valueTag();
    this.scalars = new ScalarConverter(options);
    this.ofFolders = options.plainConventions();
    this.columns = new Members(plans);
  }

  /** Fills a row. What it returns is left over, and good until the next call. */
  List<Leftover> fill(
      @Nullable Object[] row, Fields record, Conventions ofFile, Fields partitions) {
    leftovers.clear();
    scalars.follow(ofFile);
    columns.fill(record, row);
    // A folder's name does not share the file's decimal mark.
    scalars.follow(ofFolders);
    columns.fillAside(partitions, row);
    return leftovers;
  }

  /**
   * Converts a value, and puts its name, or its index if that is not -1, before the paths of what
   * it leaves over.
   */
  private @Nullable Object convertAt(Converter converter, Object value, String name, int index) {
    int before = leftovers.size();
    Object converted = converter.convert(value);
    for (int i = before; i < leftovers.size(); i++) {
      Leftover inner = leftovers.get(i);
      String rest = inner.path().isEmpty() || inner.path().startsWith("[") ? "" : ".";
      String step = index < 0 ? name : "[" + index + "]";
      leftovers.set(i, new Leftover(step + rest + inner.path(), inner.value(), inner.wanted()));
    }
    return converted;
  }

  private @Nullable Object misfit(Object value, DataType type) {
    leftovers.add(new Leftover("", value, type));
    return null;
  }

  private Converter converter(ColumnPlan plan) {
    DataType type = plan.type();
    Converter spelt = speltConverter(plan);
    if (!format.isStored()) {
      return spelt;
    }
    return value -> {
      if (!(value instanceof StoredValue stored)) {
        return spelt.convert(value);
      }
      if (stored.type().equals(type)) {
        return stored.value();
      }
      // Bytes have no text of their own.
      return stored.value() instanceof byte[] ? misfit(value, type) : spelt.convert(stored.spelt());
    };
  }

  private Converter speltConverter(ColumnPlan plan) {
    DataType type = plan.type();
    if (type instanceof StringType) {
      return value -> UTF8String.fromString(ValueJson.text(value));
    }
    if (type instanceof VariantType) {
      return value -> {
        Object variant =
            VariantExpressionEvalUtils.parseJson(
                UTF8String.fromString(ValueJson.of(value)), false, false);
        return variant != null ? variant : misfit(value, type);
      };
    }
    if (type instanceof StructType) {
      return struct(plan);
    }
    if (type instanceof ArrayType) {
      return array(plan);
    }
    return type instanceof MapType ? map(plan) : scalar(plan);
  }

  private Converter scalar(ColumnPlan plan) {
    DataType type = plan.type();
    ScalarConverter.Parser parser = scalars.parser(type, plan.asked());
    // Where numbers stand bare, one in quotes is text.
    boolean takesStrings =
        format.isAllText()
            || plan.asked()
            || !(type instanceof NumericType || type instanceof BooleanType);
    return value -> {
      String text =
          value instanceof Bare bare
              ? bare.text()
              : value instanceof String string && takesStrings ? string.strip() : null;
      if (text != null && text.isEmpty() && format.isAllText()) {
        return null;
      }
      Object parsed = text == null ? null : parser.parse(text);
      return parsed != null ? parsed : misfit(value, type);
    };
  }

  private Converter struct(ColumnPlan plan) {
    Members fields = new Members(plan.parts());

    return value -> {
      Object given =
          format == SourceFormat.XML && value instanceof String
              ? new Fields().add(valueTag, value)
              : value;
      if (!(given instanceof Fields record)) {
        return misfit(value, plan.type());
      }
      @Nullable Object[] values = new Object[plan.parts().size()];
      fields.fill(record, values);
      return new GenericInternalRow(values);
    };
  }

  private Converter array(ColumnPlan plan) {
    Converter element = converter(plan.parts().get(0));
    return value -> {
      if (!(value instanceof List) && format != SourceFormat.XML) {
        return misfit(value, plan.type());
      }
      List<?> items = value instanceof List<?> list ? list : List.of(value);
      @Nullable Object[] values = new Object[items.size()];
      for (int i = 0; i < values.length; i++) {
        Object item = items.get(i);
        values[i] = item == null ? null : convertAt(element, item, "", i);
      }
      return new GenericArrayData(values);
    };
  }

  private Converter map(ColumnPlan plan) {
    Converter keys = converter(plan.parts().get(0));
    Converter values = converter(plan.parts().get(1));
    return value -> {
      if (!(value instanceof Fields fields)) {
        return misfit(value, plan.type());
      }
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      int before = leftovers.size();
      for (int i = 0; i < fields.size(); i++) {
        Object key = keys.convert(new Bare(fields.name(i)));
        if (key == null || entries.containsKey(key)) {
          leftovers.subList(before, leftovers.size()).clear();
          return misfit(value, plan.type());
        }
        Object entry = fields.value(i);
        entries.put(key, entry == null ? null : convertAt(values, entry, fields.name(i), -1));
      }
      return new ArrayBasedMapData(
          new GenericArrayData(entries.keySet().toArray()),
          new GenericArrayData(entries.values().toArray()));
    };
  }

  /** The fields of a row or of a struct, found by the names that the files give them. */
  private final class Members {
    private final String[] names;
    private final Converter[] converters;
    private final Map<String, Integer> byKey = new HashMap<>();
    private final Map<String, Integer> byFoldedKey = new HashMap<>();

    // Records mostly have the names of the one before, in the same places.
    private final @Nullable String[] lastNames;
    private final int[] lastSlots;

    Members(List<ColumnPlan> plans) {
      names = plans.stream().map(ColumnPlan::name).toArray(String[]::new);
      converters = plans.stream().map(ValueFitter.this::converter).toArray(Converter[]::new);
      for (int i = 0; i < plans.size(); i++) {
        byKey.putIfAbsent(plans.get(i).key(), i);
        byFoldedKey.putIfAbsent(ColumnNames.fold(plans.get(i).key()), i);
      }
      lastNames = new String[names.length];
      lastSlots = new int[names.length];
    }

    private int slot(String name) {
      Integer exact = byKey.get(name);
      return exact != null ? exact : byFoldedKey.getOrDefault(ColumnNames.fold(name), -1);
    }

    /** For a record that comes between others, whose names are not worth remembering. */
    void fillAside(Fields record, @Nullable Object[] row) {
      for (int i = 0; i < record.size(); i++) {
        put(slot(record.name(i)), record.name(i), record.value(i), row);
      }
    }

    @SuppressWarnings("ReferenceEquality") // A miss only costs a look-up.
    void fill(Fields record, @Nullable Object[] row) {
      for (int i = 0; i < record.size(); i++) {
        String name = record.name(i);
        if (i < lastNames.length && lastNames[i] != name) {
          lastNames[i] = name;
          lastSlots[i] = slot(name);
        }
        put(i < lastNames.length ? lastSlots[i] : slot(name), name, record.value(i), row);
      }
    }

    private void put(int slot, String name, @Nullable Object value, @Nullable Object[] row) {
      if (value == null) {
        return;
      }
      if (slot < 0) {
        leftovers.add(new Leftover(name, value, null));
        return;
      }
      Object converted = convertAt(converters[slot], value, names[slot], -1);
      if (row[slot] == null) {
        row[slot] = converted;
      } else if (converted != null && !converted.equals(row[slot])) {
        leftovers.add(new Leftover(name, value, null));
      }
    }
  }
}
