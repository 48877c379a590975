package dev.lakegate.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.engine.spark.SqlText;
import dev.lakegate.sql.grammar.LakegateSqlParser;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StatementsTest {
  @Provide
  Arbitrary<String> text() {
    return Arbitraries.oneOf(
        Arbitraries.strings().withChars("aZ_9 .`'\"\\;-/*?:${}ü\n").ofMinLength(1).ofMaxLength(10),
        Arbitraries.of("url", "CLONE", "on", "TO", "volume", "IF"));
  }

  @Property(seed = "1", tries = 500)
  void anyQuotedNameAndStringComeBackUnchanged(
      @ForAll("text") String name, @ForAll("text") String comment) {
    ObjectName volume = ObjectName.of("c", name, name);
    LakegateSqlParser.CreateVolumeContext parsed =
        (LakegateSqlParser.CreateVolumeContext)
            Statements.tree("CREATE VOLUME " + volume + " COMMENT " + SqlText.quote(comment))
                .orElseThrow()
                .governance();
    assertThat(Syntax.name(parsed.name())).isEqualTo(volume);
    assertThat(Syntax.string(parsed.comment().string())).isEqualTo(comment);
  }

  @Property(seed = "4", tries = 200)
  void aProfilesConditionIsKeptAsTyped(@ForAll("text") String text) {
    String condition =
        "(day >= 1.5 OR " + ObjectName.quote(text) + " <> " + SqlText.quote(text) + ")";
    LakegateSqlParser.ProfileContext parsed =
        Statements.tree("profile table profile.where WHERE " + condition + " ; -- end")
            .orElseThrow()
            .profile();
    assertThat(Syntax.name(parsed.name())).isEqualTo(ObjectName.of("profile", "where"));
    assertThat(Syntax.text(parsed.condition())).isEqualTo(condition);
  }

  @Property(seed = "2", tries = 500)
  void aMarkerInsideQuotesIsText(@ForAll("text") String text) {
    assertThat(
            ParameterMarkers.in(
                "LIST " + SqlText.quote(text) + " " + ObjectName.quote(text) + " LIMIT :n"))
        .extracting(ParameterMarkers.Marker::text)
        .containsExactly(":n");
  }

  @Property(seed = "3", tries = 200)
  void caseSpacingAndCommentsDoNotMatter(@ForAll Random random) {
    List<String> gaps = List.of(" ", "\r\n", "\t", " /* ; */ ", " -- note\n", "\u00a0");
    String statement =
        Stream.of("CREATE OR REPLACE TABLE a DEEP CLONE b VERSION AS OF 1 ;".split(" "))
            .map(
                word ->
                    gaps.get(random.nextInt(gaps.size()))
                        + (random.nextBoolean() ? word.toLowerCase(Locale.ROOT) : word))
            .collect(joining());
    assertThat(Statements.tree(statement).orElseThrow().transfer())
        .isInstanceOf(LakegateSqlParser.CloneContext.class);
  }
}
