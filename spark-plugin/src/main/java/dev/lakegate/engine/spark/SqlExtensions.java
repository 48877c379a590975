package dev.lakegate.engine.spark;

import dev.lakegate.engine.delta.ManagedOptimize;
import dev.lakegate.engine.delta.RestoredLoads;
import dev.lakegate.engine.delta.ShowCreateDelta;
import dev.lakegate.engine.spark.ingest.ReadFilesFunction;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.runtime.BoxedUnit;

/** The session extensions that must come after all others. */
public final class SqlExtensions implements scala.Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectParser(LakegateParser::new);
    ReadFilesFunction.injectInto(extensions);
    extensions.injectHintResolutionRule(
        spark -> new PlanRule(new BeforeResolution(new Session(spark))));
    extensions.injectResolutionRule(spark -> new PlanRule(ViewPlans::requalify));
    extensions.injectPostHocResolutionRule(
        spark ->
            new PlanRule(
                plan ->
                    RestoredLoads.rewrite(
                        ShowCreateDelta.rewrite(
                            ManagedOptimize.rewrite(
                                FileTableWrites.rewriteDynamicOverwrite(plan))))));
    return BoxedUnit.UNIT;
  }

  private static final class PlanRule extends Rule<LogicalPlan> {
    private final UnaryOperator<LogicalPlan> rewrite;

    PlanRule(UnaryOperator<LogicalPlan> rewrite) {
      this.rewrite = rewrite;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return SparkErrors.guard(() -> rewrite.apply(plan));
    }
  }
}
