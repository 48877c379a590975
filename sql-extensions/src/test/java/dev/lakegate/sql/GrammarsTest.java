package dev.lakegate.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.sql.grammar.LakegateSqlParser;
import io.delta.sql.parser.DeltaSqlBaseParser;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.antlr.v4.runtime.atn.ATNState;
import org.antlr.v4.runtime.atn.NotSetTransition;
import org.antlr.v4.runtime.atn.RuleStopState;
import org.antlr.v4.runtime.atn.RuleTransition;
import org.antlr.v4.runtime.atn.Transition;
import org.junit.jupiter.api.Test;

class GrammarsTest {
  @Test
  void everyStatementOfLakegatesHasAKeywordThatSelectsItsGrammar() {
    ATNState start =
        LakegateSqlParser._ATN.ruleToStartState[LakegateSqlParser.RULE_singleStatement];

    assertThat(canEnd(start, token -> true, Set.of())).isTrue();
    assertThat(
            canEnd(
                start,
                token ->
                    !Grammars.neededFor(LakegateSqlParser.VOCABULARY.getDisplayName(token))
                        .lakegate(),
                Set.of()))
        .isFalse();
  }

  @Test
  void everyStatementOfDeltasHasAKeywordThatSelectsItsGrammar() {
    ATNState start = DeltaSqlBaseParser._ATN.ruleToStartState[DeltaSqlBaseParser.RULE_statement];
    Transition[] statements = start.transition(0).target.getTransitions();
    IntPredicate plain =
        token -> !Grammars.neededFor(DeltaSqlBaseParser.VOCABULARY.getDisplayName(token)).delta();

    // The last passes whatever is left on to Spark.
    assertThat(Stream.of(statements).filter(statement -> leadsToEnd(statement, plain, Set.of())))
        .containsExactly(statements[statements.length - 1]);
    assertThat(statements).hasSizeGreaterThan(10);
  }

  @Test
  void caseCommentsAndVariablesHideNoKeyword() {
    assertThat(List.of("describe/**/volume v", "DESCRIBE ${kind} v", "create table`a`Clone`b`"))
        .allMatch(sql -> Grammars.neededFor(sql).lakegate());
    assertThat(Grammars.neededFor("CREATE TABLE cyclone (a INT) LOCATION 's3://b'"))
        .isEqualTo(new Grammars(false, false));
  }

  /** Whether a rule can be finished from a state with the allowed tokens alone. */
  private static boolean canEnd(ATNState state, IntPredicate allowed, Set<ATNState> path) {
    if (state instanceof RuleStopState) {
      return true;
    }
    Set<ATNState> longer = new HashSet<>(path);
    return longer.add(state)
        && Stream.of(state.getTransitions()).anyMatch(step -> leadsToEnd(step, allowed, longer));
  }

  private static boolean leadsToEnd(Transition step, IntPredicate allowed, Set<ATNState> path) {
    if (step instanceof RuleTransition call) {
      return canEnd(call.target, allowed, path) && canEnd(call.followState, allowed, path);
    }
    boolean passable =
        step.label() == null
            || step instanceof NotSetTransition
            || step.label().toList().stream().anyMatch(allowed::test);
    return passable && canEnd(step.target, allowed, path);
  }
}
