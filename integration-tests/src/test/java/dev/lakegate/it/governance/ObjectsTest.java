package dev.lakegate.it.governance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.util.Locale;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  @ParameterizedTest
  @CsvSource({
    "CATALOG $c, USE CATALOG",
    "SCHEMA $s, CREATE TABLE",
    "TABLE $s.t, MODIFY",
    "VOLUME $s.v, READ VOLUME",
    "EXTERNAL LOCATION $c, READ FILES",
    "STORAGE CREDENTIAL sandbox, CREATE EXTERNAL LOCATION",
    "METASTORE, CREATE CATALOG"
  })
  void grantsOnEverySecurable(String securable, String privilege) {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.asUser();
    lake.run("CREATE TABLE $s.t (id INT) USING csv LOCATION '$url/t';\nCREATE VOLUME $s.v");
    lake.run("GRANT " + privilege.toLowerCase(Locale.ROOT) + " ON " + securable + " TO $user");
    Dataset<Row> shown = lake.sql("SHOW GRANTS $user ON " + securable);
    assertThat(shown.columns())
        .containsExactly("principal", "actionType", "objectType", "objectKey");
    assertThat(shown.collectAsList())
        .extracting(row -> row.getString(1))
        .containsExactly(privilege);
    lake.run("REVOKE " + privilege + " ON " + securable + " FROM $user");
    assertThat(lake.rows("SHOW GRANTS $user ON " + securable)).isEmpty();
  }

  @Test
  void partOfTheGrantsNeverPassesForAll() {
    Lake lake = Lake.on(Storage.LOCAL);
    Lake user = lake.asUser();
    lake.run(
        """
        CREATE TABLE $s.t (id INT) USING csv LOCATION '$url/t';
        GRANT USE CATALOG, USE SCHEMA ON CATALOG $c TO $user;
        GRANT SELECT ON $s.t TO $user;
        GRANT SELECT ON $s.t TO `engineer@example.com`;
        """);
    try (Traffic.Injection injected =
        sandbox()
            .traffic(Service.CATALOG)
            .inject(Fault.status(500).when(request -> request.path().endsWith("/Me")))) {
      user.refused("SHOW GRANTS ON $s.t").contains("CATALOG_ERROR");
      assertThat(injected.hits()).isPositive();
    }
    user.refused("SHOW GRANTS ON $s.t").contains("PARTIAL_GRANTS");
    user.refused("SELECT * FROM $c.information_schema.table_privileges").contains("PARTIAL_GRANTS");
    assertThat(user.rows("SHOW GRANTS $user ON $s.t"))
        .contains(lake.user() + lake.expand(",SELECT,TABLE,$s.t"));
    lake.refused("GRANT SELECT ON $s.t TO `nobody@example.com`").contains("nobody@example.com");
    lake.refused("GRANT SELEKT ON $s.t TO $user").contains("SELEKT", "SELECT");
  }

  @Test
  void aUserWithTheNamedGrantsBuildsTheirOwnCatalog() {
    Lake admin = Lake.on(Storage.S3);
    Lake user = admin.asUser();
    user.refused("CREATE CATALOG $c_own").contains("GRANT CREATE CATALOG ON METASTORE");
    admin.run("GRANT CREATE CATALOG ON METASTORE TO $user");
    user.run("CREATE CATALOG $c_own;\nCREATE SCHEMA $c_own.x");
    String create = "CREATE TABLE $c_own.x.t LOCATION '$url/own' AS SELECT 1 AS id";
    user.refused(create).contains("CREATE EXTERNAL TABLE", user.expand("$url/own"));
    admin.run("GRANT CREATE EXTERNAL TABLE ON EXTERNAL LOCATION $c TO $user");
    user.run(create);
    assertThat(user.rows("SELECT * FROM $c_own.x.t")).containsExactly("1");
  }
}
