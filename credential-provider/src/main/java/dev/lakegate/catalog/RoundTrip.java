package dev.lakegate.catalog;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One HTTP request to the catalog or its token service, with no sign-in and no retry. */
final class RoundTrip {
  static final Duration TIMEOUT = Duration.ofSeconds(60);

  private static final Set<Integer> OUTAGE_STATUSES = Set.of(502, 503, 504);
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();

  private RoundTrip() {}

  /**
   * Anything that says "not now" is thrown as an {@link Outage}.
   *
   * @param uriKey the setting that gave the address
   */
  static HttpResponse<String> exchange(HttpRequest request, boolean repeatable, String uriKey) {
    String origin = request.uri().getScheme() + "://" + request.uri().getRawAuthority();
    try {
      HttpResponse<String> response = send(request);
      int status = response.statusCode();
      boolean throttled = status == 429 && !response.body().contains(DeltaTables.TOO_MANY_COMMITS);
      // The open-source server reports its own time limit as an internal error.
      boolean timedOut = status == 500 && response.body().contains("RequestTimeoutException");
      if (throttled || timedOut || OUTAGE_STATUSES.contains(status)) {
        throw new Outage(
            origin + " is overloaded or down (HTTP " + status + "). Try again later.",
            null,
            repeatable,
            status != 429,
            response.headers().firstValue("Retry-After").flatMap(RoundTrip::delay).orElse(null));
      }
      return response;
    } catch (IOException e) {
      boolean neverSent = e instanceof ConnectException || e instanceof HttpConnectTimeoutException;
      throw new Outage(
          "Cannot reach the catalog at %s (%s). Check spark.lakegate.%s, and that the server is running."
              .formatted(origin, reason(e), uriKey),
          e,
          repeatable,
          !neverSent,
          null);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Outage("Interrupted while waiting for " + origin + ".", e, false, true, null);
    }
  }

  /** A request's own timeout ends with the headers, and this one with the body. */
  private static HttpResponse<String> send(HttpRequest request)
      throws IOException, InterruptedException {
    CompletableFuture<HttpResponse<String>> reply =
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString());
    try {
      return reply.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      throw new HttpTimeoutException("no answer in time");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } finally {
      reply.cancel(true);
    }
  }

  private static String reason(IOException failure) {
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (link instanceof UnresolvedAddressException) {
        return "unknown host";
      }
    }
    return requireNonNullElse(failure.getMessage(), "connection refused");
  }

  private static Optional<Duration> delay(String retryAfter) {
    return retryAfter.matches("\\d{1,9}")
        ? Optional.of(Duration.ofSeconds(Long.parseLong(retryAfter)))
        : httpDate(retryAfter)
            .map(time -> Duration.between(Instant.now(), time))
            .filter(wait -> !wait.isNegative());
  }

  static Optional<Instant> httpDate(String text) {
    try {
      return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
