package dev.lakegate.it.governance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.it.Rest;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocationsTest extends LakeTest {
  @Test
  void everyVerb() {
    Lake lake = Lake.bare(sandbox(), Storage.S3, "oldlake");
    lake.asUser();
    lake.run(
        """
        CREATE STORAGE CREDENTIAL $c TYPE AWS_IAM_ROLE OPTIONS (role_arn = 'arn:aws:iam::123456789012:role/lake') COMMENT 'role';
        CREATE EXTERNAL LOCATION $c URL '$url/a' WITH (STORAGE CREDENTIAL sandbox) COMMENT 'first';
        CREATE EXTERNAL LOCATION IF NOT EXISTS $c URL '$url/other' WITH (CREDENTIAL sandbox);
        ALTER EXTERNAL LOCATION $c SET URL '$url/b';
        ALTER EXTERNAL LOCATION $c SET STORAGE CREDENTIAL $c;
        ALTER EXTERNAL LOCATION $c RENAME TO $c_x;
        COMMENT ON EXTERNAL LOCATION $c_x IS 'second';
        ALTER STORAGE CREDENTIAL $c RENAME TO $c_y;
        ALTER EXTERNAL LOCATION $c_x OWNER TO $user;
        """);
    Row described = lake.row("DESCRIBE EXTERNAL LOCATION $c_x");
    assertThat(
            Stream.of("url", "credential_name", "owner", "comment").map(described::<String>getAs))
        .containsExactly(lake.expand("$url/b"), lake.expand("$c_y"), lake.user(), "second");
    assertThat(lake.rows("SHOW EXTERNAL LOCATIONS")).contains(lake.expand("$c_x,$url/b,second"));
    assertThat(lake.rows("SHOW STORAGE CREDENTIALS")).contains(lake.expand("$c_y,role"));
    lake.refused("DROP STORAGE CREDENTIAL $c_y").contains(lake.expand("$c_x"), "FORCE");
    lake.run(
        "DROP EXTERNAL LOCATION $c_x;\nDROP EXTERNAL LOCATION IF EXISTS $c_x;\nDROP STORAGE CREDENTIAL $c_y");
    lake.refused("DESCRIBE EXTERNAL LOCATION $c_x").contains("EXTERNAL_LOCATION_DOES_NOT_EXIST");
    lake.refused("CREATE EXTERNAL LOCATION $c URL '$url' WITH (CREDENTIAL $c_y)")
        .contains("STORAGE_CREDENTIAL_DOES_NOT_EXIST");
  }

  @Test
  void aChangeThatStrandsObjectsListsThem() {
    Lake lake = Lake.on(Storage.S3);
    lake.run(
        "CREATE TABLE $s.t (id INT) USING csv LOCATION '$url/t';\nCREATE EXTERNAL VOLUME $s.v LOCATION '$url/v'");
    for (String change :
        List.of(
            "DROP EXTERNAL LOCATION $c", "ALTER EXTERNAL LOCATION $c SET URL '$url/narrower'")) {
      lake.refused(change)
          .contains(lake.expand("$s.t"), lake.expand("$s.v"), lake.expand("catalog $c"), "FORCE");
    }
    lake.run("DROP EXTERNAL LOCATION $c FORCE");
    lake.refused("SELECT * FROM $s.t").contains("external location");
  }

  @Test
  void aChangeOfIdentityThatTheServerWouldIgnoreIsRefused() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run(
        "CREATE STORAGE CREDENTIAL $c TYPE AWS_IAM_ROLE OPTIONS (role_arn = 'arn:aws:iam::123456789012:role/lake')");
    lake.refused(
            "ALTER STORAGE CREDENTIAL $c SET TYPE AZURE_MANAGED_IDENTITY OPTIONS (access_connector_id = 'x')")
        .contains("UNSUPPORTED_OPERATION", "Create another credential");
  }

  @Test
  void aRotatedKeyKeepsItsRole(@TempDir Path folder) throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    String key =
        "TYPE S3_COMPATIBLE_ACCESS_KEY OPTIONS (secret_access_key = FILE '"
            + Files.writeString(folder.resolve("key"), "secret")
            + "', ";
    lake.run(
        "CREATE STORAGE CREDENTIAL $c "
            + key
            + "access_key_id = 'old', role_arn = 'arn:aws:iam::123456789012:role/lake')");
    lake.run("ALTER STORAGE CREDENTIAL $c SET " + key + "access_key_id = 'new')");
    assertThat(
            new Rest(sandbox())
                .get("credentials/" + lake.name())
                .path("s3_compatible_access_key")
                .toString())
        .contains("\"new\"", "role/lake");
  }

  @Test
  void anOverlapNamesTheOtherObject() {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE EXTERNAL VOLUME $s.v LOCATION '$url/v'");
    lake.refused("CREATE EXTERNAL LOCATION $c_inner URL '$url/x' WITH (CREDENTIAL sandbox)")
        .contains("LOCATION_OVERLAP", "location " + lake.name());
    lake.refused("CREATE EXTERNAL VOLUME $s.w LOCATION '$url/v/w'")
        .contains("LOCATION_OVERLAP", lake.expand("$s.v"));
    lake.refused("CREATE TABLE $s.t (id INT) LOCATION '$url/v/t'")
        .contains("LOCATION_OVERLAP", lake.expand("$s.v"));
    lake.run("CREATE EXTERNAL LOCATION $c_sibling URL '$url_2' WITH (CREDENTIAL sandbox)");
  }
}
