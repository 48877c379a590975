package dev.lakegate.sql.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Json;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.Folder;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.LoggerFactory;

/** Finds journals: each move leaves its two URLs at the top of the new external location. */
final class MoveIndex {
  private static final String FOLDER = Journal.FOLDER + "/index";
  private static final int PARALLEL_LOCATIONS = 16;

  /** A location whose store is gone must not hold up a statement about another. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final CatalogClient client;
  private final Configuration conf;

  MoveIndex(CatalogClient client, Configuration conf) {
    this.client = client;
    this.conf = conf;
  }

  void add(Ends ends, StorageUrl location) {
    String text = Json.write(Map.of("from", ends.from().toCatalog(), "to", ends.to().toCatalog()));
    new Folder(location, conf)
        .child(FOLDER)
        .put(Texts.digest(ends.sql()) + ".json", text.getBytes(UTF_8));
  }

  /** The moves into the locations that the caller can read. */
  List<MoveState> all() {
    return Parallel.map(
            client.list(SecurableType.EXTERNAL_LOCATION, Securable.METASTORE),
            PARALLEL_LOCATIONS,
            this::ends)
        .stream()
        .flatMap(List::stream)
        .map(ends -> new Journal(ends, conf).state())
        .filter(MoveState::exists)
        .sorted(Comparator.comparingLong(state -> state.timeOf(Step.STARTED)))
        .toList();
  }

  private List<Ends> ends(SecurableInfo location) {
    Folder index = new Folder(location.location().orElseThrow(), conf).child(FOLDER);
    try {
      return Parallel.within(PATIENCE, () -> read(index));
    } catch (CancellationException e) {
      throw e;
    } catch (IOException | TimeoutException | RuntimeException e) {
      if (LakegateException.within(e).filter(known -> known.errorClass().isRefusal()).isEmpty()) {
        LoggerFactory.getLogger(MoveIndex.class)
            .warn(
                "Could not look for moves in the {}: {}",
                location.securable(),
                Failures.describe(e));
      }
      return List.of();
    }
  }

  private static List<Ends> read(Folder index) {
    return index.namesFrom("0").stream()
        .filter(name -> name.endsWith(".json"))
        .map(name -> Json.read(index.text(name).orElseThrow()))
        .map(
            json ->
                new Ends(
                    StorageUrl.fromCatalog(json.path("from").asText()),
                    StorageUrl.fromCatalog(json.path("to").asText())))
        .toList();
  }

  /** Why another unfinished move stands in the way of this one. */
  List<String> conflicts(Ends ends, List<List<String>> claims) {
    return all().stream()
        .filter(MoveState::unfinished)
        .map(MoveState::header)
        .filter(other -> !other.ends().equals(ends))
        .filter(
            other ->
                other.ends().overlaps(ends)
                    || other.claims().stream()
                        .anyMatch(theirs -> claims.stream().anyMatch(ours -> nested(ours, theirs))))
        .map(
            other ->
                "Another move has some of the same storage or objects. End it first: "
                    + other.ends().sql()
                    + " FINALIZE (or ROLLBACK).")
        .toList();
  }

  private static boolean nested(List<String> one, List<String> other) {
    int shared = Math.min(one.size(), other.size());
    return one.subList(0, shared).equals(other.subList(0, shared));
  }
}
