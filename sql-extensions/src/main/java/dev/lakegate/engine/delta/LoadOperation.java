package dev.lakegate.engine.delta;

import dev.lakegate.engine.spark.Scala;
import java.util.Map;
import org.apache.spark.sql.delta.DeltaOperationMetrics;
import org.apache.spark.sql.delta.DeltaOperations;
import scala.Option;

/** A load, or a correction of the load history, as DESCRIBE HISTORY shows it. */
final class LoadOperation extends DeltaOperations.Operation {
  static final String LOAD = "COPY INTO";
  static final String CORRECTION = "RESTORE LOAD HISTORY";

  private final Option<String> userMetadata;

  LoadOperation(String name, Option<String> userMetadata) {
    super(name);
    this.userMetadata = userMetadata;
  }

  @Override
  public scala.collection.immutable.Map<String, Object> parameters() {
    return Scala.map(Map.of());
  }

  @Override
  public scala.collection.immutable.Set<String> operationMetrics() {
    return DeltaOperationMetrics.WRITE();
  }

  @Override
  public Option<String> userMetadata() {
    return userMetadata;
  }

  @Override
  public boolean changesData() {
    return true;
  }

  @Override
  public boolean checkAddFileWithDeletionVectorStatsAreNotTightBounds() {
    return true;
  }

  @Override
  public Option<Object> isInPlaceFileMetadataUpdate() {
    return Option.apply(false);
  }

  @Override
  public boolean canChangePartitionColumns() {
    return false;
  }
}
