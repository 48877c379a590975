package dev.lakegate.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Footprint;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Traffic;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Two users work side by side while the catalog and the stores misbehave. The class's name keeps it
 * out of an ordinary build. The property lakegate.minutes says how long it runs.
 */
class Soak extends LakeTest {
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("lakegate.minutes", 60));
  private static final Path LOG = Path.of("target/spark-fork1.log");
  private static final int SAMPLES = 20;
  private static final double CHANCE_OF_EACH_FAULT = 0.003;
  private static final long OUTAGE_EVERY_SECONDS = 90;
  private static final long OUTAGE_SECONDS = 3;

  /** A JSON web token, as the catalog and MinIO give, or an Azure signature that is not masked. */
  private static final Pattern SECRET = Pattern.compile("eyJ[\\w-]{10,}\\.eyJ|sig=[\\w%+/]{30,}");

  /** Spark's and S3A's bounded pools, which hold a thread for each task of the last minute. */
  private static final Pattern ELASTIC_POOL =
      Pattern.compile(
          "^(block-manager-.*|shuffle-exchange|broadcast-exchange|ResultQueryStageExecution|s3a-transfer-.*)-t?\\d+$");

  /** Lasting threads count an elastic pool as one, since its size follows the pace of the work. */
  private record Sample(Footprint footprint, long lastingThreads) {
    static Sample now() {
      return new Sample(
          Footprint.now(),
          Thread.getAllStackTraces().keySet().stream()
              .map(
                  thread -> {
                    Matcher pool = ELASTIC_POOL.matcher(thread.getName());
                    return pool.matches() ? pool.group(1) : thread;
                  })
              .distinct()
              .count());
    }
  }

  private final Map<String, AtomicInteger> passed = new ConcurrentSkipListMap<>();
  private final Map<String, AtomicInteger> failed = new ConcurrentSkipListMap<>();
  private volatile boolean running = true;

  @BeforeAll
  static void keepSparksOwnHistoryShort() {
    // Spark remembers a thousand of each, which would pass for a leak.
    Stream.of(
            "ui.retainedJobs",
            "ui.retainedStages",
            "ui.retainedTasks",
            "sql.ui.retainedExecutions",
            "sql.streaming.ui.retainedQueries")
        .forEach(key -> System.setProperty("spark." + key, "20"));
  }

  @Test
  void nothingIsLostOrLeakedAndTheFootprintStaysFlat() throws Exception {
    sandbox().setCredentialLifetime(Duration.ofMinutes(1));
    Tenant first = new Tenant();
    Tenant second = new Tenant();
    List<Map<String, Tenant.Operation>> users =
        List.of(first.operations(second), second.operations(first));
    runEachOnce(users);

    List<Traffic.Injection> faults = injectFaults();
    List<Sample> samples = soak(users);
    System.out.println(
        "Faults injected: " + faults.stream().mapToInt(Traffic.Injection::hits).sum());
    System.out.println("Passed: " + passed + "\nFailed cleanly: " + failed);
    faults.forEach(Traffic.Injection::close);

    runEachOnce(users);
    assertThat(faults).anyMatch(fault -> fault.hits() > 0);
    assertThat(total(failed)).as("operations that a fault broke").isLessThan(total(passed) / 10);
    try (Stream<String> log = Files.lines(LOG, StandardCharsets.ISO_8859_1)) {
      assertThat(log.anyMatch(SECRET.asPredicate())).as("a secret is in " + LOG).isFalse();
    }
    assertFlat("threads", samples, Sample::lastingThreads, 30);
    assertFlat("heap in MiB", samples, sample -> sample.footprint().heapMib(), 64);
  }

  /** With no fault in force, everything must work, and every table must hold what it should. */
  private static void runEachOnce(List<Map<String, Tenant.Operation>> users) throws Exception {
    for (Map<String, Tenant.Operation> operations : users) {
      for (Tenant.Operation operation : new TreeMap<>(operations).values()) {
        operation.run();
      }
    }
  }

  private static List<Traffic.Injection> injectFaults() {
    List<Traffic.Injection> faults = new ArrayList<>();
    for (Service service : Service.values()) {
      Traffic traffic = sandbox().traffic(service);
      for (Fault fault : List.of(Fault.status(503), Fault.reset(), Fault.lostReply())) {
        faults.add(
            traffic.inject(
                fault.when(
                    request -> ThreadLocalRandom.current().nextDouble() < CHANCE_OF_EACH_FAULT)));
      }
      long shift = service.ordinal() * OUTAGE_EVERY_SECONDS / Service.values().length;
      faults.add(
          traffic.inject(
              Fault.reset()
                  .when(
                      request ->
                          (Instant.now().getEpochSecond() + shift) % OUTAGE_EVERY_SECONDS
                              < OUTAGE_SECONDS)));
    }
    return faults;
  }

  private List<Sample> soak(List<Map<String, Tenant.Operation>> users) throws Exception {
    List<CompletableFuture<Void>> workers =
        users.stream()
            .map(
                user ->
                    CompletableFuture.runAsync(() -> work(user), task -> new Thread(task).start()))
            .toList();
    List<Sample> samples = new ArrayList<>();
    while (running && samples.size() < SAMPLES) {
      Thread.sleep(LENGTH.dividedBy(SAMPLES).toMillis());
      samples.add(Sample.now());
      System.out.printf(
          "%3d%%  %s, %d passed, %d failed%n",
          100 * samples.size() / SAMPLES,
          samples.get(samples.size() - 1),
          total(passed),
          total(failed));
    }
    running = false;
    CompletableFuture.allOf(workers.toArray(CompletableFuture[]::new)).get(10, TimeUnit.MINUTES);
    return samples;
  }

  private void work(Map<String, Tenant.Operation> operations) {
    List<String> names = List.copyOf(operations.keySet());
    try {
      while (running) {
        String name = names.get(ThreadLocalRandom.current().nextInt(names.size()));
        Map<String, AtomicInteger> tally = passes(name, operations.get(name)) ? passed : failed;
        tally.computeIfAbsent(name, key -> new AtomicInteger()).incrementAndGet();
      }
    } finally {
      running = false;
    }
  }

  private static boolean passes(String name, Tenant.Operation operation) {
    try {
      operation.run();
      return true;
    } catch (Exception e) {
      assertThat(SECRET.matcher(ExceptionUtils.getStackTrace(e)).find())
          .as("a secret is in an error of " + name)
          .isFalse();
      System.out.printf("%s failed: %.400s%n", name, e);
      return false;
    }
  }

  /**
   * The first quarter of the run fills pools and caches, so the second is compared with the last.
   */
  private static void assertFlat(
      String what, List<Sample> samples, ToLongFunction<Sample> measure, long leeway) {
    long[] values = samples.stream().mapToLong(measure).toArray();
    int quarter = SAMPLES / 4;
    long early = Arrays.stream(values, quarter, 2 * quarter).max().orElseThrow();
    long late = Arrays.stream(values, SAMPLES - quarter, SAMPLES).min().orElseThrow();
    assertThat(late).as(what).isLessThanOrEqualTo(early + leeway);
  }

  private static int total(Map<String, AtomicInteger> tally) {
    return tally.values().stream().mapToInt(AtomicInteger::get).sum();
  }
}
