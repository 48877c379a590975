package dev.lakegate.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Programs;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** rclone on the sandbox's URLs. Each lake is a remote of its own, as two accounts are. */
enum Rclone {
  DEFAULT("rclone"),
  TUNED("rclone, tuned", "--transfers=64", "--checkers=64", "--no-check-dest", "--s3-no-head"),
  AGAIN("rclone again, 64 checkers", "--transfers=64", "--checkers=64", "--s3-no-head");

  final String label;
  private final List<String> options;

  Rclone(String label, String... options) {
    this.label = label;
    this.options = List.of(options);
  }

  /** Times a copy with every request delayed, then checks it. */
  double copy(String from, String to) {
    List<String> arguments = new ArrayList<>(List.of("copy", remote(from), remote(to)));
    arguments.addAll(options);
    // Also installs the program, which must not be timed.
    List<String> expected = dataFiles(from);
    double seconds = Bench.delayed(() -> run(arguments));
    assertThat(dataFiles(to)).isNotEmpty().isEqualTo(expected);
    return seconds;
  }

  /** The paths and sizes of the Parquet files under a URL. */
  static List<String> dataFiles(String url) {
    return run(List.of("lsf", "-R", "--files-only", "--format=sp", remote(url)))
        .lines()
        .filter(line -> line.endsWith(".parquet"))
        .sorted()
        .toList();
  }

  private static String remote(String url) {
    URI uri = URI.create(url);
    return switch (uri.getScheme()) {
      case "file" -> uri.getPath();
      case "s3" -> "s3" + uri.getHost() + ":" + uri.getHost() + uri.getPath();
      default -> "azure" + uri.getHost().split("\\.")[0] + ":" + uri.getUserInfo() + uri.getPath();
    };
  }

  private static String run(List<String> arguments) {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, Programs.conda("rclone", "rclone").resolve("bin/rclone").toString());
    command.add("--config=/dev/null");
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    builder.environment().putAll(remotes(LakeTest.LAKEGATE.sandbox()));
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as(output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, String> remotes(Sandbox sandbox) {
    Map<String, String> variables = new HashMap<>();
    for (String lake : List.of("oldlake", "newlake")) {
      String s3 = "RCLONE_CONFIG_S3" + lake.toUpperCase(Locale.ROOT);
      variables.put(s3 + "_TYPE", "s3");
      variables.put(s3 + "_PROVIDER", "Minio");
      variables.put(s3 + "_ENDPOINT", sandbox.endpoint(Service.S3).toString());
      variables.put(s3 + "_ACCESS_KEY_ID", sandbox.rootKey(Storage.S3).id());
      variables.put(s3 + "_SECRET_ACCESS_KEY", sandbox.rootKey(Storage.S3).secret());
      variables.put(s3 + "_NO_CHECK_BUCKET", "true");
      String azure = "RCLONE_CONFIG_AZURE" + lake.toUpperCase(Locale.ROOT);
      variables.put(azure + "_TYPE", "azureblob");
      variables.put(azure + "_ACCOUNT", lake);
      variables.put(azure + "_KEY", sandbox.rootKey(Storage.AZURE).secret());
      variables.put(azure + "_ENDPOINT", sandbox.endpoint(Service.AZURE) + "/" + lake);
      variables.put(azure + "_NO_CHECK_CONTAINER", "true");
    }
    return variables;
  }
}
