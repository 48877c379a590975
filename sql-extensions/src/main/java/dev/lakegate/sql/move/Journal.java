package dev.lakegate.sql.move;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.catalog.Json;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.Folder;
import dev.lakegate.sql.move.JournalEntry.Detail;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.LoggerFactory;

/**
 * The record of a move, and its lock. Entries are numbered files, each written only if absent, so
 * that of two movers one finds its number taken and stops.
 */
final class Journal implements AutoCloseable {
  static final String FOLDER = "_lakegate_moves";

  private static final int PARALLEL_READS = 32;
  private static final int BEATS_PER_LEASE = 5;
  private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(5);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  private final Ends ends;
  private final Folder folder;
  private final MoveState state = new MoveState();
  private final Tally tally = new Tally();
  private final String holder = UUID.randomUUID().toString();
  private final CountDownLatch closed = new CountDownLatch(1);
  private long next;
  private volatile int leaseSeconds;
  private volatile long renewedNanos;
  private volatile boolean held;

  /** Reads the journal, which need not exist. */
  Journal(Ends ends, Configuration conf) {
    this.ends = ends;
    this.folder =
        new Folder(ends.to(), conf).child(FOLDER + "/" + Texts.digest(ends.from().toString()));
    readNew();
  }

  MoveState state() {
    return state;
  }

  Tally tally() {
    return tally;
  }

  Folder manifests() {
    return folder.child("files-" + state.generation());
  }

  private static String name(long number) {
    return String.format(Locale.ROOT, "%010d.json", number);
  }

  private synchronized boolean readNew() {
    Folder steps = folder.child("steps");
    List<String> names =
        steps.namesFrom(name(next)).stream()
            .filter(name -> name.matches("\\d{10}\\.json"))
            .toList();
    // A listing may pass over an entry that is being written, so the numbers decide what is read.
    long end =
        names.isEmpty() ? next : Long.parseLong(names.get(names.size() - 1).substring(0, 10)) + 1;
    Parallel.map(LongStream.range(next, end).boxed().toList(), PARALLEL_READS, this::read)
        .forEach(this::accept);
    return !names.isEmpty();
  }

  private JournalEntry read(long number) {
    JsonNode json = Json.read(folder.text("steps/" + name(number)).orElse(""));
    if (json.path("format").asInt() != JournalEntry.FORMAT) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "%s is missing, damaged, or not in journal format %d. Restore the file, or use the Lakegate that began the move."
              .formatted(folder.path("steps/" + name(number)), JournalEntry.FORMAT));
    }
    return Json.convert(json, JournalEntry.class);
  }

  private void accept(JournalEntry entry) {
    state.apply(entry);
    next++;
  }

  /**
   * Waits until no mover holds the journal. One that writes meanwhile is alive, which is an error.
   */
  void awaitFree() {
    Optional<JournalEntry> last = state.last().filter(entry -> entry.step() != Step.RELEASED);
    if (last.isEmpty()) {
      return;
    }
    Duration lease = Duration.ofSeconds(last.get().leaseSeconds());
    if (System.currentTimeMillis() - last.get().at() > lease.plus(CLOCK_TOLERANCE).toMillis()) {
      return;
    }
    // Counted on this machine's clock alone.
    for (long start = System.nanoTime(); System.nanoTime() - start < lease.toNanos(); ) {
      sleep(POLL_INTERVAL);
      if (readNew()) {
        if (state.last().orElseThrow().step() != Step.RELEASED) {
          throw taken();
        }
        return;
      }
    }
  }

  static void sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted");
    }
  }

  /** Takes the move with a first entry, and keeps it until closed. */
  void take(Step step, Detail detail, int seconds) {
    leaseSeconds = seconds;
    append(step, detail);
    held = true;
    Parallel.threads().execute(this::beat);
  }

  private void beat() {
    try {
      while (!closed.await(leaseSeconds * 1000L / BEATS_PER_LEASE, TimeUnit.MILLISECONDS)) {
        try {
          renewIfOlderThan(leaseSeconds * 100L);
        } catch (RuntimeException e) {
          // The statement's own thread checks again before it changes anything.
          LoggerFactory.getLogger(Journal.class)
              .warn("Could not renew the hold on a move: {}", e.getMessage());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Throws if another mover may have taken over, as after a long stall of this process. */
  void requireHeld() {
    renewIfOlderThan(leaseSeconds * 500L);
  }

  private void renewIfOlderThan(long millis) {
    BooleanSupplier due =
        () -> Duration.ofNanos(System.nanoTime() - renewedNanos).toMillis() > millis;
    if (due.getAsBoolean()) {
      synchronized (this) {
        if (held && due.getAsBoolean()) {
          append(Step.WORKING);
        }
      }
    }
  }

  void append(Step step) {
    append(step, Detail.NONE);
  }

  synchronized void append(Step step, Detail detail) {
    long start = System.nanoTime();
    JournalEntry entry =
        new JournalEntry(
            JournalEntry.FORMAT,
            step,
            System.currentTimeMillis(),
            holder,
            leaseSeconds,
            tally.counts(),
            detail);
    while (!folder.putIfAbsent("steps/" + name(next), Json.write(entry))) {
      JournalEntry found = read(next);
      if (!found.holder().equals(holder)) {
        throw taken();
      }
      // An earlier write of ours that seemed to fail.
      accept(found);
    }
    accept(entry);
    renewedNanos = start;
  }

  private LakegateException taken() {
    return new LakegateException(
        ErrorClass.MOVE_IN_PROGRESS,
        "Another statement is moving %s to %s. Wait for it to end: SHOW STORAGE MOVES gives its progress."
            .formatted(ends.from(), ends.to()));
  }

  @Override
  public synchronized void close() {
    closed.countDown();
    if (held) {
      held = false;
      try {
        append(Step.RELEASED, Detail.ofSynced(tally.syncedNames()));
      } catch (RuntimeException e) {
        LoggerFactory.getLogger(Journal.class)
            .warn(
                "The next mover must wait {} s for this one's hold to lapse: {}",
                leaseSeconds,
                e.getMessage());
      }
    }
  }
}
