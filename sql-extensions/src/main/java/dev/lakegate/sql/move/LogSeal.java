package dev.lakegate.sql.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakegate.catalog.Json;
import dev.lakegate.engine.delta.LogFacts;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.Folder;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Fences the writers of an external Delta table, which commit to storage and not to the catalog.
 * The seal is a commit whose protocol demands a writer feature that no engine has.
 */
final class LogSeal {
  static final String FEATURE = "lakegateMoved";

  private static final String PROTOCOL_TAG = "lakegate.move.protocol";
  private static final int ATTEMPTS = 100;
  private static final int MAX_COMMITS_SEARCHED = 20;
  private static final int FEATURE_WRITER_VERSION = 7;

  private record Commit(JsonNode info, Optional<JsonNode> protocol) {
    /** The protocol that a seal replaced. */
    Optional<JsonNode> replaced() {
      return Json.text(info.path("tags").path(PROTOCOL_TAG)).map(Json::read);
    }
  }

  private final Folder table;

  LogSeal(Folder table) {
    this.table = table;
  }

  /** A table's protocol as of one version. */
  record Head(long version, JsonNode protocol) {}

  /** Asks {@code fromSnapshot} only if the end of the log does not tell. */
  Head head(Supplier<JsonNode> fromSnapshot) {
    long newest = LogNames.newest(table, 0);
    for (long version = newest; version >= Math.max(0, newest - MAX_COMMITS_SEARCHED); version--) {
      long at = version;
      Optional<JsonNode> protocol =
          table
              .text(LogNames.LOG + "/" + LogNames.number(at) + ".crc")
              .map(text -> Json.read(text).path("protocol"))
              .filter(JsonNode::isObject)
              .or(() -> table.find(LogNames.commit(at), LogSeal::parse).flatMap(Commit::protocol));
      if (protocol.isPresent()) {
        return new Head(newest, protocol.get());
      }
    }
    return new Head(newest, fromSnapshot.get());
  }

  /** Seals the table, if it is not sealed yet, and returns the version before the seal. */
  long close(Head known) {
    long version = known.version();
    JsonNode protocol = known.protocol();
    Commit last = read(version);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      for (long newest = LogNames.newest(table, version); version < newest; ) {
        last = read(++version);
        protocol = last.protocol().orElse(protocol);
      }
      if (last.replaced().isPresent()) {
        return version - 1;
      }
      ObjectNode sealed = protocol.deepCopy();
      ArrayNode features =
          sealed
              .put("minWriterVersion", FEATURE_WRITER_VERSION)
              .putArray("writerFeatures")
              .add(FEATURE);
      LogFacts.features(protocol).forEach(features::add);
      if (table.putIfAbsent(
          LogNames.commit(version + 1),
          text("close", last, Map.of(PROTOCOL_TAG, Json.write(protocol))) + line(sealed))) {
        return version;
      }
    }
    throw new LakegateException(
        ErrorClass.MOVE_INCOMPLETE,
        "Writers of " + table.url() + " won " + ATTEMPTS + " commits in a row. Pause one of them.");
  }

  /** The protocol of a version that a seal follows. */
  JsonNode sealedProtocol(long version) {
    return read(version + 1).replaced().orElseThrow();
  }

  /** Lifts the seal, if there is one. */
  void open() {
    long newest = LogNames.newest(table, 0);
    if (newest < 0) {
      // The table was dropped and its files deleted.
      return;
    }
    Commit last = read(newest);
    // A lost race means that it has been lifted already: nobody else commits after a seal.
    last.replaced()
        .ifPresent(
            protocol ->
                table.putIfAbsent(
                    LogNames.commit(newest + 1), text("reopen", last, Map.of()) + line(protocol)));
  }

  /**
   * Gives the copy an empty commit where the original has its seal. A stream may have read past the
   * seal, and would skip a commit with that number.
   */
  void keepInStep(long version) {
    String text =
        LogText.emptyCommit(
            "open", System.currentTimeMillis(), LogText.timestamp(table, version), Map.of());
    table.put(LogNames.commit(version + 1), text.getBytes(UTF_8));
  }

  /** Whether nothing but a seal follows a version. */
  boolean endsAt(long version, boolean sealed) {
    long newest = LogNames.newest(table, version);
    return (newest == version && !sealed)
        || (newest == version + 1 && read(newest).replaced().isPresent());
  }

  private static String text(String step, Commit previous, Map<String, String> tags) {
    return LogText.emptyCommit(
        step, System.currentTimeMillis(), LogText.timestamp(previous.info()), tags);
  }

  private static String line(JsonNode protocol) {
    return Json.write(Map.of("protocol", protocol)) + "\n";
  }

  private Commit read(long version) {
    return table.read(LogNames.commit(version), LogSeal::parse);
  }

  private static Commit parse(InputStream in) {
    List<JsonNode> actions =
        LogText.lines(in)
            .filter(line -> line.contains("\"commitInfo\"") || line.contains("\"protocol\""))
            .map(Json::read)
            .toList();
    Function<String, Optional<JsonNode>> action =
        name ->
            actions.stream().filter(json -> json.has(name)).map(json -> json.get(name)).findFirst();
    return new Commit(
        action.apply("commitInfo").orElse(MissingNode.getInstance()), action.apply("protocol"));
  }
}
