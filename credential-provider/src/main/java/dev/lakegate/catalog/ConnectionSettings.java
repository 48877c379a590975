package dev.lakegate.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which server to ask, and as whom. Equal settings share one connection. */
public final class ConnectionSettings {
  public static final String PREFIX = "spark.lakegate.";
  public static final String URI_KEY = "uri";
  static final String TOKEN = "token";
  static final String TOKEN_FILE = "tokenFile";
  static final String CLIENT_ID = "oauth.clientId";
  static final String CLIENT_SECRET = "oauth.clientSecret";
  static final String OAUTH_URI = "oauth.uri";
  private static final String DIALECT = "dialect";
  private static final String RETRY_SECONDS = "retrySeconds";
  private static final int DEFAULT_RETRY_SECONDS = 45;

  /** The Unity Catalog connector spells its sign-in keys with this prefix. */
  private static final String CONNECTOR_PREFIX = "auth.";

  private static final List<String> KEYS =
      List.of(
          URI_KEY, TOKEN, TOKEN_FILE, CLIENT_ID, CLIENT_SECRET, OAUTH_URI, DIALECT, RETRY_SECONDS);
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?:spark\\.lakegate|(spark\\.sql\\.catalog\\.[^.]+))\\.(?:auth\\.)?(?:token|oauth\\.clientSecret)");

  private final Map<String, String> values;

  private ConnectionSettings(Map<String, String> values) {
    this.values = values;
  }

  /** Reads the keys under a prefix; empty if they name no server. */
  public static Optional<ConnectionSettings> read(
      Function<String, @Nullable String> settings, String prefix) {
    Map<String, String> values = new TreeMap<>();
    for (String key : KEYS) {
      Stream.of(prefix + CONNECTOR_PREFIX + key, prefix + key)
          .map(settings)
          .filter(value -> value != null && !value.isBlank())
          .findFirst()
          .ifPresent(value -> values.put(key, value.strip()));
    }
    return values.containsKey(URI_KEY)
        ? Optional.of(new ConnectionSettings(values))
        : Optional.empty();
  }

  /**
   * Which of an application's keys hold a sign-in secret, for the session or for a catalog of ours.
   */
  public static List<String> secretKeys(
      Collection<String> keys, Predicate<String> isOwnCatalogKey) {
    // This runs for every statement, so the pattern sees only likely keys.
    return keys.stream()
        .filter(key -> key.endsWith("token") || key.endsWith("Secret"))
        .filter(
            key -> {
              Matcher secret = SECRET_KEY.matcher(key);
              return secret.matches()
                  && (secret.group(1) == null || isOwnCatalogKey.test(secret.group(1)));
            })
        .toList();
  }

  /**
   * The settings that the environment adds to those given. A sign-in from the environment goes only
   * to the server that it was meant for.
   */
  public static Map<String, String> fromEnvironment(
      Map<String, String> environment, Function<String, @Nullable String> given) {
    Map<String, String> added = new HashMap<>();
    BiConsumer<String, String> take =
        (key, variable) -> {
          String value = environment.get(variable);
          if (value != null && !value.isBlank() && given.apply(PREFIX + key) == null) {
            added.putIfAbsent(PREFIX + key, value.strip());
          }
        };
    take.accept(URI_KEY, "LAKEGATE_URI");
    take.accept(URI_KEY, "DATABRICKS_HOST");
    String uri = added.getOrDefault(PREFIX + URI_KEY, given.apply(PREFIX + URI_KEY));
    String workspace = environment.get("DATABRICKS_HOST");
    boolean signedIn =
        Stream.of(TOKEN, TOKEN_FILE, CLIENT_ID).anyMatch(key -> given.apply(PREFIX + key) != null);
    if (uri == null) {
      return added;
    }
    boolean isWorkspace =
        (workspace == null || workspace.isBlank())
            ? Dialect.forHost(server(uri).getHost()) == Dialect.DATABRICKS
            : server(workspace).equals(server(uri));
    if (!signedIn) {
      take.accept(TOKEN, "LAKEGATE_TOKEN");
      if (isWorkspace) {
        take.accept(TOKEN, "DATABRICKS_TOKEN");
        take.accept(CLIENT_ID, "DATABRICKS_CLIENT_ID");
        take.accept(CLIENT_SECRET, "DATABRICKS_CLIENT_SECRET");
      }
    }
    return added;
  }

  /**
   * The application's sign-in keys that would outrank a session's own choice, or outlive its
   * removal of them, or go to another server than they are meant for. The session must blank these.
   */
  public static List<String> overriddenKeys(
      Function<String, @Nullable String> application, Function<String, @Nullable String> session) {
    List<String> ways = Stream.of(TOKEN, TOKEN_FILE, CLIENT_ID).map(key -> PREFIX + key).toList();
    Predicate<String> inherited = key -> Objects.equals(application.apply(key), session.apply(key));
    boolean hasOwn =
        ways.stream()
            .anyMatch(
                inherited
                    .negate()
                    .and(key -> !requireNonNullElse(session.apply(key), "").isBlank()));
    boolean elsewhere =
        application.apply(PREFIX + URI_KEY) != null && !inherited.test(PREFIX + URI_KEY);
    return ways.stream()
        .filter(key -> application.apply(key) != null)
        .filter(
            key ->
                session.apply(key) == null
                    || (elsewhere && inherited.test(key))
                    || (hasOwn && inherited.test(key) && !key.equals(PREFIX + CLIENT_ID)))
        .toList();
  }

  Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key));
  }

  /** The server's address with no trailing slash, and without the API path that some users add. */
  URI server() {
    return server(requireNonNull(values.get(URI_KEY)));
  }

  private static URI server(String text) {
    String base = text.strip().replaceFirst("(/api/2\\.[01]/unity-catalog)?/*(\\?.*)?$", "");
    return httpUri(URI_KEY, base.contains("://") ? base : "https://" + base);
  }

  static URI httpUri(String key, String text) {
    try {
      URI uri = new URI(text);
      if (uri.getHost() != null
          && uri.getUserInfo() == null
          && uri.getPort() <= 0xffff
          && Set.of("http", "https").contains(requireNonNullElse(uri.getScheme(), ""))) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Reported below, without the text, which may hold a password.
    }
    throw invalid(key, "an address such as https://catalog.example.com, with no password in it");
  }

  Dialect dialect() {
    return switch (get(DIALECT).orElse("").toLowerCase(Locale.ROOT)) {
      case "" -> Dialect.forHost(server().getHost());
      case "databricks" -> Dialect.DATABRICKS;
      case "open-source" -> Dialect.OPEN_SOURCE;
      default -> throw invalid(DIALECT, "'databricks' or 'open-source'");
    };
  }

  Duration retryFor() {
    String seconds = get(RETRY_SECONDS).orElse(Integer.toString(DEFAULT_RETRY_SECONDS));
    if (!seconds.matches("\\d{1,6}")) {
      throw invalid(RETRY_SECONDS, "a whole number of seconds");
    }
    return Duration.ofSeconds(Integer.parseInt(seconds));
  }

  static LakegateException invalid(String key, String expected) {
    return new LakegateException(
        ErrorClass.INVALID_CONFIGURATION, PREFIX + key + " must be " + expected + ".");
  }

  /** Names the connection in table options and between JVMs. It reveals no setting. */
  public String id() {
    return UUID.nameUUIDFromBytes(Json.write(values).getBytes(UTF_8)).toString();
  }
}
