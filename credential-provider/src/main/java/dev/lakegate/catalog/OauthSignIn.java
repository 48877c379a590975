package dev.lakegate.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** OAuth client credentials. The token is renewed at half its life, once for all threads. */
final class OauthSignIn implements SignIn {
  private static final int DEFAULT_LIFETIME_SECONDS = 3600;
  private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

  private final URI endpoint;
  private final String clientId;
  private final String clientSecret;
  private @Nullable String token;
  private long renewAtNanos;
  private long usableUntilNanos;

  OauthSignIn(ConnectionSettings settings) {
    this.endpoint =
        ConnectionSettings.httpUri(
            ConnectionSettings.OAUTH_URI,
            settings
                .get(ConnectionSettings.OAUTH_URI)
                .orElse(settings.server() + "/oidc/v1/token"));
    this.clientId = settings.get(ConnectionSettings.CLIENT_ID).orElseThrow();
    this.clientSecret =
        settings
            .get(ConnectionSettings.CLIENT_SECRET)
            .orElseThrow(
                () ->
                    ConnectionSettings.invalid(
                        ConnectionSettings.CLIENT_SECRET, "set along with oauth.clientId"));
  }

  @Override
  public synchronized Optional<String> token() {
    if (token == null || System.nanoTime() - renewAtNanos >= 0) {
      try {
        renew();
      } catch (LakegateException e) {
        if (token == null || System.nanoTime() - usableUntilNanos >= 0) {
          throw e;
        }
        // The old token is still good, so an outage of the token service stops nothing yet.
        renewAtNanos = System.nanoTime() + RETRY_AFTER.toNanos();
      }
    }
    return Optional.ofNullable(token);
  }

  private void renew() {
    JsonNode reply = requestToken();
    long lifetime =
        Duration.ofSeconds(reply.path("expires_in").asLong(DEFAULT_LIFETIME_SECONDS)).toNanos();
    token = reply.path("access_token").asText();
    renewAtNanos = System.nanoTime() + lifetime / 2;
    usableUntilNanos = System.nanoTime() + lifetime / 10 * 9;
  }

  private JsonNode requestToken() {
    String basic = clientId + ":" + Secrets.reveal(clientSecret);
    HttpRequest request =
        HttpRequest.newBuilder(endpoint)
            .timeout(RoundTrip.TIMEOUT)
            .header(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString(basic.getBytes(UTF_8)))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(
                HttpRequest.BodyPublishers.ofString("grant_type=client_credentials&scope=all-apis"))
            .build();
    HttpResponse<String> response = RoundTrip.exchange(request, true, "uri and oauth.uri");
    JsonNode reply = Json.read(response.body());
    if (!reply.hasNonNull("access_token")) {
      throw new LakegateException(
          response.statusCode() >= 500 ? ErrorClass.CATALOG_ERROR : ErrorClass.UNAUTHENTICATED,
          "%s gave client %s no token (HTTP %d %s). %s"
              .formatted(
                  endpoint,
                  clientId,
                  response.statusCode(),
                  reply.path("error").asText(),
                  advice()));
    }
    return reply;
  }

  @Override
  public synchronized boolean discard() {
    token = null;
    return true;
  }

  @Override
  public String advice() {
    return "Check spark.lakegate.oauth.clientId, clientSecret and uri.";
  }
}
