package dev.lakegate.it.governance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ObjectsTest extends LakeTest {
  @Test
  void catalogsAndSchemas() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.asUser();
    lake.run(
        """
        CREATE SCHEMA $c.own COMMENT 'mine' MANAGED LOCATION '$url/own';
        CREATE SCHEMA IF NOT EXISTS $c.own;
        COMMENT ON CATALOG $c IS 'the lake';
        COMMENT ON SCHEMA $s IS 'plain';
        ALTER SCHEMA $c.own OWNER TO $user;
        USE CATALOG $c;
        USE SCHEMA s;
        CREATE TABLE t (id INT);
        CREATE VOLUME v;
        """);
    assertThat(lake.rows("SELECT current_catalog(), current_schema()"))
        .containsExactly(lake.name() + ",s");
    assertThat(lake.as(Sandbox.ADMIN).rows("SHOW CATALOGS")).contains(lake.name(), "main");
    assertThat(lake.rows("SHOW SCHEMAS")).contains("own", "s");
    assertThat(lake.rows("DESCRIBE CATALOG EXTENDED $c"))
        .contains("Comment,the lake", "Owner,admin")
        .anyMatch(row -> row.matches("Storage Root,.*/managed"));
    assertThat(lake.rows("DESCRIBE SCHEMA EXTENDED own"))
        .contains("Comment,mine", "Owner," + lake.user());
    lake.refused("CREATE CATALOG $c").contains("CATALOG_ALREADY_EXISTS");
    lake.refused("CREATE SCHEMA s").contains("SCHEMA_ALREADY_EXISTS");
    lake.refused("DROP SCHEMA s").contains("CASCADE");
    lake.refused("DROP CATALOG $c").contains("CASCADE");
    lake.run("DROP SCHEMA s CASCADE;\nDROP CATALOG $c CASCADE;\nDROP CATALOG IF EXISTS $c");
    lake.refused("USE CATALOG $c").contains("NO_SUCH_CATALOG_EXCEPTION");
  }

  @ParameterizedTest
  @EnumSource
  void volumes(Storage storage) {
    Lake lake = Lake.on(storage);
    lake.run(
        "CREATE VOLUME $s.m COMMENT 'inbox';\nCREATE EXTERNAL VOLUME $s.e LOCATION '$url/e';\nCREATE VOLUME IF NOT EXISTS $s.m");
    assertThat(lake.rows("LIST '$vol/m'")).isEmpty();
    lake.write("$vol/m/a b/ü%20.txt", "one");
    lake.write("dbfs:$vol/e/b.txt", "three");
    assertThat(lake.rows("SHOW VOLUMES IN $s")).containsExactly("s,e", "s,m");
    assertThat(lake.rows("SHOW VOLUMES IN $s LIKE 'm*'")).containsExactly("s,m");
    assertThat(lake.row("DESCRIBE VOLUME $s.m").<String>getAs("volume_type")).isEqualTo("MANAGED");
    assertThat(lake.row("LIST '$url/e'").<Long>getAs("size")).isEqualTo(5);
    assertThat(lake.row("LIST '$vol/m/a b'").<String>getAs("path"))
        .isEqualTo(lake.expand("$vol/m/a b/ü%20.txt"));
    lake.run("ALTER VOLUME $s.m RENAME TO $s.n;\nDROP VOLUME $s.e");
    assertThat(lake.read("$vol/n/a b/ü%20.txt")).isEqualTo("one");
    assertThat(lake.read("$url/e/b.txt")).isEqualTo("three");
    lake.refused("LIST '$vol/m'").contains("UC_VOLUME_NOT_FOUND");
    lake.refused("LIST '$vol/n/nothing'").contains("PATH_NOT_FOUND");
  }
}
