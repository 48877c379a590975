package dev.lakegate.it.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.it.StockSpark;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The shaded jar, given to a stock spark-submit with two executor JVMs. */
class ExecutorsTest extends LakeTest {
  private static final Duration CREDENTIAL_LIFETIME = Duration.ofSeconds(6);
  private static final Duration TOKEN_LIFETIME = Duration.ofSeconds(10);
  private static final long JOB_SECONDS = 3 * CREDENTIAL_LIFETIME.toSeconds() + 2;

  /** The catalog's tokens and MinIO's session tokens are all JSON web tokens. */
  private static final String ANY_TOKEN = "eyJ[\\w-]{10,}\\.eyJ";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  java.nio.file.Path folder;

  @Test
  void aJobOutlivesItsCredentialsAndTokensAndLeaksNone() throws Exception {
    Lake lake = Lake.on(Storage.S3);
    ScheduledExecutorService rotation = Executors.newSingleThreadScheduledExecutor();
    sandbox().setCredentialLifetime(CREDENTIAL_LIFETIME);
    rotation.scheduleAtFixedRate(this::rotateToken, 0, 2, TimeUnit.SECONDS);
    String output;
    try {
      output = submit(lake);
    } finally {
      rotation.shutdownNow();
      sandbox().setCredentialLifetime(Sandbox.DEFAULT_CREDENTIAL_LIFETIME);
    }

    Map<String, String> printed =
        output
            .lines()
            .filter(line -> line.matches("(seconds|result): .*"))
            .collect(Collectors.toMap(line -> line.split(": ")[0], line -> line.split(": ")[1]));
    assertThat(printed).containsEntry("result", "60 1770 2");
    assertThat(Long.parseLong(printed.get("seconds"))).isGreaterThanOrEqualTo(JOB_SECONDS);
    assertThat(output.contains("org.apache.hadoop:hadoop-azure"))
        .as("names the missing jar")
        .isTrue();

    Map<String, String> written = new HashMap<>();
    try (Stream<java.nio.file.Path> files = Files.walk(folder)) {
      for (java.nio.file.Path file :
          files
              .filter(path -> path.toString().matches(".*(/stderr|/stdout|/output|/events/app-.*)"))
              .toList()) {
        written.put(file.toString(), Files.readString(file));
      }
    }
    assertThat(written.keySet())
        .as("the driver's output, an event log, and two logs of each executor")
        .hasSizeGreaterThanOrEqualTo(6);
    for (Path stored : lake.raw().files(lake.expand("$url"))) {
      try (InputStream in = lake.raw().fs().open(stored)) {
        written.put(stored.toString(), new String(in.readAllBytes(), UTF_8));
      }
    }
    Pattern secrets =
        Pattern.compile(ANY_TOKEN + "|" + Pattern.quote(sandbox().rootKey(Storage.S3).secret()));
    assertThat(sandbox().token(Sandbox.ADMIN)).containsPattern(secrets);
    assertThat(written.keySet()).noneMatch(place -> secrets.matcher(written.get(place)).find());
  }

  private void rotateToken() {
    try {
      Files.move(
          Files.writeString(folder.resolve("next"), sandbox().token(Sandbox.ADMIN, TOKEN_LIFETIME)),
          folder.resolve("token"),
          StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String submit(Lake lake) throws Exception {
    Map<String, String> conf = new HashMap<>(sandbox().sparkConf(Sandbox.ADMIN));
    conf.put("spark.sql.catalog.main", "dev.lakegate.LakegateCatalog");
    conf.put("spark.sql.catalog.main.uri", sandbox().catalogUri().toString());
    conf.put("spark.sql.catalog.main.token", conf.remove("spark.lakegate.token"));
    conf.put("spark.lakegate.tokenFile", folder.resolve("token").toString());
    conf.put("spark.eventLog.enabled", "true");
    conf.put("spark.eventLog.compress", "false");
    conf.put("spark.eventLog.rolling.enabled", "false");
    conf.put("spark.eventLog.dir", Files.createDirectory(folder.resolve("events")).toString());
    conf.put("spark.ui.port", "0");
    conf.put("spark.sql.shuffle.partitions", "2");
    conf.put("spark.databricks.delta.snapshotPartitions", "2");

    return new StockSpark(folder)
        .start(
            "output",
            "spark-submit",
            StockSpark.withS3(conf),
            "--master",
            "local-cluster[2,1,1024]",
            "--jars",
            StockSpark.lakegateJar() + "," + StockSpark.deltaJars(),
            projectRoot() + "/integration-tests/src/test/resources/long_job.py",
            lake.expand("$s"),
            lake.expand("$vol"),
            lake.expand("$url"),
            Lake.on(Storage.AZURE).expand("$url"),
            Long.toString(JOB_SECONDS))
        .expect(0);
  }
}
