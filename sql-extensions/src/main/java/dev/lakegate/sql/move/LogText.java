package dev.lakegate.sql.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.catalog.Json;
import dev.lakegate.fs.Folder;
import dev.lakegate.store.Spool;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads and writes the JSON files of a Delta log line by line, without a Spark job. */
final class LogText {
  private static final int MAX_BYTES_IN_MEMORY = 4 << 20;

  /** The id with its key. Partition values match whole, as a column may have that key's name. */
  private static final Pattern TABLE_ID =
      Pattern.compile(
          "(\"(?:io\\.unitycatalog\\.tableId|ucTableId)\"\\s*:\\s*\")[^\"]*"
              + "|\"partitionValues\"\\s*:\\s*\\{(?:\"(?:\\\\.|[^\"\\\\]++)*+\"|[^}\"]++)*+\\}");

  private static final Pattern CHECKSUM =
      Pattern.compile(",\\s*\"checksum\"\\s*:\\s*\"\\p{XDigit}*\"");

  private LogText() {}

  static Stream<String> lines(InputStream in) {
    return new BufferedReader(new InputStreamReader(in, UTF_8)).lines();
  }

  static <T> T lines(Folder table, String name, Function<Stream<String>, T> reader) {
    return table.read(name, in -> reader.apply(lines(in)));
  }

  /** A commit's own time, if its table has in-commit timestamps. That is on its first line. */
  static OptionalLong timestamp(Folder table, long version) {
    return timestamp(
        Json.read(lines(table, LogNames.commit(version), Stream::findFirst).orElse(""))
            .path("commitInfo"));
  }

  static OptionalLong timestamp(JsonNode commitInfo) {
    JsonNode time = commitInfo.path("inCommitTimestamp");
    return time.isNumber() ? OptionalLong.of(time.asLong()) : OptionalLong.empty();
  }

  /** The first line of a commit that adds and removes nothing. */
  static String emptyCommit(
      String step, long at, OptionalLong previousTimestamp, Map<String, String> tags) {
    Map<String, Object> info =
        new TreeMap<>(
            Map.of(
                "timestamp",
                at,
                "operation",
                "MOVE STORAGE",
                "operationParameters",
                Map.of("step", step),
                "engineInfo",
                "Lakegate",
                "tags",
                new TreeMap<>(tags)));
    previousTimestamp.ifPresent(
        previous -> info.put("inCommitTimestamp", Math.max(at, previous + 1)));
    return Json.write(Map.of("commitInfo", info)) + "\n";
  }

  /**
   * Copies a file of a managed table's log, naming the twin wherever it names the catalog's table.
   * The two ids are equally long, so the sizes that the log records stay true.
   *
   * @return the length of the copy
   */
  static long copy(Folder source, String from, Folder target, String to, String twinId) {
    try (Spool content = new Spool("lakegate-move", MAX_BYTES_IN_MEMORY)) {
      try (PrintWriter out = new PrintWriter(content.output(), false, UTF_8)) {
        lines(
            source,
            from,
            lines -> {
              lines.forEach(line -> out.append(withTableId(line, twinId)).append('\n'));
              return true;
            });
        if (out.checkError()) {
          throw new UncheckedIOException(
              new IOException("Cannot write a temporary file for " + source.path(from)));
        }
      }
      target.put(to, content, content.length());
      return content.length();
    }
  }

  /** The checksum of this file is optional, and would no longer match. */
  static String lastCheckpoint(String text, String twinId) {
    return CHECKSUM.matcher(withTableId(text, twinId)).replaceAll("");
  }

  static String withTableId(String line, String id) {
    return line.contains("ableId\"")
        ? TABLE_ID.matcher(line).replaceAll(found -> found.group(1) == null ? "$0" : "$1" + id)
        : line;
  }
}
