package dev.lakegate.it.databricks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;

/** One bucket behind as much of Google Cloud Storage's JSON API as a Delta table takes. */
final class FakeGoogleStorage implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String OBJECTS = "/storage/v1/b/bucket/o";
  private static final String MOVE = "/moveTo/o/";
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d*)");

  private final Set<String> tokens = ConcurrentHashMap.newKeySet();
  private final AtomicInteger refusals = new AtomicInteger();
  private final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();
  private final HttpServer server;

  FakeGoogleStorage() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  String uri() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  String issueToken() {
    String token = UUID.randomUUID().toString();
    tokens.add("Bearer " + token);
    return token;
  }

  void expireTokens() {
    tokens.clear();
  }

  /** How many requests came without a live token. */
  int refusals() {
    return refusals.get();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = body(exchange);
      String path = exchange.getRequestURI().getPath();
      String name = path.replaceFirst(".*?" + OBJECTS + "/?", "");

      if (!tokens.contains(header(exchange, "Authorization"))) {
        refusals.incrementAndGet();
        fail(exchange, 401);
      } else if (path.startsWith("/upload/")) {
        upload(exchange, name, body);
      } else if (name.contains(MOVE)) {
        String[] ends = name.split(MOVE, 2);
        objects.put(ends[1], requireNonNull(objects.remove(ends[0])));
        send(exchange, describe(ends[1]));
      } else if (!exchange.getRequestMethod().equals("GET")) {
        fail(exchange, 405);
      } else if (name.isEmpty()) {
        list(exchange);
      } else if (!objects.containsKey(name)) {
        fail(exchange, 404);
      } else if (parameter(exchange, "alt").equals("media")) {
        download(exchange, requireNonNull(objects.get(name)));
      } else {
        send(exchange, describe(name));
      }
    }
  }

  /** A resumable upload is opened with a POST, and its one chunk follows in a PUT. */
  private void upload(HttpExchange exchange, String name, byte[] body) throws IOException {
    if (exchange.getRequestMethod().equals("PUT")) {
      objects.put(name, body);
      send(exchange, describe(name));
    } else if (parameter(exchange, "uploadType").equals("resumable")) {
      String target = URLEncoder.encode(JSON.readTree(body).path("name").asText(), UTF_8);
      exchange.getResponseHeaders().set("Location", uri() + "upload" + OBJECTS + "/" + target);
      send(exchange, Map.of());
    } else {
      Matcher folder = Pattern.compile("\"name\":\"([^\"]+/)\"").matcher(new String(body, UTF_8));
      assertThat(folder.find()).as("only folder markers are sent in one request").isTrue();
      objects.put(folder.group(1), new byte[0]);
      send(exchange, describe(folder.group(1)));
    }
  }

  private void list(HttpExchange exchange) throws IOException {
    String prefix = parameter(exchange, "prefix");
    boolean flat = parameter(exchange, "delimiter").isEmpty();
    List<Object> items = new ArrayList<>();
    Set<String> folders = new TreeSet<>();
    for (String name : objects.subMap(prefix, prefix + Character.MAX_VALUE).keySet()) {
      int slash = flat ? -1 : name.indexOf('/', prefix.length());
      if (slash < 0) {
        items.add(describe(name));
      } else {
        folders.add(name.substring(0, slash + 1));
      }
    }
    send(exchange, Map.of("items", items, "prefixes", folders));
  }

  private static void download(HttpExchange exchange, byte[] content) throws IOException {
    Matcher range = RANGE.matcher(header(exchange, "Range"));
    int from = range.matches() ? Integer.parseInt(range.group(1)) : 0;
    int last = content.length - 1;
    if (range.matches() && !range.group(2).isEmpty()) {
      last = Math.min(last, Integer.parseInt(range.group(2)));
    }
    exchange.getResponseHeaders().set("x-goog-generation", "1");
    exchange
        .getResponseHeaders()
        .set("Content-Range", "bytes " + from + "-" + last + "/" + content.length);
    send(exchange, 206, Arrays.copyOfRange(content, from, last + 1));
  }

  private Map<String, String> describe(String name) {
    String time = "2026-01-01T00:00:00Z";
    byte[] content = requireNonNull(objects.get(name));
    CRC32C checksum = new CRC32C();
    checksum.update(content);
    String crc =
        Base64.getEncoder()
            .encodeToString(ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array());
    return Map.of(
        "bucket",
        "bucket",
        "name",
        name,
        "size",
        Integer.toString(content.length),
        "crc32c",
        crc,
        "generation",
        "1",
        "metageneration",
        "1",
        "timeCreated",
        time,
        "updated",
        time);
  }

  private static byte[] body(HttpExchange exchange) throws IOException {
    InputStream in = exchange.getRequestBody();
    return (header(exchange, "Content-Encoding").equals("gzip") ? new GZIPInputStream(in) : in)
        .readAllBytes();
  }

  private static String header(HttpExchange exchange, String name) {
    return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }

  private static String parameter(HttpExchange exchange, String name) {
    Matcher value =
        Pattern.compile("[?&]" + name + "=([^&]*)").matcher(exchange.getRequestURI().toString());
    return value.find() ? URLDecoder.decode(value.group(1), UTF_8) : "";
  }

  private static void fail(HttpExchange exchange, int status) throws IOException {
    send(exchange, status, JSON.writeValueAsBytes(Map.of("error", Map.of("code", status))));
  }

  private static void send(HttpExchange exchange, Object json) throws IOException {
    send(exchange, 200, JSON.writeValueAsBytes(json));
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
