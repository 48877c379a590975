package dev.lakegate.sandbox;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * A real Unity Catalog server, with authorization on, and real stores, all on loopback. It starts
 * with the catalog {@code main}, its schema {@code default}, the storage credential {@code sandbox}
 * and three users.
 */
public final class Sandbox implements AutoCloseable {
  public static final String ADMIN = "admin";
  public static final String ANALYST = "analyst@example.com";
  public static final String ENGINEER = "engineer@example.com";
  public static final Duration DEFAULT_CREDENTIAL_LIFETIME = Duration.ofHours(1);

  static final String MANAGED_LAKE = "managed";
  static final List<String> LAKES = List.of("oldlake", "newlake", MANAGED_LAKE);

  private final SandboxHome home;
  private boolean temporary;
  private final List<Storage> storage;
  private final Tokens tokens;
  private final Map<String, String> standingTokens = new ConcurrentHashMap<>();
  private final Servers servers;
  private @Nullable FutureTask<Void> ready;
  private boolean closed;

  private Sandbox(SandboxHome home, Builder options) throws IOException {
    this.home = home;
    temporary = options.home == null;
    storage = home.stores(options.storage);
    tokens = new Tokens(home);
    servers = new Servers(home, storage, tokens, options.serverProperties);
    servers.proxies().forEach(proxy -> proxy.traffic().setLatency(options.latency));
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Blocks until every server answers, or throws what kept one from starting. */
  public void awaitReady() {
    try {
      readiness().get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SandboxException known
          ? known
          : new SandboxException("The sandbox could not start: " + e.getCause(), e);
    } catch (InterruptedException e) {
      throw SandboxException.interrupted(e);
    }
  }

  /** Throws, naming its log, if a server has ended of its own accord. */
  public void checkRunning() {
    servers.checkRunning();
  }

  public Path home() {
    return home.root();
  }

  /** The running stores. The first holds the managed storage of {@code main}. */
  public List<Storage> storage() {
    return storage;
  }

  public URI catalogUri() {
    return endpoint(Service.CATALOG);
  }

  /** Where clients reach a service. Azure's paths are {@code /account/container/blob}. */
  public URI endpoint(Service service) {
    return servers.proxy(service).uri();
  }

  public Traffic traffic(Service service) {
    return servers.proxy(service).traffic();
  }

  /** A token that is good for a year, and the same on every call. */
  public String token(String user) {
    return standingTokens.computeIfAbsent(user, key -> token(user, Duration.ofDays(365)));
  }

  /** A new token. With a negative lifetime it has already expired. */
  public String token(String user, Duration lifetime) {
    return tokens.sign(user, lifetime);
  }

  /** Adds a user with no privileges, unless the user exists. */
  public void addUser(String email) {
    if (!email.matches("[^@\\s]+@[^@\\s]+")) {
      throw new SandboxException(
          "'%s' is not an email address. Name a user as in %s.".formatted(email, ANALYST));
    }
    awaitReady();
    admin().addUser(email);
  }

  /** The URL of {@code oldlake} or {@code newlake}, with no slash at its end. */
  public String lakeUrl(Storage kind, String lake) {
    if (!LAKES.contains(lake)) {
      throw new SandboxException("There is no lake '%s'. Use oldlake or newlake.".formatted(lake));
    }
    return servers.lakeUrl(kind, lake);
  }

  /** The settings that make Spark use this sandbox as a user. They hold no storage key. */
  public Map<String, String> sparkConf(String user) {
    Map<String, String> conf = new LinkedHashMap<>();
    conf.put("spark.plugins", "dev.lakegate.LakegatePlugin");
    conf.put("spark.lakegate.uri", catalogUri().toString());
    conf.put("spark.lakegate.token", token(user));
    conf.put("spark.sql.defaultCatalog", "main");
    for (CloudStore store : servers.cloudStores()) {
      store.hadoopConf().forEach((key, value) -> conf.put("spark.hadoop." + key, value));
    }
    return conf;
  }

  /** Hadoop settings that reach a store with its root key, through the same proxy. */
  public Map<String, String> staticKeyConf(Storage kind) {
    return kind == Storage.LOCAL ? Map.of() : servers.cloudStore(kind).staticKeyConf();
  }

  /** The root key of the s3 or azure store. Azure's accounts all have the same secret. */
  public RootKey rootKey(Storage kind) {
    return servers.cloudStore(kind).rootKey();
  }

  /** How long credentials vended from now on last. The stores refuse them after that. */
  public void setCredentialLifetime(Duration lifetime) {
    if (lifetime.isNegative() || lifetime.isZero() || lifetime.compareTo(Duration.ofDays(1)) > 0) {
      throw new SandboxException("A credential lasts more than no time, and at most a day.");
    }
    try {
      servers.catalog().setCredentialLifetime(lifetime);
    } catch (IOException e) {
      throw unusable(home(), e);
    }
  }

  /** Ends the server. Its port refuses connections until {@link #startCatalog}. */
  public void stopCatalog() {
    awaitReady();
    servers.proxy(Service.CATALOG).close();
    try {
      servers.catalog().stop();
    } catch (IOException e) {
      throw unusable(home(), e);
    }
  }

  /** Starts the server again, on the same port and with the same content. */
  public void startCatalog() {
    try {
      servers.catalog().awaitReady(servers.catalog().launch());
      servers.proxy(Service.CATALOG).open(readiness());
    } catch (IOException e) {
      throw unusable(home(), e);
    }
  }

  /** Ends every server. A home that the caller named is kept. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;

    try {
      try (home) {
        servers.stop();
      }
      if (temporary) {
        Disk.deleteTree(home());
      }
    } catch (IOException e) {
      throw unusable(home(), e);
    }
  }

  /** Closes after a failed start, and keeps the logs that the error points to. */
  private void abandon() {
    temporary = false;
    close();
  }

  private void launch() throws IOException {
    ChildProcess server = servers.launch();
    FutureTask<Void> startup = new FutureTask<>(() -> finishStartup(server));
    ready = startup;
    for (ReverseProxy proxy : servers.proxies()) {
      proxy.open(startup);
    }
    Thread thread = new Thread(startup, "sandbox-startup");
    thread.setDaemon(true);
    thread.start();
  }

  private @Nullable Void finishStartup(ChildProcess server) throws IOException {
    servers.awaitReady(server);
    if (!home.isSeeded()) {
      admin().seed(servers.managedUrl());
    }
    home.recordSeeded(storage);
    return null;
  }

  private synchronized FutureTask<Void> readiness() {
    if (closed || ready == null) {
      throw new SandboxException("The sandbox is closed. Start a new one.");
    }
    return ready;
  }

  private CatalogAdmin admin() {
    return new CatalogAdmin(Loopback.uri(servers.catalog().port()), token(ADMIN));
  }

  private static SandboxException unusable(@Nullable Path home, IOException cause) {
    return new SandboxException(
        "The sandbox cannot run in %s (%s). Choose a --home that you can write to."
            .formatted(home == null ? "the temporary folder" : home, cause),
        cause);
  }

  /** Every option has a default: a temporary home, the local store, no latency. */
  public static final class Builder {
    private @Nullable Path home;
    private final List<Storage> storage = new ArrayList<>();
    private final Map<String, String> serverProperties = new HashMap<>();
    private Duration latency = Duration.ZERO;

    private Builder() {}

    /** Where state is kept between runs. */
    public Builder home(Path home) {
      this.home = home;
      return this;
    }

    /** The stores to run, besides those that the home has run before. */
    public Builder storage(Storage... storage) {
      this.storage.addAll(List.of(storage));
      return this;
    }

    /** Delays each request to the catalog and the stores. */
    public Builder latency(Duration latency) {
      this.latency = Traffic.checkLatency(latency);
      return this;
    }

    /** Sets a key of Unity Catalog's server.properties. */
    public Builder serverProperty(String key, String value) {
      serverProperties.put(key, value);
      return this;
    }

    /** Returns a sandbox that is ready. */
    public Sandbox start() {
      Sandbox sandbox = launch();
      try {
        sandbox.awaitReady();
        return sandbox;
      } catch (RuntimeException e) {
        sandbox.abandon();
        throw e;
      }
    }

    /**
     * Returns while the servers are still starting. Ports, tokens and settings are already known,
     * and a request that comes early waits.
     */
    public Sandbox launch() {
      try {
        SandboxHome opened =
            SandboxHome.open(home == null ? Files.createTempDirectory("lakegate-") : home);
        Sandbox sandbox = null;
        try {
          sandbox = new Sandbox(opened, this);
          sandbox.launch();
          return sandbox;
        } catch (IOException | RuntimeException e) {
          if (sandbox == null) {
            opened.close();
          } else {
            sandbox.abandon();
          }
          throw e;
        }
      } catch (IOException e) {
        throw unusable(home, e);
      }
    }
  }
}
