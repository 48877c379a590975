package dev.lakegate.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTest {
  private static final Statement QUERY = new Statement("SELECT *", "");

  @Test
  void csvQuotesWhatNeedsItAndTellsEmptyFromNull() {
    Result result =
        result(
            RowFactory.create("a,b", new BigDecimal("1E-10")),
            RowFactory.create("say \"hi\"\nagain", 2),
            RowFactory.create("", null));

    assertThat(OutputFormat.CSV.lines(QUERY, result))
        .containsExactly("name,n", "\"a,b\",0.0000000001", "\"say \"\"hi\"\"\nagain\",2", "\"\",");
  }

  @Test
  void aTableAlignsWideAndMultiLineCells() {
    Result result = result(RowFactory.create("東京", 7), RowFactory.create("one\n\u001b[2J", null));

    assertThat(OutputFormat.TABLE.lines(QUERY, result))
        .containsExactly(
            "+---------+------+",
            "| name    | n    |",
            "+---------+------+",
            "| 東京    |    7 |",
            "| one     | NULL |",
            "| \\x1b[2J |      |",
            "+---------+------+");
  }

  @Test
  void aStructKeepsEveryFieldOfARepeatedName() {
    Row struct =
        new GenericRowWithSchema(
            new Object[] {1, 2, 3}, StructType.fromDDL("id INT, id INT, id_2 INT"));

    assertThat(Cells.text(result(RowFactory.create(struct, 0)).rows().get(0).get(0)))
        .isEqualTo("{\"id\":1,\"id_3\":2,\"id_2\":3}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET spark.lakegate.token=hunter2",
        "SET spark.lakegate.oauth.clientSecret = hunter2",
        "SET fs.azure.account.key.lake.dfs.core.windows.net=hunter2",
        "CREATE STORAGE CREDENTIAL c SECRET_ACCESS_KEY 'it\\'s hunter2'",
        "CREATE TABLE t USING jdbc OPTIONS ('password' = \"hunter2\")"
      })
  void echoedStatementsHideTheirSecrets(String sql) {
    assertThat(OutputFormat.JSON.lines(new Statement(sql, ""), result()))
        .singleElement()
        .asString()
        .contains("***")
        .doesNotContain("hunter2");
  }

  private static Result result(Row... rows) {
    Cells cells = new Cells(ZoneOffset.UTC);
    return new Result(List.of("name", "n"), Stream.of(rows).map(cells::of).toList(), Duration.ZERO);
  }
}
