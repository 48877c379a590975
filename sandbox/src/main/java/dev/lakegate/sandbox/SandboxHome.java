package dev.lakegate.sandbox;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The folder that holds a sandbox's state, locked for as long as the sandbox runs. */
final class SandboxHome implements AutoCloseable {
  private static final int FORMAT = 1;

  /** Closing any channel to a file drops the JVM's lock on it, so a second one must not open. */
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel lock;

  private SandboxHome(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  static SandboxHome open(Path folder) throws IOException {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new SandboxException(folder + " is a file. Choose a folder as the sandbox's home.");
    }
    Path root = Files.createDirectories(folder).toRealPath();
    checkFormat(root);
    if (OPEN.add(root)) {

      boolean locked = false;
      try {
        FileChannel lock = FileChannel.open(root.resolve("lock"), CREATE, WRITE);
        locked = lock.tryLock() != null;
        if (locked) {
          return new SandboxHome(root, lock);
        }
        lock.close();
      } finally {
        if (!locked) {
          OPEN.remove(root);
        }
      }
    }
    throw new SandboxException.HomeInUse(root);
  }

  private static void checkFormat(Path root) throws IOException {
    Path file = root.resolve("format-version");
    if (Files.notExists(file)) {
      PrivateFiles.write(file, FORMAT + "\n");
    }
    String found = Files.readString(file).strip();
    if (!found.equals(Integer.toString(FORMAT))) {
      throw new SandboxException(
          "%s has home format '%s', and this Lakegate reads format %s. Upgrade Lakegate, or choose another --home."
              .formatted(root, found, FORMAT));
    }
  }

  Path root() {
    return root;
  }

  /** A folder that only the owner can enter. */
  Path folder(String name) throws IOException {
    return Disk.privateFolder(root.resolve(name));
  }

  Path log(String server) throws IOException {
    return folder("logs").resolve(server + ".log");
  }

  /** A random key in base64, made on first use. */
  String secret(String name) throws IOException {
    Path file = folder("secrets").resolve(name);
    if (Files.notExists(file)) {
      byte[] key = new byte[30];
      new SecureRandom().nextBytes(key);
      PrivateFiles.write(file, Base64.getEncoder().encodeToString(key));
    }
    return Files.readString(file);
  }

  /**
   * The stores to run: those that the catalog may already point into, then the newly requested
   * ones. The first holds managed storage, and never changes.
   */
  List<Storage> stores(List<Storage> requested) throws IOException {
    Properties state = Disk.readProperties(stateFile());
    Stream<Storage> known =
        Arrays.stream(state.getProperty("stores", "").split(","))
            .filter(name -> !name.isEmpty())
            .map(Storage::valueOf);
    List<Storage> all = Stream.concat(known, requested.stream()).distinct().toList();
    String origin = state.getProperty("path", root.toString());
    if (all.contains(Storage.LOCAL) && !origin.equals(root.toString())) {
      throw new SandboxException(
          "This home was made at %s, where its catalog still points. Move it back, or choose a new --home."
              .formatted(origin));
    }
    return all.isEmpty() ? List.of(Storage.LOCAL) : all;
  }

  boolean isSeeded() {
    return Files.exists(stateFile());
  }

  /** Called once the stores have started, so that one which cannot start is not asked for again. */
  void recordSeeded(List<Storage> stores) throws IOException {
    Properties state = new Properties();
    state.setProperty("stores", stores.stream().map(Enum::name).collect(Collectors.joining(",")));
    state.setProperty("path", root.toString());
    Disk.writeProperties(stateFile(), state);
  }

  private Path stateFile() {
    return root.resolve("sandbox.properties");
  }

  @Override
  public void close() throws IOException {
    lock.close();
    OPEN.remove(root);
  }
}
