package dev.lakegate.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;

/** HTTP to one catalog server: signs requests in, and retries what is safe to repeat. */
final class Transport {
  /** A server that has never answered is more likely a wrong address than an outage. */
  private static final Duration FIRST_CONTACT_PATIENCE = Duration.ofSeconds(1);

  /** Failsafe falls back to its backoff when a computed delay is negative. */
  private static final Duration USE_BACKOFF = Duration.ofNanos(-1);

  private final URI server;
  private final SignIn signIn;
  private final Duration retryFor;
  private volatile boolean hasAnswered;

  Transport(ConnectionSettings settings) {
    this.server = settings.server();
    this.signIn = SignIn.from(settings);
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
            .timeout(RoundTrip.TIMEOUT)
            .header("User-Agent", UserAgent.header())
            .header("Accept", "application/json, application/scim+json")
            .header("Content-Type", "application/json")
            .method(
                call.method(),
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(Json.write(body)));
    signIn.token().ifPresent(token -> request.header("Authorization", bearer(token)));
    HttpResponse<String> response =
        RoundTrip.exchange(request.build(), call.repeatable(), ConnectionSettings.URI_KEY);
    hasAnswered = true;
    Instant serverTime =
        response.headers().firstValue("Date").flatMap(RoundTrip::httpDate).orElseGet(Instant::now);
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
}
