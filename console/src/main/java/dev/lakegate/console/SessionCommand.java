package dev.lakegate.console;

import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.SandboxException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A subcommand that works in one Spark session, on the user's server or on a sandbox. */
abstract class SessionCommand extends Subcommand {
  static final String URI_KEY = "spark.lakegate.uri";

  @Option(
      names = "--uri",
      paramLabel = "URL",
      description = "Use this catalog server, as LAKEGATE_URI does, and no sandbox.")
  private @Nullable String uri;

  @Mixin private UserOption user = new UserOption();

  /** A session on the server that the user named, or else on a sandbox. */
  SparkSession connect() throws IOException {
    String fromEnvironment = Objects.requireNonNullElse(System.getenv("LAKEGATE_URI"), "");
    return uri == null && fromEnvironment.isEmpty() && !conf.has(URI_KEY)
        ? onSandbox()
        : onServer(Map.of());
  }

  boolean asksForSandbox() {
    return sandboxOptions.anyGiven() || user.isGiven();
  }

  /** The plugin itself falls back on the environment for what these settings leave open. */
  SparkSession onServer(Map<String, String> base) throws IOException {
    if (asksForSandbox()) {
      throw badUsage(
          "--home, --storage, --latency and --as apply to a sandbox, but --uri or LAKEGATE_URI"
              + " names a server. Leave one side out.");
    }
    Map<String, String> settings = new HashMap<>(base);
    if (uri != null) {
      settings.put(URI_KEY, uri);
    }
    return start(settings);
  }

  private SparkSession onSandbox() throws IOException {
    // It closes as the JVM exits, side by side with Spark.
    Sandbox sandbox;
    try {
      sandbox = sandboxOptions.launchLasting();
    } catch (SandboxException.HomeInUse inUse) {
      // Join the sandbox that 'lakegate sandbox' keeps there, whose latency is its own.
      Path home = sandboxOptions.lastingHome();
      if (Files.notExists(SparkConfFile.in(home)) || sandboxOptions.hasLatency()) {
        throw inUse;
      }
      return start(SparkConfFile.read(home, user.name()));
    }
    SparkSession spark = start(sandbox.sparkConf(user.name()));
    user.admitTo(sandbox);
    return spark;
  }

  private SparkSession start(Map<String, String> settings) throws IOException {
    return LocalSpark.start(conf.over(settings));
  }
}
