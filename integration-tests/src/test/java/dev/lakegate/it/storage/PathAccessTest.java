package dev.lakegate.it.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.it.Rest;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.Options;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

class PathAccessTest extends LakeTest {
  @ParameterizedTest
  @EnumSource(names = {"S3", "AZURE"})
  void aPathFollowsWhatGovernsItHoweverItIsSpelt(Storage storage) {
    Lake admin = Lake.on(storage);
    Lake user = admin.asUser();
    Stream.of("sales", "sales2", "volume", "plain")
        .forEach(folder -> admin.write("$url/" + folder + "/a.csv", folder));
    admin.run(
        """
        CREATE TABLE $s.sales (v STRING) USING csv LOCATION '$url/sales';
        CREATE TABLE $s.sales2 (v STRING) USING csv LOCATION '$url/sales2';
        CREATE EXTERNAL VOLUME $s.v LOCATION '$url/volume';
        GRANT USE CATALOG, USE SCHEMA ON CATALOG $c TO $user;
        GRANT SELECT ON $s.sales TO $user;
        """);
    for (String path :
        List.of(
            "$url/sales/a.csv",
            "$url//sales/./a.csv",
            "$url/sales2/../sales/a.csv",
            admin.expand("$url/sales/a.csv").replace("s3:", "s3a:"))) {
      assertThat(user.read(path)).isEqualTo("sales");
    }
    for (String path :
        List.of(
            "$url/sales2/a.csv",
            "$url/sales/../sales2/a.csv",
            "$url//sales2/a.csv",
            admin.expand("$url/sales2/a.csv").replace("s3:", "s3a:"))) {
      Lake.failure(() -> user.read(path)).contains("PERMISSION_DENIED");
    }
    for (String path :
        List.of(
            "$url/sales/%2e%2e/sales2/a.csv",
            "$url/sales%32/a.csv", "$url/sales%2F..%2Fsales2/a.csv")) {
      Lake.failure(() -> user.read(path))
          .containsPattern("PERMISSION_DENIED|FileNotFound|INVALID_PATH");
    }
    Lake.failure(() -> user.write("$url/sales/b.csv", "x")).contains("MODIFY");
    Lake.failure(() -> user.read("$url/plain/a.csv")).contains("GRANT READ FILES");

    admin.run("GRANT READ FILES ON EXTERNAL LOCATION $c TO $user");
    assertThat(user.read("$url/plain/a.csv")).isEqualTo("plain");
    Lake.failure(() -> user.read("$url/sales2/a.csv")).contains("PERMISSION_DENIED");
    Lake.failure(() -> user.read("$url/volume/a.csv")).contains("PERMISSION_DENIED");
    user.refused("SELECT * FROM text.`$url/*/a.csv`")
        .containsPattern("PERMISSION_DENIED|LOCATION_OVERLAP");
  }

  @Test
  void aUserWhoMayOnlyReadIsRefusedBeforeAByteIsSent() {
    Lake admin = Lake.on(Storage.S3);
    Lake user = admin.asUser();
    admin.run("GRANT READ FILES ON EXTERNAL LOCATION $c TO $user");
    List<Traffic.Request> sent =
        requestsTo(
            Service.S3,
            () -> {
              Lake.failure(() -> user.write("$url/x/a", "a")).contains("WRITE FILES");
              user.refused("INSERT OVERWRITE DIRECTORY '$url/x' USING csv SELECT 1")
                  .contains("WRITE FILES");
            });
    assertThat(sent).noneMatch(request -> request.method().matches("PUT|DELETE"));
  }

  @Test
  void ungovernedAndMistypedPathsAreErrors() {
    Lake lake = Lake.on(Storage.S3);
    lake.refused("SELECT * FROM csv.`$url-outside/x`")
        .contains("NO_PARENT_EXTERNAL_LOCATION_FOR_PATH", "spark.lakegate.passthrough");
    lake.refused("INSERT OVERWRITE DIRECTORY '/Volumes/mistyped/s/v/x' USING csv SELECT 1")
        .contains("NO_SUCH_CATALOG_EXCEPTION");
    assertThat(Path.of("/Volumes/mistyped")).doesNotExist();
  }

  @Test
  void aPassthroughPrefixUsesTheMachinesKeysAndNothingElseDoes() {
    Lake lake = Lake.on(Storage.S3).with("spark.lakegate.passthrough", "s3://oldlake/logs");
    sandbox()
        .staticKeyConf(Storage.S3)
        .forEach(
            (key, value) -> {
              if (!key.endsWith(".impl")) {
                lake.spark().conf().set(key, value);
              }
            });
    lake.write("s3://oldlake/logs/" + lake.name(), "event");
    assertThat(lake.read("s3a://oldlake/logs/" + lake.name())).isEqualTo("event");
    Lake.failure(() -> lake.write("s3://oldlake/logs2/x", "x"))
        .contains("NO_PARENT_EXTERNAL_LOCATION_FOR_PATH");
  }

  @Test
  void aRenameAcrossVolumesIsRefusedWhole() throws IOException {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE VOLUME $s.a;\nCREATE VOLUME $s.b");
    lake.write("$vol/a/x", "kept");
    Lake.failure(() -> lake.fs("$vol").rename(lake.path("$vol/a/x"), lake.path("$vol/b/x")))
        .contains("COPY FILES");
    assertThat(lake.read("$vol/a/x")).isEqualTo("kept");
    assertThat(lake.fs("$vol").exists(lake.path("$vol/b/x"))).isFalse();
    lake.write("$vol/b/x", "also kept");
    Lake.failure(
            () ->
                FileContext.getFileContext(lake.hadoopConf())
                    .rename(lake.path("$vol/a/x"), lake.path("$vol/b/x"), Options.Rename.OVERWRITE))
        .contains("COPY FILES");
    assertThat(lake.read("$vol/b/x")).isEqualTo("also kept");
  }

  @ParameterizedTest
  @EnumSource(names = {"S3", "AZURE"})
  void twoTablesInOneBucketEachUseTheirOwnReadCredential(Storage storage) {
    Lake admin = Lake.on(storage);
    Lake user = admin.asUser();
    admin.run(
        """
        CREATE TABLE $s.a LOCATION '$url/a' AS SELECT 1 AS id;
        CREATE TABLE $s.b AS SELECT 1 AS id, 'b' AS name;
        GRANT USE CATALOG, USE SCHEMA, SELECT ON CATALOG $c TO $user;
        """);
    List<Traffic.Request> calls =
        requestsTo(
            Service.CATALOG,
            () ->
                assertThat(user.rows("SELECT * FROM $s.a JOIN $s.b USING (id)"))
                    .containsExactly("1,b"));
    assertThat(calls)
        .noneMatch(call -> call.status() == 403)
        .filteredOn(call -> call.path().contains("temporary"))
        .hasSize(2);
    assertThat(user.rows("SELECT * FROM delta.`$url/a`")).containsExactly("1");

    admin.run("REVOKE SELECT ON CATALOG $c FROM $user");
    user.refused("SELECT * FROM $s.a").contains("PERMISSION_DENIED");
    user.refused("SELECT * FROM $s.b").contains("PERMISSION_DENIED");
  }

  @Test
  void minioItselfRefusesATablesCredentialOnTheTableNextToIt() throws Exception {
    Lake lake = Lake.on(Storage.S3);
    lake.write("$url/sales/a.csv", "own");
    lake.write("$url/sales2/a.csv", "other");
    lake.run(
        "CREATE TABLE $s.sales (v STRING) USING csv LOCATION '$url/sales';\nCREATE TABLE $s.sales2 (v STRING) USING csv LOCATION '$url/sales2'");
    Rest rest = new Rest(sandbox());
    String id = rest.get("tables/" + lake.expand("$s.sales")).path("table_id").asText();
    JsonNode keys =
        rest.post("temporary-table-credentials", Map.of("table_id", id, "operation", "READ"))
            .path("aws_temp_credentials");
    try (S3Client s3 =
        S3Client.builder()
            .endpointOverride(sandbox().endpoint(Service.S3))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .credentialsProvider(
                () ->
                    AwsSessionCredentials.create(
                        keys.path("access_key_id").asText(),
                        keys.path("secret_access_key").asText(),
                        keys.path("session_token").asText()))
            .build()) {
      Function<String, String> read =
          table ->
              s3.getObjectAsBytes(
                      get -> get.bucket("oldlake").key(lake.name() + "/" + table + "/a.csv"))
                  .asUtf8String();
      assertThat(read.apply("sales")).isEqualTo("own");
      assertThatThrownBy(() -> read.apply("sales2")).hasMessageContaining("403");
    }
  }
}
