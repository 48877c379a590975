package dev.lakegate.sql.copy;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.Collection;
import java.util.function.ToLongFunction;

/** A number of files and their bytes. */
@DefaultSerializer(JavaSerializer.class) // Kryo cannot write a record.
public record Totals(long files, long bytes) implements Serializable {
  public static final Totals NONE = new Totals(0, 0);

  public static Totals ofFile(long bytes) {
    return new Totals(1, bytes);
  }

  public static <T> Totals of(Collection<T> files, ToLongFunction<T> length) {
    return new Totals(files.size(), files.stream().mapToLong(length).sum());
  }

  public Totals minus(Totals other) {
    return new Totals(files - other.files, bytes - other.bytes);
  }

  public Totals plus(Totals other) {
    return new Totals(files + other.files, bytes + other.bytes);
  }
}
