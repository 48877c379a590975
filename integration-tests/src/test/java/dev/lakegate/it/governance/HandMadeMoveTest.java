package dev.lakegate.it.governance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The steps of a hand-made move from one account to another, on every store. */
class HandMadeMoveTest extends LakeTest {
  @ParameterizedTest
  @EnumSource
  void cloneSwapNamesAndRetireTheOldLocation(Storage storage) throws IOException {
    Lake old = Lake.on(storage, "oldlake");
    Lake fresh = Lake.on(storage, "newlake");
    old.run(
        "CREATE TABLE $s.t AS SELECT id FROM range(3);\nCREATE TABLE $s.raw LOCATION '$url/raw' AS SELECT 7 AS id");
    old.run(
        """
        CREATE SCHEMA $c.next MANAGED LOCATION 'NEW/next';
        CREATE TABLE $c.next.t DEEP CLONE $s.t;
        CREATE TABLE delta.`NEW/raw` DEEP CLONE $s.raw;
        ALTER TABLE $s.t RENAME TO $s.t_old;
        CREATE VIEW $s.t AS SELECT * FROM $c.next.t;
        DROP TABLE $s.raw;
        CREATE TABLE $s.raw LOCATION 'NEW/raw';
        DROP TABLE $s.t_old;
        DROP EXTERNAL LOCATION $c FORCE;
        """
            .replace("NEW", fresh.expand("$url")));
    old.raw().delete(old.expand("$url/raw"));

    assertThat(old.rows("SELECT * FROM $s.t UNION ALL SELECT * FROM $s.raw"))
        .containsExactly("0", "1", "2", "7");
    assertThat(
            old.rows(
                "SELECT table_name FROM $c.information_schema.tables WHERE storage_path LIKE '%oldlake%'"))
        .isEmpty();
  }
}
