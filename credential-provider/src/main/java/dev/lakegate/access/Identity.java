package dev.lakegate.access;

import dev.lakegate.catalog.ConnectionSettings;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** A connection as any JVM of the application sees it: something that leases credentials. */
public record Identity(String id, Leases leases) {
  private static final Map<String, Leases> REMOTE = new ConcurrentHashMap<>();
  private static final Optional<RemoteVendors> REMOTE_VENDORS =
      ServiceLoader.load(RemoteVendors.class, Identity.class.getClassLoader()).findFirst();

  public static Identity byId(String id) {
    return remote(id).orElseGet(() -> new Identity(id, Connection.byId(id).leases()));
  }

  public static Identity of(ConnectionSettings settings) {
    String id = settings.id();
    return remote(id).orElseGet(() -> new Identity(id, Connection.open(settings).leases()));
  }

  private static Optional<Identity> remote(String id) {
    return REMOTE_VENDORS
        .flatMap(vendors -> vendors.vendor(id))
        .map(
            vendor ->
                new Identity(
                    id, REMOTE.computeIfAbsent(id, key -> new Leases(vendor, System::nanoTime))));
  }
}
