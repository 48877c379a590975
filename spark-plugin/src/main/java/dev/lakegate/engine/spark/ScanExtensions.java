package dev.lakegate.engine.spark;

import dev.lakegate.engine.delta.PrepareGovernedScan;
import dev.lakegate.engine.delta.SnapshotPartitions;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.BoxedUnit;

/** The session extensions that must come before Delta's. */
public final class ScanExtensions implements scala.Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(PrepareGovernedScan::new);
    extensions.injectPreCBORule(spark -> new SnapshotPartitions());
    return BoxedUnit.UNIT;
  }
}
