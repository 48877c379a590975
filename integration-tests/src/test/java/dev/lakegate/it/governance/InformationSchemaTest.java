package dev.lakegate.it.governance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.it.Rest;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InformationSchemaTest extends LakeTest {
  @Test
  void everyViewDescribesTheLakeWithoutTouchingStorage() {
    Lake lake = Lake.on(Storage.S3);
    lake.asUser();
    lake.run(
        """
        CREATE TABLE $s.t (id INT NOT NULL);
        CREATE VIEW $s.w AS SELECT * FROM $s.t;
        CREATE VOLUME $s.v;
        GRANT USE CATALOG ON CATALOG $c TO $user;
        GRANT USE SCHEMA ON SCHEMA $s TO $user;
        GRANT SELECT ON $s.t TO $user;
        GRANT READ VOLUME ON VOLUME $s.v TO $user;
        GRANT READ FILES ON EXTERNAL LOCATION $c TO $user;
        """);
    String mine = " WHERE grantee = '" + lake.user() + "'";
    Map<String, String> answers =
        Map.ofEntries(
            Map.entry("catalog_owner FROM @.catalogs WHERE catalog_name = '$c'", "admin"),
            Map.entry(
                "startswith(storage_root, '$url') FROM @.catalogs WHERE catalog_name = '$c'",
                "true"),
            Map.entry(
                "schema_name FROM @.schemata WHERE catalog_name = '$c' AND schema_name < 'z' AND schema_name > 'j'",
                "s"),
            Map.entry(
                "table_type, data_source_format FROM @.tables WHERE table_catalog = '$c' AND table_name = 't'",
                "MANAGED,DELTA"),
            Map.entry(
                "column_name, is_nullable FROM @.columns WHERE table_catalog = '$c' AND table_name = 't'",
                "id,NO"),
            Map.entry("table_name FROM @.views WHERE table_catalog IN ('$c', 'none')", "w"),
            Map.entry(
                "volume_name, volume_type FROM @.volumes WHERE volume_catalog = '$c'", "v,MANAGED"),
            Map.entry(
                "storage_credential_name FROM @.external_locations WHERE url = '$url'", "sandbox"),
            Map.entry(
                "credential_name FROM (SELECT storage_credential_name AS credential_name FROM @.storage_credentials) WHERE credential_name = 'sandbox'",
                "sandbox"),
            Map.entry(
                "privilege_type FROM @.catalog_privileges" + mine + " AND catalog_name = '$c'",
                "USE_CATALOG"),
            Map.entry(
                "privilege_type FROM @.schema_privileges" + mine + " AND catalog_name = '$c'",
                "USE_SCHEMA"),
            Map.entry(
                "table_name, privilege_type FROM @.table_privileges"
                    + mine
                    + " AND table_catalog = '$c'",
                "t,SELECT"),
            Map.entry(
                "privilege_type FROM @.volume_privileges" + mine + " AND volume_catalog = '$c'",
                "READ_VOLUME"),
            Map.entry("privilege_type FROM @.external_location_privileges" + mine, "READ_FILES"));
    List<Traffic.Request> toStorage =
        requestsTo(
            Service.S3,
            () ->
                answers.forEach(
                    (query, answer) ->
                        assertThat(
                                lake.rows(
                                    "SELECT " + query.replace("@.", "system.information_schema.")))
                            .as(query)
                            .containsExactly(answer)));
    assertThat(toStorage).isEmpty();
  }

  @Test
  void listingsFollowPagesAndFiltersArePushedDown() {
    Lake lake = Lake.on(Storage.LOCAL);
    lake.run("CREATE SCHEMA $c.other");
    IntStream.range(0, 105).forEach(n -> lake.run("CREATE VIEW $s.v" + n + " AS SELECT 1 AS n"));
    assertThat(lake.collect("SHOW VIEWS IN $s")).hasSize(105);
    Rest rest = new Rest(sandbox());
    IntStream.range(0, 105)
        .forEach(n -> rest.post("schemas", Map.of("catalog_name", lake.name(), "name", "x" + n)));
    assertThat(lake.collect("SHOW SCHEMAS IN $c LIKE 'x*'")).hasSize(105);
    assertThat(lake.count("$c.information_schema.tables WHERE table_schema = 's'")).isEqualTo(105);
    assertThat(
            requestsTo(
                Service.CATALOG,
                () ->
                    lake.collect(
                        "SELECT * FROM system.information_schema.tables WHERE table_catalog = '$c' AND table_schema = 'other'")))
        .hasSizeLessThanOrEqualTo(3);
    assertThat(
            lake.asUser()
                .rows("SELECT * FROM system.information_schema.tables WHERE table_catalog = '$c'"))
        .isEmpty();
  }
}
