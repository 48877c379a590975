package dev.lakegate.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.sandbox.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program, usually bin/lakegate, started as a user would start it. */
final class Run implements AutoCloseable {
  static final String LAKEGATE = System.getProperty("lakegate.command");
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Process process;
  private final Path out;
  private final Path err;

  /** Runs in the scratch folder's "work", with its "user" as the user's home. */
  Run(Path scratch, List<String> command) throws IOException {
    out = Files.createTempFile(scratch, "out", "");
    err = Files.createTempFile(scratch, "err", "");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(Files.createDirectories(scratch.resolve("work")).toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("(LAKEGATE|DATABRICKS|SPARK)_.*"));
    builder.environment().put("LAKEGATE_CACHE", Programs.cacheFolder().toString());
    builder.environment().put("LAKEGATE_REBUILD", "never");
    if (command.contains("ui")) {
      // It starts once, so making the class archive would cost more than it saves.
      builder.environment().put("LAKEGATE_QUICK_START", "never");
    }
    // These JVMs end before the optimizing compiler would pay for itself.
    builder.environment().put("LAKEGATE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    builder.environment().put("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1");
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().put("HOME", scratch.resolve("user").toString());
    process = builder.start();
  }

  static Run lakegate(Path scratch, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(LAKEGATE));
    command.addAll(List.of(arguments));
    return new Run(scratch, command);
  }

  Run type(String text) throws IOException {
    OutputStream input = process.getOutputStream();
    input.write(text.getBytes(StandardCharsets.UTF_8));
    input.flush();
    return this;
  }

  Run expect(int status) throws Exception {
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("ended").isTrue();
      assertThat(process.exitValue()).as(out() + err()).isEqualTo(status);
    } finally {
      close();
    }
    return this;
  }

  Run awaitOutput(String text) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!out().contains(text) && process.isAlive() && Instant.now().isBefore(deadline)) {
      Thread.sleep(50);
    }
    assertThat(out()).as(err()).contains(text);
    return this;
  }

  String out() throws IOException {
    return Files.readString(out);
  }

  /** Without the notices of one-time set-up. */
  String err() throws IOException {
    return Files.readString(err).replaceAll("(?m)^.*\\(once\\)\\.?\\n", "");
  }

  List<JsonNode> jsonLines() throws IOException {
    return Cells.JSON.readerFor(JsonNode.class).<JsonNode>readValues(out()).readAll();
  }

  @Override
  public void close() throws InterruptedException {
    process.destroy();
    if (!process.waitFor(1, TimeUnit.MINUTES)) {
      process.destroyForcibly();
    }
  }
}
