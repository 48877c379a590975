package dev.lakegate.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransportTest {
  private final AtomicInteger requests = new AtomicInteger();
  private HttpServer server;
  private Transport transport;

  @BeforeEach
  void startAServerThatTimesOutOnce() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          boolean first = requests.incrementAndGet() == 1;
          String message = first ? "com.linecorp.armeria.server.RequestTimeoutException" : "";
          answer(exchange, first ? 500 : 200, Map.of("message", message));
        });
    server.start();
    transport = new Transport(settings(Map.of()));
  }

  private ConnectionSettings settings(Map<String, String> signIn) {
    Map<String, String> all = new HashMap<>(signIn);
    all.put("spark.lakegate.uri", "http://127.0.0.1:" + server.getAddress().getPort());
    return ConnectionSettings.read(all::get, ConnectionSettings.PREFIX).orElseThrow();
  }

  private static void answer(HttpExchange exchange, int status, Map<String, ?> json)
      throws IOException {
    byte[] body = Json.write(json).getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aCallThatTheServerTimedOutIsRepeated() {
    assertThat(transport.send(Call.get("/catalogs")).status()).isEqualTo(200);
    assertThat(requests).hasValue(2);
  }

  @Test
  void aTokenThatIsStillValidOutlastsAFailedRenewal() throws InterruptedException {
    AtomicInteger asked = new AtomicInteger();
    server.createContext(
        "/oidc",
        exchange -> {
          boolean first = asked.incrementAndGet() == 1;
          answer(
              exchange,
              first ? 200 : 500,
              first ? Map.of("access_token", "t", "expires_in", 8) : Map.of());
        });
    SignIn signIn =
        SignIn.from(
            settings(
                Map.of(
                    "spark.lakegate.oauth.clientId",
                    "c",
                    "spark.lakegate.oauth.clientSecret",
                    "s")));
    while (asked.get() < 2) {
      assertThat(signIn.token()).contains("t");
      Thread.sleep(20);
    }
  }

  @Test
  void aChangeThatTheServerTimedOutIsNotRepeated() {
    assertThatThrownBy(() -> transport.send(Call.change("POST", "/catalogs", Map.of())))
        .hasMessageContaining("may have been made");
    assertThat(requests).hasValue(1);
  }
}
