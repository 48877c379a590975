package dev.lakegate.it.databricks;

import static dev.lakegate.it.databricks.FakeWorkspace.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Storage;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;

class GoogleStorageTest extends LakeTest {
  private static final Duration LIFETIME = Duration.ofSeconds(2);
  private static final String VOLUME = "/Volumes/dbx/s/v";

  @Test
  void anOpenStreamAnUploadAndATableOutliveTheirToken() throws Exception {
    try (FakeWorkspace workspace = new FakeWorkspace();
        FakeGoogleStorage google = new FakeGoogleStorage()) {
      Lake lake = lakeWithVolume(workspace, google);
      String table = "delta.`" + VOLUME + "/t`";
      lake.run("CREATE TABLE " + table + " USING delta AS SELECT 1 AS id");
      lake.write(VOLUME + "/in", "first second");
      FileSystem fs = lake.fs(VOLUME);
      try (FSDataInputStream in = fs.open(lake.path(VOLUME + "/in"));
          OutputStream out = fs.create(lake.path(VOLUME + "/out"))) {
        in.seek(6);
        out.write(in.readNBytes(3));
        Thread.sleep(LIFETIME.plusSeconds(1).toMillis());
        google.expireTokens();
        in.seek(0);
        out.write(in.readAllBytes());
      }
      assertThat(lake.read(VOLUME + "/out")).isEqualTo("secfirst second");
      assertThat(lake.rows("SELECT * FROM " + table)).containsExactly("1");
      assertThat(google.refusals()).isZero();
    }
  }

  private static Lake lakeWithVolume(FakeWorkspace workspace, FakeGoogleStorage google) {
    workspace.answer(
        "GET " + API + "volumes/dbx.s.v",
        Map.of(
            "name",
            "v",
            "catalog_name",
            "dbx",
            "schema_name",
            "s",
            "full_name",
            "dbx.s.v",
            "volume_id",
            UUID.randomUUID().toString(),
            "volume_type",
            "EXTERNAL",
            "storage_location",
            "gs://bucket/v"));
    workspace.route(
        "POST /api/2.0/unity-catalog/temporary-volume-credentials",
        request ->
            new FakeWorkspace.Reply(
                200,
                Map.of(
                    "gcp_oauth_token",
                    Map.of("oauth_token", google.issueToken()),
                    "expiration_time",
                    Instant.now().plus(LIFETIME).toEpochMilli())));
    Lake lake = Lake.bare(sandbox(), Storage.LOCAL, "oldlake");
    workspace.signIn(lake.spark());
    lake.spark().conf().set("fs.gs.storage.root.url", google.uri());
    // Or the connector would keep all of a small file from its first read.
    lake.spark().conf().set("fs.gs.inputstream.min.range.request.size", "2");
    return lake;
  }
}
