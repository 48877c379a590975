package dev.lakegate.engine.spark.ingest;

import static java.util.Objects.requireNonNull;

import dev.lakegate.sql.ingest.LoadErrors;
import dev.lakegate.sql.ingest.SourceFormat;
import dev.lakegate.sql.ingest.SourceOpener;
import dev.lakegate.sql.ingest.text.OpenFile;
import dev.lakegate.sql.ingest.text.Records;
import dev.lakegate.sql.ingest.value.Fields;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;

/** Reads the rows of one {@link Part}. */
final class PartReader implements PartitionReader<InternalRow> {

  record Tally(int part, long rows, long rescued) implements Serializable {}

  record Factory(
      RowBuilder.Spec spec,
      Broadcast<SerializableConfiguration> conf,
      Map<StructType, StoredFiles.Reader> storedReaders,
      CollectionAccumulator<Tally> tallies)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition part) {
      return new PartReader(this, (Part) part);
    }
  }

  private final Factory factory;
  private final Part part;
  private final OpenAhead files;
  private final RowBuilder builder;

  private int current = -1;
  private boolean ended;
  private long rowsRead;
  private Records records = () -> null;
  private Closeable open = () -> {};
  private InternalRow row = InternalRow.empty();

  private PartReader(Factory factory, Part part) {
    this.factory = factory;
    this.part = part;
    SourceOpener opener =
        new SourceOpener(factory.conf().value().value(), factory.spec().options());
    this.files = new OpenAhead(part.pieces().stream().map(Part.Piece::file).toList(), opener::open);
    this.builder = new RowBuilder(factory.spec());
  }

  @Override
  public boolean next() {
    try {
      Fields record;
      while ((record = records.next()) == null) {
        if (current + 1 == part.pieces().size()) {
          ended = true;
          return false;
        }
        closeCurrent();
        start(part.pieces().get(++current));
      }
      row = builder.build(record);
      rowsRead++;
      return true;
    } catch (Exception e) {
      throw LoadErrors.reading(part.pieces().get(current).file(), factory.spec().options(), e);
    }
  }

  private void start(Part.Piece piece) throws IOException {
    builder.startFile(piece.file(), piece.conventions());
    if (piece.schema() != null) {
      StoredFiles.Rows rows =
          requireNonNull(factory.storedReaders().get(piece.schema()))
              .read(piece.file(), piece.range());
      open = rows;
      records = rows;
      return;
    }
    OpenFile source = files.open(current);
    open = source;
    records = source.records(factory.spec().format(), piece.range());
  }

  @Override
  public InternalRow get() {
    return row;
  }

  private void closeCurrent() throws IOException {
    Closeable done = open;
    open = () -> {};
    records = () -> null;
    done.close();
  }

  @Override
  public void close() throws IOException {
    factory.tallies().add(new Tally(part.index(), rowsRead, builder.rescuedRows()));
    try {
      checkCut();
    } finally {
      files.close();
      closeCurrent();
    }
  }

  /** A LIMIT may stop this task early, while the next takes the rest of a quoted value for rows. */
  private void checkCut() {
    int last = part.pieces().size() - 1;
    Part.Piece piece = part.pieces().get(last);
    TaskContext task = TaskContext.get();
    if (factory.spec().format() != SourceFormat.CSV
        || piece.range().end() == Long.MAX_VALUE
        || ended
        || task.isFailed()
        || task.isInterrupted()) {
      return;
    }
    try {
      if (current < last) {
        closeCurrent();
        current = last;
        start(piece);
      }
      while (records.next() != null) {
        task.killTaskIfInterrupted();
      }
    } catch (Exception e) {
      throw LoadErrors.reading(piece.file(), factory.spec().options(), e);
    }
  }
}
