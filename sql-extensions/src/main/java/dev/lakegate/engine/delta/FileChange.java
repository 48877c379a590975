package dev.lakegate.engine.delta;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.lakegate.copy.FileCopy;
import dev.lakegate.sql.copy.Totals;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.delta.actions.AddFile;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * What a clone does about one file: add it, remove it, or both when its deletion vector has
 * changed.
 *
 * @param data the copy of the data file, unless the target has it
 * @param vector the copy of its deletion vector's file
 */
@DefaultSerializer(JavaSerializer.class) // Kryo cannot write a record.
record FileChange(
    @Nullable AddFile added,
    @Nullable AddFile removed,
    @Nullable FileCopy data,
    @Nullable FileCopy vector)
    implements Serializable {

  /** Counts of a set of changes. */
  @DefaultSerializer(JavaSerializer.class) // Kryo cannot write a record.
  record Summary(long changes, Totals toCopy, long vectors, Totals removed)
      implements Serializable {
    static final Summary NONE = new Summary(0, Totals.NONE, 0, Totals.NONE);

    Summary plus(Summary other) {
      return new Summary(
          changes + other.changes,
          toCopy.plus(other.toCopy),
          vectors + other.vectors,
          removed.plus(other.removed));
    }
  }

  Summary summary() {
    return new Summary(
        1,
        data == null ? Totals.NONE : Totals.ofFile(data.length()),
        vector == null ? 0 : 1,
        removed == null || added != null ? Totals.NONE : Totals.ofFile(removed.size()));
  }

  /** Given what the target should have at a path and what it has. Empty if they agree. */
  static Optional<FileChange> between(
      @Nullable FileChange wanted, @Nullable AddFile present, boolean tracksRows) {
    if (wanted == null || present == null) {
      return Optional.of(wanted == null ? new FileChange(null, present, null, null) : wanted);
    }
    AddFile file = requireNonNull(wanted.added);
    boolean same =
        file.getDeletionVectorUniqueId().equals(present.getDeletionVectorUniqueId())
            && file.partitionValues().equals(present.partitionValues());
    if (same && tracksRows && present.baseRowId().isEmpty()) {
      // Added again only to get row ids, so streams must not take its rows for new ones.
      return Optional.of(
          new FileChange(
              FilePlacer.with(
                  file, file.path(), file.deletionVector(), Option.empty(), Option.empty(), false),
              present,
              null,
              null));
    }
    return same
        ? Optional.empty()
        : Optional.of(new FileChange(file, present, null, wanted.vector));
  }
}
