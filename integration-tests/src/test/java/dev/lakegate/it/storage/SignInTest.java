package dev.lakegate.it.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignInTest extends LakeTest {
  private static final String QUERY = "SHOW SCHEMAS IN main";

  @Test
  void eachMistakeNamesItsCauseAndTheWayOut() throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    int closedPort;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closedPort = socket.getLocalPort();
    }
    lake.with("spark.lakegate.uri", "http://127.0.0.1:" + closedPort)
        .refused(QUERY)
        .contains("CATALOG_UNAVAILABLE", "spark.lakegate.uri");
    lake.with("spark.lakegate.uri", sandbox().catalogUri() + "/wrong")
        .refused(QUERY)
        .contains("spark.lakegate.uri");
    lake.with("spark.lakegate.uri", "ftp://a b")
        .refused(QUERY)
        .contains("INVALID_CONFIGURATION", "uri");
    for (String token :
        List.of(
            sandbox().token(Sandbox.ADMIN, Duration.ofSeconds(-60)), "not-a-t0ken", "two w0rds")) {
      lake.with("spark.lakegate.token", token)
          .refused(QUERY)
          .contains("UNAUTHENTICATED", "spark.lakegate.token")
          .doesNotContain(token);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s", "%s\r\n", "\uFEFF %s \n\n"})
  void aTokenFileIsReadAgainWhenItChanges(String saved, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("token");
    Lake lake = Lake.on(Storage.LOCAL).with("spark.lakegate.tokenFile", file.toString());
    lake.spark().conf().unset("spark.lakegate.token");
    lake.refused(QUERY).contains(file.toString());
    Files.writeString(
        file, saved.formatted(sandbox().token(Sandbox.ADMIN, Duration.ofSeconds(-60))));
    lake.refused(QUERY).contains("expired");
    Files.writeString(file, saved.formatted(sandbox().token(Sandbox.ADMIN)));
    assertThat(lake.rows(QUERY)).contains("default");
  }

  @Test
  void aCatalogCanBeDeclaredWithTheConnectorsKeys() {
    Lake admin = Lake.on(Storage.S3);
    admin.run("CREATE TABLE $s.t AS SELECT 1 AS id");
    Lake user = admin.asUser();
    String key = "spark.sql.catalog." + admin.name();
    user.spark().conf().set(key, "dev.lakegate.LakegateCatalog");
    user.spark().conf().set(key + ".uri", sandbox().catalogUri().toString());
    user.spark().conf().set(key + ".auth.type", "static");
    user.spark().conf().set(key + ".auth.token", sandbox().token(Sandbox.ADMIN));
    assertThat(user.rows("SELECT * FROM $s.t")).containsExactly("1");
    assertThat(user.rows("SET").toString() + user.rows("SET spark.lakegate.token"))
        .doesNotContain("eyJ");
  }
}
