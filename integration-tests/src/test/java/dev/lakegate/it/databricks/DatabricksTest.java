package dev.lakegate.it.databricks;

import static dev.lakegate.it.databricks.FakeWorkspace.API;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.RootKey;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabricksTest extends LakeTest {
  private static final String VEND = "POST /api/2.0/unity-catalog/temporary-table-credentials";

  private FakeWorkspace workspace;
  private Lake lake;

  @BeforeEach
  void connect() throws IOException {
    workspace = new FakeWorkspace();
    lake = Lake.bare(sandbox(), Storage.S3, "oldlake");
    workspace.signIn(lake.spark());
  }

  @AfterEach
  void disconnect() {
    workspace.close();
  }

  private void table(String url, Map<String, Object> more, Map<String, Object> column) {
    Map<String, Object> id =
        new HashMap<>(
            Map.of(
                "name",
                "id",
                "type_name",
                "INT",
                "type_text",
                "int",
                "position",
                0,
                "nullable",
                true));
    id.putAll(column);
    Map<String, Object> table =
        new HashMap<>(
            Map.of(
                "name",
                "t",
                "catalog_name",
                "dbx",
                "schema_name",
                "s",
                "full_name",
                "dbx.s.t",
                "table_id",
                UUID.randomUUID().toString(),
                "table_type",
                "EXTERNAL",
                "data_source_format",
                "CSV",
                "storage_location",
                url,
                "columns",
                List.of(id)));
    table.putAll(more);
    workspace.answer("GET " + API + "tables/dbx.s.t", table);
  }

  private void vend(String kind, Map<String, String> credential) {
    workspace.answer(
        VEND,
        Map.of(
            kind, credential, "expiration_time", Instant.now().plusSeconds(3600).toEpochMilli()));
  }

  /** MinIO plays R2 too: both speak S3. */
  @ParameterizedTest
  @CsvSource({"s3,aws_temp_credentials", "r2,r2_temp_credentials"})
  void aServicePrincipalReadsATableAndSignsInAgainWhenItsTokenExpires(String scheme, String kind)
      throws IOException {
    try (OutputStream out = lake.raw().fs().create(lake.path("$url/t/a.csv"))) {
      out.write("7\n".getBytes(UTF_8));
    }
    table(lake.expand("$url/t").replace("s3:", scheme + ":"), Map.of(), Map.of());
    RootKey key = sandbox().rootKey(Storage.S3);
    vend(kind, Map.of("access_key_id", key.id(), "secret_access_key", key.secret()));
    lake.spark().conf().set("fs.s3a.endpoint", sandbox().endpoint(Service.S3).toString());
    lake.spark().conf().set("fs.s3a.endpoint.region", "us-east-1");
    lake.spark().conf().set("fs.s3a.path.style.access", "true");
    assertThat(lake.rows("SELECT * FROM dbx.s.t")).containsExactly("7");
    workspace.expireToken();
    assertThat(lake.rows("SELECT * FROM dbx.s.t")).containsExactly("7");
    assertThat(
            lake.rows("EXPLAIN EXTENDED SELECT * FROM dbx.s.t").toString()
                + lake.rows("DESCRIBE EXTENDED dbx.s.t")
                + lake.rows("SET"))
        .doesNotContain(key.secret(), FakeWorkspace.CLIENT_SECRET, "token-");
  }

  @ParameterizedTest
  @CsvSource({
    "gs://bucket/t,gcp_oauth_token,oauth_token",
    "abfss://lake@oldlake.dfs.core.windows.net/t,azure_aad,aad_token"
  })
  void aVendedBearerTokenReachesTheStore(String url, String kind, String field) throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    HttpServer store =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    store.createContext(
        "/",
        exchange -> {
          seen.add(exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.sendResponseHeaders(403, -1);
          exchange.close();
        });
    store.start();
    try {
      String endpoint = "127.0.0.1:" + store.getAddress().getPort();
      lake.spark().conf().set("fs.gs.storage.root.url", "http://" + endpoint + "/");
      lake.spark().conf().set("fs.azure.abfs.endpoint", endpoint);
      table(url, Map.of(), Map.of());
      vend(kind, Map.of(field, "planted-bearer"));
      lake.refused("SELECT * FROM dbx.s.t").contains("403").doesNotContain("planted-bearer");
      assertThat(seen).isNotEmpty().containsOnly("Bearer planted-bearer");
    } finally {
      store.stop(0);
    }
  }

  @Test
  void aRowFilterOrMaskIsRefusedBeforeAnyVend() {
    Map<String, Object> function = Map.of("function_name", "dbx.s.f");
    table("s3://oldlake/t", Map.of("row_filter", function), Map.of());
    lake.refused("SELECT * FROM dbx.s.t").contains("ROW_FILTER_OR_COLUMN_MASK");
    table("s3://oldlake/t", Map.of(), Map.of("mask", function));
    lake.refused("SELECT * FROM dbx.s.t").contains("ROW_FILTER_OR_COLUMN_MASK");
    assertThat(workspace.requests)
        .noneMatch(request -> request.uri().getPath().contains("temporary"));
  }

  @Test
  void listingsGoOnThroughEmptyPagesAndThrottling() {
    Iterator<FakeWorkspace.Reply> replies =
        List.of(
                new FakeWorkspace.Reply(200, Map.of("next_page_token", "a+b=")),
                FakeWorkspace.error(429, "REQUEST_LIMIT_EXCEEDED", "Slow down."),
                new FakeWorkspace.Reply(
                    200,
                    Map.of("storage_credentials", List.of(Map.of("name", "late", "comment", "c")))))
            .iterator();
    workspace.route("GET " + API + "storage-credentials", request -> replies.next());
    assertThat(lake.rows("SHOW STORAGE CREDENTIALS")).containsExactly("late,c");
    assertThat(workspace.requests.get(workspace.requests.size() - 1).uri().getRawQuery())
        .contains("page_token=a%2Bb%3D");
  }

  @Test
  void privilegesAreSpeltAsTheWorkspaceSpellsThem() {
    workspace.answer("PATCH " + API + "permissions/schema/dbx.s", Map.of());
    lake.run("GRANT EXTERNAL USE SCHEMA, ALL PRIVILEGES ON SCHEMA dbx.s TO `data team`");
    assertThat(workspace.requests)
        .filteredOn(request -> request.method().equals("PATCH"))
        .singleElement()
        .satisfies(
            request ->
                assertThat(request.body())
                    .contains("EXTERNAL_USE_SCHEMA", "ALL_PRIVILEGES", "data team"));

    table("s3://oldlake/t", Map.of(), Map.of());
    workspace.route(
        VEND, request -> FakeWorkspace.error(403, "PERMISSION_DENIED", "No external access."));
    lake.refused("SELECT * FROM dbx.s.t")
        .contains("GRANT EXTERNAL USE SCHEMA ON SCHEMA dbx.s", "No external access.");
  }

  @Test
  void aWrongClientSecretIsNamedButNotShown() {
    lake.spark().conf().set("spark.lakegate.oauth.clientSecret", "wr0ng-secret");
    lake.refused("SHOW STORAGE CREDENTIALS")
        .contains("UNAUTHENTICATED", "invalid_client")
        .doesNotContain("wr0ng-secret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3cr3t", "s3cr3t\r\n", "\uFEFFs3cr3t\n"})
  void aSecretIsGivenByReference(String content, @TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("secret"), content);
    workspace.answer("POST " + API + "storage-credentials", Map.of("name", "c"));
    String create =
        "CREATE STORAGE CREDENTIAL c TYPE AZURE_SERVICE_PRINCIPAL OPTIONS (directory_id = 'd', application_id = 'a', client_secret = %s)";
    lake.refused(create.formatted("'s3cr3t'")).contains("ENV", "FILE").doesNotContain("s3cr3t");
    lake.refused(create.formatted("ENV 'NO_SUCH_VARIABLE'")).contains("client_secret is not set");
    lake.run(create.formatted("FILE '" + file + "'"));
    assertThat(workspace.requests)
        .anyMatch(request -> request.body().contains("\"client_secret\":\"s3cr3t\""));
  }
}
