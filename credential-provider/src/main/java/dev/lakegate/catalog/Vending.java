package dev.lakegate.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The catalog's temporary-credentials API. */
public final class Vending {
  /** A credential, with its life measured on the server's clock, so that ours may be wrong. */
  public record Vended(StorageCredential credential, Duration lifetime) {}

  private static final Duration UNSTATED_LIFETIME = Duration.ofHours(1);

  private final CatalogClient client;
  private final Function<Call, Reply> send;

  Vending(CatalogClient client, Function<Call, Reply> send) {
    this.client = client;
    this.send = send;
  }

  public Vended forTable(ObjectName name, String id, StorageUrl location, Access access) {
    boolean write = access == Access.WRITE;
    Securable table = Securable.table(name);
    Need need = write ? Need.of(table, "SELECT", "MODIFY") : Need.of(table, "SELECT");
    Reply reply = vend("table", Map.of("table_id", id, "operation", write ? "READ_WRITE" : "READ"));
    if (reply.status() == 403 && isReplaced(table, id)) {
      throw Errors.replaced(name);
    }
    return readForData(reply, location, need);
  }

  /** A move leaves no grant on the old table, and its users have lost no privilege by that. */
  private boolean isReplaced(Securable table, String id) {
    try {
      return client.findExactly(table).filter(now -> !now.id().equals(id)).isPresent();
    } catch (LakegateException e) {
      // The refusal in hand says more than this failure.
      return false;
    }
  }

  /** Looks a volume up. A renewal must not wait on this any more than on the vend itself. */
  public SecurableInfo volume(ObjectName name) {
    return client.named(
        Securable.volume(name),
        stored -> {
          Reply reply = send.apply(Call.get(client.dialect().path(stored)));
          return new SecurableInfo(
              SecurableType.VOLUME,
              client.errors().check(reply, stored, List.of(Need.toSee(stored))));
        });
  }

  public Vended forVolume(SecurableInfo volume, Access access) {
    boolean write = access == Access.WRITE;
    Need need =
        write
            ? Need.of(volume.securable(), "READ VOLUME", "WRITE VOLUME")
            : Need.of(volume.securable(), "READ VOLUME");
    Reply reply =
        vend(
            "volume",
            Map.of("volume_id", volume.id(), "operation", write ? "WRITE_VOLUME" : "READ_VOLUME"));
    return readForData(reply, volume.location().orElseThrow(), need);
  }

  private Vended readForData(Reply reply, StorageUrl location, Need need) {
    List<Need> needs =
        client.dialect() == Dialect.DATABRICKS
            ? List.of(need, Need.of(need.on().parent(), "EXTERNAL USE SCHEMA"))
            : List.of(need);
    if (reply.status() == 400 && reply.message().contains("configuration not found")) {
      throw client.denials().ungoverned(location);
    }
    client.errors().check(reply, need.on(), needs);
    return read(reply, location);
  }

  /** Empty if the catalog says no. That is cheap: {@link #forPath} also works out why. */
  public Optional<Vended> tryPath(StorageUrl url, Access access) {
    Reply reply = vendPath(url, operation(access));
    return reply.status() / 100 == 4 ? Optional.empty() : Optional.of(readForPath(reply, url));
  }

  public Vended forPath(StorageUrl url, Access access) {
    return access == Access.WRITE
        ? readForPath(vendPath(url, operation(access)), url, "READ FILES", "WRITE FILES")
        : readForPath(vendPath(url, operation(access)), url, "READ FILES");
  }

  public Vended forNewTable(StorageUrl url) {
    return readForPath(vendPath(url, "PATH_CREATE_TABLE"), url, "CREATE EXTERNAL TABLE");
  }

  private static String operation(Access access) {
    return access == Access.WRITE ? "PATH_READ_WRITE" : "PATH_READ";
  }

  private Reply vendPath(StorageUrl url, String operation) {
    return vend("path", Map.of("url", url.toCatalog(), "operation", operation));
  }

  private Vended readForPath(Reply reply, StorageUrl url, String... privileges) {
    if (reply.status() / 100 == 4 && !reply.code().isEmpty()) {
      throw client.denials().explain(url, List.of(privileges), reply);
    }
    client.errors().check(reply, Securable.METASTORE, List.of());
    return read(reply, url);
  }

  private Reply vend(String kind, Map<String, Object> body) {
    return send.apply(
        Call.repeatable(
            "POST", client.dialect().vendingApi() + "/temporary-" + kind + "-credentials", body));
  }

  private static Vended read(Reply reply, StorageUrl url) {
    JsonNode expiry = reply.body().path("expiration_time");
    Duration lifetime =
        expiry.isNumber()
            ? Duration.between(reply.serverTime(), Instant.ofEpochMilli(expiry.asLong()))
            : UNSTATED_LIFETIME;
    StorageCredential credential =
        credentialIn(reply.body(), url)
            .orElseThrow(
                () ->
                    new LakegateException(
                        ErrorClass.CATALOG_ERROR,
                        "The catalog allowed access to "
                            + url
                            + " but sent no key for it. Check the storage credential of its external"
                            + " location: an S3-compatible one needs a role ARN."));
    return new Vended(credential, lifetime);
  }

  private static Optional<StorageCredential> credentialIn(JsonNode body, StorageUrl url) {
    if (url.isLocal()) {
      return Optional.of(new StorageCredential.None());
    }
    JsonNode keys =
        body.path(
            body.hasNonNull("r2_temp_credentials")
                ? "r2_temp_credentials"
                : "aws_temp_credentials");
    JsonNode s3 = body.at("/external_location_settings/s3_compatible");
    if (keys.hasNonNull("access_key_id") && keys.hasNonNull("secret_access_key")) {
      return Optional.of(
          new StorageCredential.S3Keys(
              keys.path("access_key_id").asText(),
              keys.path("secret_access_key").asText(),
              Json.text(keys.path("session_token")).orElse(null),
              new StorageCredential.S3Endpoint(
                  Json.text(s3.path("endpoint")).orElse(null),
                  Json.text(s3.path("region")).orElse(null),
                  s3.path("path_style_access").asBoolean(),
                  Json.text(keys.path("access_point")).orElse(null))));
    }
    return Json.text(body.at("/azure_user_delegation_sas/sas_token"))
        .<StorageCredential>map(sas -> new StorageCredential.AzureSas(sas.replaceFirst("^\\?", "")))
        .or(
            () ->
                Json.text(body.at("/azure_aad/aad_token"))
                    .or(() -> Json.text(body.at("/gcp_oauth_token/oauth_token")))
                    .map(StorageCredential.Bearer::new));
  }
}
