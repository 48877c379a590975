package dev.lakegate.sql.governance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.Access;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.Folder;
import dev.lakegate.fs.Route;
import dev.lakegate.fs.Router;
import dev.lakegate.sql.Failures;
import dev.lakegate.sql.Statement;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.apache.spark.sql.Row;
import org.slf4j.LoggerFactory;

/** VALIDATE EXTERNAL LOCATION: tries each kind of access on a file of its own, and removes it. */
final class LocationCheck {
  private static final String PROBE = "probe";
  private static final String CONTENT = "Written by VALIDATE EXTERNAL LOCATION. Safe to delete.\n";

  /** The stores' clients would go on retrying for minutes. */
  private static final int SECONDS_TO_ANSWER = 30;

  private static final Pattern NO_BUCKET =
      Pattern.compile(
          "NoSuchBucket|(Filesystem|Container)NotFound|(?i)(bucket|filesystem|container) does not exist|bucket not found");

  private enum Operation {
    LIST,
    READ,
    WRITE,
    DELETE
  }

  private final Folder root;
  private final Folder scratch;
  private final Map<Operation, Row> results = new EnumMap<>(Operation.class);
  private Optional<String> existingFile = Optional.empty();
  private boolean rootWasAbsent;
  private Optional<String> nothingToTry = Optional.empty();

  private LocationCheck(Folder root) {
    this.root = root;
    // Readers pass over names that start with an underscore.
    this.scratch = root.child("_lakegate_validate_" + UUID.randomUUID());
  }

  static Statement statement(Named location) {
    return Statement.query(
        "VALIDATE EXTERNAL LOCATION",
        "operation STRING, result STRING, message STRING",
        session -> {
          SecurableInfo info = location.get(session);
          // A cached credential would say nothing of the grants and keys as they are now.
          Connection.forgetVerdicts();
          Folder root = new Folder(info.location().orElseThrow(), session.hadoopConf(Map.of()));
          return new LocationCheck(root).run(info.isReadOnly());
        });
  }

  private List<Row> run(boolean readOnly) {
    attempt(Operation.LIST, this::listInTime);
    if (nothingToTry.isPresent()) {
      skip(nothingToTry.get(), Operation.READ, Operation.WRITE, Operation.DELETE);
    } else if (readOnly) {
      skip("The location is read-only.", Operation.WRITE, Operation.DELETE);
      readExistingFile();
    } else if (attempt(Operation.WRITE, this::write)) {
      try {
        attempt(Operation.READ, this::readBack);
      } finally {
        attempt(Operation.DELETE, this::delete);
      }
    } else {
      skip("Nothing was written.", Operation.DELETE);
      // A write that failed may have landed all the same.
      quietly(this::delete);
      readExistingFile();
    }
    return List.copyOf(results.values());
  }

  private String listInTime() throws IOException {
    try {
      return Parallel.within(Duration.ofSeconds(SECONDS_TO_ANSWER), this::list);
    } catch (TimeoutException | InterruptedIOException | CancellationException e) {
      nothingToTry = Optional.of("The store did not answer.");
      throw new IOException(
          "%s could not be listed within %d seconds. Check its URL and endpoint, and that this machine can reach the store."
              .formatted(root.url(), SECONDS_TO_ANSWER),
          e);
    }
  }

  private String list() throws IOException {
    try {
      return list(root);
    } catch (IOException e) {
      if (LakegateException.within(e)
          .filter(
              refusal ->
                  refusal.is(ErrorClass.LOCATION_OVERLAP) || refusal.is(ErrorClass.INVALID_PATH))
          .isEmpty()) {
        throw e;
      }
      list(scratch);
      return "Listed a folder in %s. The catalog gives no credential for a bucket's root, or for a folder above a table or volume."
          .formatted(root.url());
    }
  }

  private String list(Folder folder) throws IOException {
    try (Route route = new Router(folder.conf()).route(folder.path(""), Access.READ)) {
      RemoteIterator<FileStatus> entries = route.fs().listStatusIterator(route.path());
      for (int seen = 0; existingFile.isEmpty() && seen < 100 && entries.hasNext(); seen++) {
        existingFile =
            Optional.of(entries.next())
                .filter(entry -> entry.isFile() && entry.getLen() > 0)
                .map(entry -> entry.getPath().getName());
      }
      return "Listed " + folder.url() + ".";
    } catch (IOException e) {
      // Azure throws the same exception for a missing folder and a missing container.
      if (NO_BUCKET.matcher(String.valueOf(e.getMessage())).find()) {
        throw noBucket(e);
      }
      if (!(e instanceof FileNotFoundException)) {
        throw e;
      }
      rootWasAbsent = folder.equals(root);
      return "The store answered: nothing is in " + folder.url() + " yet.";
    }
  }

  private IOException noBucket(IOException answer) {
    String noun = root.url().scheme().equals("abfss") ? "container" : "bucket";
    nothingToTry = Optional.of("The " + noun + " does not exist.");
    return new IOException(
        "The store has no %s %s. Create it, or correct the location with ALTER EXTERNAL LOCATION … SET URL."
            .formatted(noun, root.url().authority()),
        answer);
  }

  private String write() {
    scratch.prepare("");
    scratch.put(PROBE, CONTENT.getBytes(UTF_8));
    return "Wrote a test file.";
  }

  private String readBack() throws IOException {
    if (!scratch.text(PROBE).equals(Optional.of(CONTENT))) {
      throw new IOException("The test file did not come back as it was written.");
    }
    return "Read the test file back.";
  }

  private void readExistingFile() {
    existingFile.ifPresentOrElse(
        name -> attempt(Operation.READ, () -> readStart(name)),
        () -> skip("No file was written or found to read.", Operation.READ));
  }

  private String readStart(String name) throws IOException {
    try (Route route = new Router(root.conf()).route(root.path(name), Access.READ);
        InputStream body = route.client().get(route.url(), 0, 1).body()) {
      body.readAllBytes();
      return "Read the start of " + name + ".";
    }
  }

  private String delete() throws IOException {
    try {
      scratch.delete("");
      if (scratch.text(PROBE).isPresent()) {
        throw new IOException("The store kept the file.");
      }
    } catch (IOException | UncheckedIOException e) {
      throw new IOException("Remove " + scratch.url() + " yourself. " + Failures.describe(e));
    }
    if (rootWasAbsent) {
      // Not recursive, since someone else may have begun to write there.
      quietly(() -> root.path("").getFileSystem(root.conf()).delete(root.path(""), false));
    }
    return "Deleted the test file.";
  }

  private boolean attempt(Operation operation, CallableRaisingIOE<String> step) {
    try {
      results.put(operation, Statement.row(operation.name(), "PASS", step.apply()));
      return true;
    } catch (IOException | RuntimeException e) {
      results.put(operation, Statement.row(operation.name(), "FAIL", Failures.describe(e)));
      return false;
    }
  }

  private void skip(String reason, Operation... operations) {
    Stream.of(operations)
        .forEach(skipped -> results.put(skipped, Statement.row(skipped.name(), "SKIP", reason)));
  }

  private static void quietly(CallableRaisingIOE<?> cleanup) {
    try {
      cleanup.apply();
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(LocationCheck.class).debug("Could not tidy up after a check", e);
    }
  }
}
