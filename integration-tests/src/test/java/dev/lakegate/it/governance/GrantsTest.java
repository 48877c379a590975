package dev.lakegate.it.governance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.util.Locale;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrantsTest extends LakeTest {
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

  @Test
  void revokingAllPrivilegesLeavesNone() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.asUser();
    lake.run(
        "GRANT BROWSE, CREATE MODEL VERSION, SELECT ON CATALOG $c TO $user;\nREVOKE ALL PRIVILEGES ON CATALOG $c FROM $user");
    assertThat(lake.rows("SHOW GRANTS ON CATALOG $c")).isEmpty();
  }

  @Test
  void manageWithoutUseOfTheSchemaDoesNotPassForSeeingAllGrants() {
    Lake lake = Lake.on(Storage.LOCAL);
    Lake user = lake.asUser();
    lake.run(
        "CREATE VOLUME $s.v;\nGRANT MANAGE ON VOLUME $s.v TO $user;\nGRANT READ VOLUME ON VOLUME $s.v TO `analyst@example.com`");
    user.refused("SHOW GRANTS ON VOLUME $s.v").containsAnyOf("PARTIAL_GRANTS", "PERMISSION_DENIED");
  }
}
