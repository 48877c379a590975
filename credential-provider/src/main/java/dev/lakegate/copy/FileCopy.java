package dev.lakegate.copy;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import org.apache.hadoop.fs.Path;

/**
 * One file to copy. The paths are qualified, and may be URLs or {@code /Volumes} paths.
 *
 * @param length what the file must measure, or {@link #UNKNOWN_LENGTH}
 * @param mayExist true if a file of the right length at the target is an earlier copy, to be kept
 */
@DefaultSerializer(JavaSerializer.class) // Kryo cannot write a record.
public record FileCopy(Path from, Path to, long length, boolean mayExist) implements Serializable {
  /** For a side file, such as a deletion vector, which progress and totals leave out. */
  public static final long UNKNOWN_LENGTH = -1;
}
