package dev.lakegate.console;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Turns Spark's values into JSON values, and those into text. */
final class Cells {
  static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final ZoneId sessionZone;

  Cells(ZoneId sessionZone) {
    this.sessionZone = sessionZone;
  }

  static Cells inZoneOf(SparkSession spark) {
    return new Cells(ZoneId.of(spark.conf().get("spark.sql.session.timeZone"), ZoneId.SHORT_IDS));
  }

  List<JsonNode> of(Row row) {
    return IntStream.range(0, row.length()).mapToObj(i -> value(row.get(i))).toList();
  }

  /** A scalar without quotes, and a nested value as JSON. */
  static String text(JsonNode cell) {
    return cell.isContainerNode() || cell.isBigDecimal() ? json(cell) : cell.asText();
  }

  static String json(JsonNode node) {
    try {
      return JSON.writeValueAsString(node);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonNode value(@Nullable Object value) {
    if (value == null) {
      return NullNode.getInstance();
    }
    if (value instanceof Float single) {
      // The general route would widen it, and print 0.1 as 0.10000000149011612.
      return JSON.getNodeFactory().numberNode(single);
    }
    if (value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
      return JSON.valueToTree(value);
    }
    if (value instanceof Row struct) {
      return struct(struct);
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      ObjectNode entries = JSON.createObjectNode();
      CollectionConverters.asJava(map).forEach((k, v) -> entries.set(text(value(k)), value(v)));
      return entries;
    }
    if (value instanceof scala.collection.Seq<?> array) {
      ArrayNode elements = JSON.createArrayNode();
      CollectionConverters.asJava(array).forEach(element -> elements.add(value(element)));
      return elements;
    }
    return value instanceof VariantVal variant ? variant(variant) : TextNode.valueOf(scalar(value));
  }

  /** A struct may repeat a name and a JSON object may not, so a second id becomes id_2. */
  private JsonNode struct(Row struct) {
    ObjectNode fields = JSON.createObjectNode();
    List<String> names = List.of(struct.schema().fieldNames());
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      for (int copy = 2; fields.has(name) || (copy > 2 && names.contains(name)); copy++) {
        name = names.get(i) + "_" + copy;
      }
      fields.set(name, value(struct.get(i)));
    }
    return fields;
  }

  private JsonNode variant(VariantVal variant) {
    String json = new Variant(variant.getValue(), variant.getMetadata()).toJson(sessionZone);
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String scalar(Object value) {
    if (value instanceof Instant time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(sessionZone));
    }
    // Their toString leaves out seconds that are zero.
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    return value instanceof LocalTime time
        ? DateTimeFormatter.ISO_LOCAL_TIME.format(time)
        : value.toString();
  }
}
