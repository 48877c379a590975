package dev.lakegate.engine.delta;

import dev.lakegate.access.TableHandle;
import dev.lakegate.engine.spark.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.delta.DeltaLogFileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.Option;

/**
 * Replays a governed table's log in as many tasks as its size calls for. Delta takes 50 for any
 * log, and every write to a managed table replays one.
 */
public final class SnapshotPartitions extends Rule<LogicalPlan> {
  private static final String USERS_SETTING = "spark.databricks.delta.snapshotPartitions";
  private static final String REPLAY_KEY = "add_path_canonical";
  private static final long LOG_BYTES_PER_TASK = 1 << 20;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.REPARTITION_OPERATION())
        || conf().contains(USERS_SETTING)) {
      return plan;
    }
    return plan.transformDown(
        Scala.total(
            node -> node instanceof RepartitionByExpression replay ? resized(replay) : node));
  }

  private static LogicalPlan resized(RepartitionByExpression replay) {
    List<LogicalPlan> leaves = Scala.list(replay.collectLeaves());
    List<DeltaLogFileIndex> logs =
        leaves.stream().flatMap(leaf -> governedLog(leaf).stream()).toList();
    if (logs.isEmpty()
        || logs.size() < leaves.size()
        || !replay.references().exists(column -> column.name().equals(REPLAY_KEY))) {
      return replay;
    }
    long wanted =
        1 + logs.stream().mapToLong(DeltaLogFileIndex::sizeInBytes).sum() / LOG_BYTES_PER_TASK;
    return new RepartitionByExpression(
        replay.partitionExpressions(),
        replay.child(),
        Option.apply((int) Math.min(wanted, replay.numPartitions())),
        replay.optAdvisoryPartitionSize());
  }

  private static Optional<DeltaLogFileIndex> governedLog(LogicalPlan leaf) {
    return leaf instanceof LogicalRelation logical
            && logical.relation() instanceof HadoopFsRelation files
            && files.location() instanceof DeltaLogFileIndex log
            && files.options().contains(TableHandle.OPTION)
        ? Optional.of(log)
        : Optional.empty();
  }
}
