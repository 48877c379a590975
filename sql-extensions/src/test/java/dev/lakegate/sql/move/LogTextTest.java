package dev.lakegate.sql.move;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LogTextTest {
  @Test
  void theTwinsIdReplacesTheTablesButNoPartitionValue() {
    String line =
        """
        {"allFiles":[{"partitionValues":{"a":"$1 \\"}","b":null,"ucTableId":"row"}}],\
        "metadata":{"configuration":{"io.unitycatalog.tableId":"%1$s","ucTableId":"%1$s"}}}""";

    assertThat(LogText.withTableId(line.replace("%1$s", "old"), "new"))
        .isEqualTo(line.replace("%1$s", "new"));
  }
}
