package dev.lakegate.it.governance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Storage;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamesAndSyntaxTest extends LakeTest {
  @ParameterizedTest
  @ValueSource(strings = {"order-lines", "MixedCase", "location", "clone", "2026"})
  void namesWorkEverywhereAndMatchWithoutCase(String name) {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.asUser();
    String table = "$c.`%1$s`.`%1$s`".formatted(name);
    String shouted = "`%s`.`%2$s`.`%2$s`".formatted(lake.name(), name).toUpperCase(Locale.ROOT);
    lake.run(
        "CREATE SCHEMA $c.`"
            + name
            + "`;\nCREATE TABLE "
            + table
            + " AS SELECT 1 AS id;\nGRANT SELECT ON TABLE "
            + shouted
            + " TO $user");
    assertThat(lake.rows("SELECT * FROM " + shouted)).containsExactly("1");
    assertThat(lake.collect("SHOW GRANTS ON TABLE " + table)).hasSize(1);
    lake.refused("CREATE TABLE " + shouted + " (id INT)").contains("ALREADY_EXISTS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b", "a b", "a``b", "продажи", "a/../b", "a?x=1#y", "a%2Fb"})
  void aNameThatTheServerForbidsGetsItsRule(String name) {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.refused("CREATE TABLE $s.`" + name + "` (id INT)")
        .contains("INVALID_NAME", "a letter from a to z");
    lake.refused("CREATE VOLUME $s.`" + name + "`").contains("INVALID_NAME");
    lake.refused("SELECT * FROM $s.`" + name + "`").contains("TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  void aNameMayHoldTheWordOverlap() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run(
        "CREATE SCHEMA $c.overlaps;\nDROP TABLE IF EXISTS $c.overlaps.location_overlap;\nCREATE TABLE $c.overlaps.location_overlap (id INT)");
    assertThat(lake.rows("SHOW TABLES IN $c.overlaps")).hasSize(1);
  }

  @Test
  void newKeywordsStayUsableAsNames() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run(
        "USE $s;\nCREATE TABLE volume (url INT, credential INT, clone INT, deep INT, files INT);\nINSERT INTO volume VALUES (1, 2, 3, 4, 5)");
    assertThat(lake.rows("SELECT url, credential, clone, deep, files FROM volume"))
        .containsExactly("1,2,3,4,5");
    assertThat(lake.collect("DESCRIBE volume")).hasSize(5);
    lake.run("CREATE TABLE clone DEEP CLONE volume;\nCREATE TABLE deep AS SELECT clone FROM clone");
    assertThat(lake.rows("SELECT * FROM deep")).containsExactly("3");
  }

  @Test
  void aSyntaxErrorPointsAtThePlace() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.refused("CREATE EXTERNAL LOCATION x URI 's3://b' WITH (CREDENTIAL c)")
        .contains("PARSE_SYNTAX_ERROR", "'URI'", "URL", "pos 27");
    lake.refused("CREATE TABLE a DEEP CLONE b VERSION OF 1").contains("PARSE_SYNTAX_ERROR", "'OF'");
    lake.refused("SELEC 1").contains("[PARSE_SYNTAX_ERROR] Syntax error at or near 'SELEC'");
    lake.refused("CREATE TABLE t (id INT,)").contains("PARSE_SYNTAX_ERROR").doesNotContain("CLONE");
  }

  @Test
  void parametersBindInSparksStatementsAndOurs() {
    Lake lake = Lake.on(Storage.LOCAL);
    SparkSession spark = lake.spark();
    assertThat(spark.sql("SELECT :n + 1", Map.of("n", 41)).head().getInt(0)).isEqualTo(42);
    assertThat(spark.sql("SELECT ? || ?", new Object[] {"a", "b"}).head().getString(0))
        .isEqualTo("ab");
    String comment = "it's \\ '; DROP CATALOG x; -- :name ?";
    spark.sql(
        "CREATE VOLUME IDENTIFIER(:name) COMMENT :comment",
        Map.of("name", lake.expand("$s.v"), "comment", comment));
    assertThat(lake.row("DESCRIBE VOLUME $s.v").<String>getAs("comment")).isEqualTo(comment);
    spark.sql(
        "CREATE TABLE IDENTIFIER(?) AS SELECT ? AS id", new Object[] {lake.expand("$s.t"), 7});
    assertThat(spark.sql(lake.expand("SELECT * FROM $s.t WHERE id = :id"), Map.of("id", 7)).count())
        .isEqualTo(1);
  }
}
