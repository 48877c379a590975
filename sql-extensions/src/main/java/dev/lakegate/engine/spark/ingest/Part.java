package dev.lakegate.engine.spark.ingest;

import dev.lakegate.sql.ingest.SourceFile;
import dev.lakegate.sql.ingest.SourceFormat;
import dev.lakegate.sql.ingest.infer.Survey;
import dev.lakegate.sql.ingest.text.ByteRange;
import dev.lakegate.sql.ingest.value.Conventions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The work of one task: whole files and ranges of files, in order. */
record Part(int index, List<Piece> pieces) implements InputPartition {
  /** What a file costs beyond its bytes: about as long as this many take. */
  private static final long FILE_OVERHEAD_BYTES = 32 << 10;

  private static final long MIN_BYTES = 4 << 20;
  private static final int USUAL_COMPRESSION = 4;

  /** The schema is that of a file with types of its own. */
  record Piece(
      SourceFile file, ByteRange range, Conventions conventions, @Nullable StructType schema)
      implements Serializable {}

  /** Parts of even size, as many as fill whole waves of the cores. */
  static List<Part> divide(Survey survey, int cores, long maxBytes, boolean wholeFiles) {
    long total = survey.files().stream().mapToLong(Part::cost).sum();
    long waves = 1 + total / cores / maxBytes;
    long size = Math.max(Math.min(MIN_BYTES, maxBytes), total / (waves * cores) + 1);
    List<Part> parts = new ArrayList<>();
    List<Piece> pieces = new ArrayList<>();
    long filled = 0;
    for (SourceFile file : survey.files()) {
      boolean whole =
          wholeFiles
              || file.compression().isPresent()
              || survey.format() == SourceFormat.XML
              || survey.format() == SourceFormat.BINARYFILE;
      long count = whole ? 1 : 1 + (file.length() - 1) / size;
      long step = file.length() / count;
      for (long i = 0; i < count; i++) {
        pieces.add(
            new Piece(
                file,
                new ByteRange(i * step, i == count - 1 ? Long.MAX_VALUE : (i + 1) * step),
                survey.conventions(file),
                survey.storedSchema(file).orElse(null)));
        filled += cost(file) / count;
        if (filled >= size || count > 1) {
          parts.add(new Part(parts.size(), pieces));
          pieces = new ArrayList<>();
          filled = 0;
        }
      }
    }
    if (!pieces.isEmpty()) {
      parts.add(new Part(parts.size(), pieces));
    }
    return parts;
  }

  private static long cost(SourceFile file) {
    return FILE_OVERHEAD_BYTES
        + file.length() * (file.compression().isPresent() ? USUAL_COMPRESSION : 1);
  }
}
