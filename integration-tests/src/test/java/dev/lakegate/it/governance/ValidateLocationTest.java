package dev.lakegate.it.governance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ValidateLocationTest extends LakeTest {
  private static final String VALIDATE = "VALIDATE EXTERNAL LOCATION $c";
  private static final String CREATE =
      "CREATE EXTERNAL LOCATION $c URL '$url' WITH (STORAGE CREDENTIAL sandbox)";

  private static String results(List<Row> rows) {
    assertThat(rows)
        .extracting(row -> row.getString(0))
        .containsExactly("LIST", "READ", "WRITE", "DELETE");
    return rows.stream().map(row -> row.getString(1)).collect(joining(" "));
  }

  @ParameterizedTest
  @EnumSource(Storage.class)
  void aWorkingLocationPassesAndKeepsNoTrace(Storage storage) throws IOException {
    Lake lake = Lake.bare(sandbox(), storage, "oldlake");
    lake.run(CREATE);
    List<Row> rows = lake.collect(VALIDATE);
    assertThat(results(rows)).as("%s", rows).isEqualTo("PASS PASS PASS PASS");
    assertThat(lake.raw().fs().exists(lake.path("$url"))).isFalse();

    lake.run(
        "CREATE CATALOG $c MANAGED LOCATION '$url/managed';\nCREATE SCHEMA $s;\nCREATE VOLUME $s.v");
    lake.write("$vol/v/kept", "text");
    rows = lake.collect(VALIDATE);
    assertThat(results(rows)).as("%s", rows).isEqualTo("PASS PASS PASS PASS");
    assertThat(lake.raw().fs().listStatus(lake.path("$url")))
        .extracting(entry -> entry.getPath().getName())
        .containsExactly("managed");
  }

  @Test
  void eachFailureNamesItsCause() {
    Lake lake = Lake.bare(sandbox(), Storage.S3, "oldlake");
    Lake user = lake.asUser();
    lake.run(CREATE + ";\nGRANT READ FILES ON EXTERNAL LOCATION $c TO $user");
    lake.write("$url/a.csv", "1");
    List<Row> rows = user.collect(VALIDATE);
    assertThat(results(rows)).as("%s", rows).isEqualTo("PASS PASS FAIL SKIP");
    assertThat(rows.get(2).getString(2)).contains("WRITE FILES");

    try (Traffic.Injection denied =
        sandbox()
            .traffic(Service.S3)
            .inject(
                Fault.status(403)
                    .when(
                        request ->
                            request.method().matches("DELETE|POST")
                                && request.path().length() > 1))) {
      rows = lake.collect(VALIDATE);
      assertThat(denied.hits()).isPositive();
    }
    assertThat(results(rows)).as("%s", rows).isEqualTo("PASS PASS PASS FAIL");
    assertThat(rows.get(3).getString(2)).contains("_lakegate_validate_", "403");

    lake.run("ALTER EXTERNAL LOCATION $c SET URL 's3://nosuchbucket/$c'");
    rows = lake.collect(VALIDATE);
    assertThat(results(rows)).as("%s", rows).isEqualTo("FAIL SKIP SKIP SKIP");
    assertThat(rows.get(0).getString(2))
        .startsWith("The store has no bucket nosuchbucket. Create it");

    Lake azure = Lake.bare(sandbox(), Storage.AZURE, "oldlake");
    azure.run(CREATE.replace("$url", azure.expand("$url").replace("//lake@", "//absent@")));
    rows = azure.collect(VALIDATE);
    assertThat(results(rows)).as("%s", rows).isEqualTo("FAIL SKIP SKIP SKIP");
    assertThat(rows.get(0).getString(2)).startsWith("The store has no container absent@");
    lake.refused("VALIDATE EXTERNAL LOCATION none").contains("EXTERNAL_LOCATION_DOES_NOT_EXIST");
  }
}
