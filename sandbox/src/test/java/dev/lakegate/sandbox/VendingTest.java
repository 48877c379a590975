package dev.lakegate.sandbox;

import static dev.lakegate.sandbox.Clients.read;
import static dev.lakegate.sandbox.Clients.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VendingTest {
  @RegisterExtension static LakegateExtension lakegate = Clients.ALL_STORES;

  private final Sandbox sandbox = lakegate.sandbox();
  private final Rest admin = Rest.admin(sandbox);

  @ParameterizedTest
  @EnumSource(names = {"S3", "AZURE"})
  void aWriteCredentialCreatesAndUsesItsOwnDirectory(Storage storage) throws Exception {
    String table = admin.newLocation(storage) + "/deep/down/sales";
    String large = new Random(1).ints(1_100_000).mapToObj(Integer::toString).toList().toString();
    try (FileSystem files = vended(storage, table, "PATH_READ_WRITE")) {
      assertThat(files.mkdirs(new Path(table))).isTrue();
      write(files, table + "/day=1/a b+c.txt", "one");
      write(files, table + "/large", large);
      assertThat(files.rename(new Path(table + "/large"), new Path(table + "/moved"))).isTrue();

      assertThat(files.listStatus(new Path(table)))
          .extracting(status -> status.getPath().getName())
          .containsExactlyInAnyOrder("day=1", "moved");
      assertThat(read(files, table + "/day=1/a b+c.txt")).isEqualTo("one");
      assertThat(read(files, table + "/moved").equals(large)).isTrue();
      assertThat(files.delete(new Path(table), true)).isTrue();
      assertThat(files.exists(new Path(table + "/moved"))).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"S3", "AZURE"})
  void theStoreRefusesACredentialNextDoor(Storage storage) throws Exception {
    String location = admin.newLocation(storage);
    try (FileSystem root = Clients.withRootKey(sandbox, storage, location);
        FileSystem files = vended(storage, location + "/sales", "PATH_READ_WRITE")) {
      write(root, location + "/sales2/secret", "hidden");

      assertThatThrownBy(() -> read(files, location + "/sales2/secret"))
          .isInstanceOf(AccessDeniedException.class);
      assertThatThrownBy(() -> write(files, location + "/sales2/new", "x"))
          .isInstanceOf(AccessDeniedException.class);
      assertThatThrownBy(() -> files.listStatus(new Path(location)))
          .isInstanceOf(AccessDeniedException.class);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"S3", "AZURE"})
  void aReadCredentialCannotWrite(Storage storage) throws Exception {
    String table = admin.newLocation(storage) + "/sales";
    try (FileSystem root = Clients.withRootKey(sandbox, storage, table);
        FileSystem files = vended(storage, table, "PATH_READ")) {
      write(root, table + "/part", "rows");

      assertThat(read(files, table + "/part")).isEqualTo("rows");
      assertThatThrownBy(() -> write(files, table + "/other", "x"))
          .isInstanceOf(AccessDeniedException.class);
      assertThatThrownBy(() -> files.mkdirs(new Path(table + "/folder")))
          .isInstanceOf(AccessDeniedException.class);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"S3", "AZURE"})
  void theStoreRefusesACredentialPastItsLifetime(Storage storage) throws Exception {
    String table = admin.newLocation(storage) + "/sales";
    try (FileSystem warm = vended(storage, table, "PATH_READ_WRITE")) {
      write(warm, table + "/part", "rows");
    }
    JsonNode vended;
    sandbox.setCredentialLifetime(Duration.ofSeconds(3));
    try {
      vended = admin.vend(table, "PATH_READ");
    } finally {
      sandbox.setCredentialLifetime(Sandbox.DEFAULT_CREDENTIAL_LIFETIME);
    }
    try (FileSystem files = Clients.withVended(sandbox, storage, vended)) {
      assertThat(read(files, table + "/part")).isEqualTo("rows");
      long left = vended.get("expiration_time").asLong() - System.currentTimeMillis();
      assertThat(left).as("the shortened lifetime").isLessThanOrEqualTo(4_000L);
      Thread.sleep(Math.max(0, left) + 50);

      assertThatThrownBy(() -> files.listStatus(new Path(table)))
          .isInstanceOf(IOException.class)
          .hasMessageMatching("(?s).*(token has expired|403).*");
    }
  }

  @Test
  void onlyTheSandboxCredentialVends() throws Exception {
    String name = Rest.uniqueName();
    String url = "s3://newlake/" + name;
    admin.call(
        "POST",
        "credentials",
        Map.of(
            "name",
            name,
            "purpose",
            "STORAGE",
            "aws_iam_role",
            Map.of("role_arn", "arn:aws:iam::1:role/other")));
    admin.call(
        "POST", "external-locations", Map.of("name", name, "url", url, "credential_name", name));

    assertThat(
            admin
                .send(
                    "POST",
                    "temporary-path-credentials",
                    Map.of("url", url + "/t", "operation", "PATH_READ"))
                .body())
        .contains("WITH (STORAGE CREDENTIAL sandbox)", url + "/t");
  }

  private FileSystem vended(Storage storage, String url, String operation) throws Exception {
    return Clients.withVended(sandbox, storage, admin.vend(url, operation));
  }
}
