package dev.lakegate.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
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
import org.jspecify.annotations.Nullable;

/** HTTP to one catalog server: signs requests in, and retries what is safe to repeat. */
final class Transport {
  static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(60);

  /** A server that has never answered is more likely a wrong address than an outage. */
  private static final Duration FIRST_CONTACT_PATIENCE = Duration.ofSeconds(1);

  /** Failsafe falls back to its backoff when a computed delay is negative. */
  private static final Duration USE_BACKOFF = Duration.ofNanos(-1);

  private static final Set<Integer> OUTAGE_STATUSES = Set.of(502, 503, 504);
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();

  private final URI server;
  private final SignIn signIn;
  private final Duration retryFor;
  private volatile boolean hasAnswered;

  Transport(ConnectionSettings settings) {
    this.server = settings.server();
    this.signIn = SignIn.from(settings, HTTP);
    this.retryFor = settings.retryFor();
  }

  URI server() {
    return server;
  }

  Reply send(Call call) {
    return send(call, () -> {});
  }

  /** Runs {@code onLostReply} after each attempt that the server may have carried out unseen. */
  Reply send(Call call, Runnable onLostReply) {
    long start = System.nanoTime();
    RetryPolicy<Reply> policy =
        RetryPolicy.<Reply>builder()
            .handleIf(
                failure ->
                    failure instanceof Outage outage
                        && outage.safeToRetry
                        && Duration.ofNanos(System.nanoTime() - start)
                                .plus(requireNonNullElse(outage.retryAfter, Duration.ZERO))
                                .compareTo(patience(outage))
                            < 0)
            .withMaxRetries(-1)
            .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(3))
            .withDelayFnOn(
                context ->
                    context.getLastException() instanceof Outage outage && outage.retryAfter != null
                        ? outage.retryAfter
                        : USE_BACKOFF,
                Outage.class)
            .onFailedAttempt(
                attempt -> {
                  if (attempt.getLastException() instanceof Outage outage
                      && outage.mayHaveArrived) {
                    onLostReply.run();
                  }
                })
            .build();
    return Failsafe.with(policy).get(() -> sendOnce(call));
  }

  private Duration patience(Outage outage) {
    return hasAnswered || outage.getCause() == null ? retryFor : FIRST_CONTACT_PATIENCE;
  }

  /** Sends with no waiting out of an outage, for callers that have something to fall back on. */
  Reply sendOnce(Call call) {
    Reply reply = signedExchange(call);
    if (rejectsToken(reply) && signIn.discard()) {
      reply = signedExchange(call);
    }
    if (rejectsToken(reply)) {
      throw new LakegateException(
          ErrorClass.UNAUTHENTICATED,
          "The catalog at " + server + " refused the sign-in. " + signIn.advice());
    }
    return reply;
  }

  /** Both servers answer 403, not 401, to some bad tokens. */
  private static boolean rejectsToken(Reply reply) {
    return reply.status() == 401
        || (reply.status() == 403
            && reply
                .message()
                .matches("(?is).*(invalid (access )?token|token is expired|user not allowed).*"));
  }

  private Reply signedExchange(Call call) {
    Object body = call.body();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server + call.path()))
            .timeout(REQUEST_TIMEOUT)
            .header("User-Agent", UserAgent.header())
            .header("Accept", "application/json, application/scim+json")
            .header("Content-Type", "application/json")
            .method(
                call.method(),
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(Json.write(body)));
    signIn.token().ifPresent(token -> request.header("Authorization", bearer(token)));
    HttpResponse<String> response = exchange(HTTP, request.build(), call.repeatable());
    hasAnswered = true;
    Instant serverTime =
        response.headers().firstValue("Date").flatMap(Transport::httpDate).orElseGet(Instant::now);
    return new Reply(response.statusCode(), Json.read(response.body()), serverTime);
  }

  private String bearer(String token) {
    // The HTTP client would quote a bad header value in its error.
    if (!token.matches("[\\x21-\\x7e]+")) {
      throw new LakegateException(
          ErrorClass.UNAUTHENTICATED,
          "The token holds a space, a line break or another character that no token has. "
              + signIn.advice());
    }
    return "Bearer " + token;
  }

  /** One round trip. Anything that says "not now" is thrown as an {@link Outage}. */
  static HttpResponse<String> exchange(HttpClient http, HttpRequest request, boolean repeatable) {
    String origin = request.uri().getScheme() + "://" + request.uri().getRawAuthority();
    try {
      HttpResponse<String> response = send(http, request);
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
            response.headers().firstValue("Retry-After").flatMap(Transport::delay).orElse(null));
      }
      return response;
    } catch (IOException e) {
      boolean neverSent = e instanceof ConnectException || e instanceof HttpConnectTimeoutException;
      throw new Outage(
          "Cannot reach the catalog at %s (%s). Check spark.lakegate.uri, and that the server is running."
              .formatted(origin, reason(e)),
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
  private static HttpResponse<String> send(HttpClient http, HttpRequest request)
      throws IOException, InterruptedException {
    CompletableFuture<HttpResponse<String>> reply =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString());
    try {
      return reply.get(REQUEST_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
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

  private static Optional<Instant> httpDate(String text) {
    try {
      return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static final class Outage extends LakegateException {
    private static final long serialVersionUID = 1;

    final boolean mayHaveArrived;
    final boolean safeToRetry;
    final @Nullable Duration retryAfter;

    Outage(
        String detail,
        @Nullable Throwable cause,
        boolean repeatable,
        boolean mayHaveArrived,
        @Nullable Duration retryAfter) {
      super(
          ErrorClass.CATALOG_UNAVAILABLE,
          repeatable || !mayHaveArrived
              ? detail
              : detail + " The change may have been made: check before repeating it.",
          cause);
      this.mayHaveArrived = mayHaveArrived;
      this.safeToRetry = repeatable || !mayHaveArrived;
      this.retryAfter = retryAfter;
    }
  }
}
