package dev.lakegate.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A sandbox's catalog server and cloud stores, each behind its proxy. */
final class Servers {
  private final Map<Storage, CloudStore> cloudStores = new EnumMap<>(Storage.class);
  private final Map<CloudStore, ChildProcess> storeProcesses = new HashMap<>();
  private final Map<Service, ReverseProxy> proxies = new EnumMap<>(Service.class);
  private final SandboxHome home;
  private final String managedUrl;
  private final CatalogServer catalog;

  /**
   * Chooses the ports, and starts nothing.
   *
   * @param overrides keys of the catalog's server.properties
   */
  Servers(SandboxHome home, List<Storage> storage, Tokens tokens, Map<String, String> overrides)
      throws IOException {
    this.home = home;
    if (storage.contains(Storage.S3)) {
      cloudStores.put(Storage.S3, new MinioStore(home));
    }
    if (storage.contains(Storage.AZURE)) {
      cloudStores.put(Storage.AZURE, new AzuriteStore(home));
    }
    managedUrl = lakeUrl(storage.get(0), Sandbox.MANAGED_LAKE);
    Map<String, String> environment = new HashMap<>();
    cloudStores.values().forEach(store -> environment.putAll(store.serverEnvironment()));
    Map<String, String> properties = new HashMap<>(serverProperties(tokens));
    properties.putAll(overrides);
    catalog = new CatalogServer(home, properties, environment);
    proxies.put(Service.CATALOG, new ReverseProxy(Service.CATALOG, catalog.port(), Filter.NONE));
    cloudStores.forEach((kind, store) -> proxies.put(Service.valueOf(kind.name()), store.proxy()));
  }

  private Map<String, String> serverProperties(Tokens tokens) {
    return Map.of(
        "server.authorization", "enable",
        "server.token-signing-private-key-file", tokens.keyFile().toString(),
        "storage-root.tables", managedUrl + "/metastore",
        // The server's default is a week, during which a dropped table blocks its location.
        "server.storage-cleanup.initial-delay", "PT2S",
        "server.storage-cleanup.poll-interval", "PT0.5S");
  }

  /** Starts every process, and returns the catalog's without waiting for any. */
  ChildProcess launch() throws IOException {
    for (String lake : Sandbox.LAKES) {
      Files.createDirectories(localLake(lake));
    }
    ChildProcess server = catalog.launch();
    for (CloudStore store : cloudStores.values()) {
      storeProcesses.put(store, store.launch());
    }
    return server;
  }

  void awaitReady(ChildProcess catalogProcess) {
    storeProcesses.forEach(CloudStore::awaitReady);
    catalog.awaitReady(catalogProcess);
  }

  void checkRunning() {
    catalog.checkRunning();
    storeProcesses.values().forEach(ChildProcess::checkRunning);
  }

  void stop() throws IOException {
    proxies.values().forEach(ReverseProxy::close);
    try {
      catalog.stop();
    } finally {
      storeProcesses.values().forEach(ChildProcess::close);
    }
  }

  CatalogServer catalog() {
    return catalog;
  }

  String managedUrl() {
    return managedUrl;
  }

  String lakeUrl(Storage kind, String lake) {
    return kind == Storage.LOCAL
        ? localLake(lake).toUri().toString().replaceFirst("/$", "")
        : cloudStore(kind).lakeUrl(lake);
  }

  private Path localLake(String lake) {
    return home.root().resolve("lakes").resolve(lake);
  }

  Collection<CloudStore> cloudStores() {
    return cloudStores.values();
  }

  Collection<ReverseProxy> proxies() {
    return proxies.values();
  }

  CloudStore cloudStore(Storage kind) {
    CloudStore store = cloudStores.get(kind);
    if (store == null) {
      throw kind == Storage.LOCAL
          ? new SandboxException("The local store is plain folders, and has no key.")
          : notRunning(kind.name());
    }
    return store;
  }

  ReverseProxy proxy(Service service) {
    ReverseProxy proxy = proxies.get(service);
    if (proxy == null) {
      throw notRunning(service.name());
    }
    return proxy;
  }

  private static SandboxException notRunning(String store) {
    return new SandboxException(
        "This sandbox has no %s store. Start it with Storage.%s."
            .formatted(store.toLowerCase(Locale.ROOT), store));
  }
}
