package dev.lakegate.it.storage;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class FaultsTest extends LakeTest {
  private static Stream<Arguments> passingFaults() {
    return Stream.of(Service.values())
        .flatMap(
            service ->
                Stream.of(
                    // Azure throttles with 500 and 503, and Hadoop's client retries only those.
                    Arguments.of(
                        service,
                        "throttled",
                        Fault.status(service == Service.AZURE ? 500 : 429)
                            .retryAfter(Duration.ofSeconds(1))),
                    Arguments.of(service, "503", Fault.status(503)),
                    Arguments.of(service, "reset", Fault.reset())));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("passingFaults")
  void workRidesOutAFault(Service service, String kind, Fault fault) {
    Lake lake = Lake.on(service == Service.AZURE ? Storage.AZURE : Storage.S3);
    lake.run("CREATE TABLE $s.t LOCATION '$url/t' AS SELECT 1 AS id");
    try (Traffic.Injection reads =
            sandbox()
                .traffic(service)
                .inject(fault.when(request -> request.method().equals("GET")).times(2));
        Traffic.Injection writes =
            sandbox()
                .traffic(service)
                .inject(fault.when(request -> request.method().equals("PUT")).times(1))) {
      lake.run("CREATE TABLE delta.`$url/copy` DEEP CLONE $s.t");
      assertThat(lake.rows("SELECT * FROM delta.`$url/copy`")).containsExactly("1");
      assertThat(reads.hits() + writes.hits()).as(kind).isGreaterThan(1);
    }
  }

  @Test
  void aCommitThatS3SaysRacesAnotherIsTriedAgain() {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE TABLE $s.t (id INT) LOCATION '$url/t'");
    Fault race =
        Fault.status(409)
            .when(request -> request.method().equals("PUT") && request.path().endsWith("1.json"))
            .times(2);
    try (Traffic.Injection conflicts = sandbox().traffic(Service.S3).inject(race)) {
      lake.run("INSERT INTO $s.t VALUES (1)");
      assertThat(conflicts.hits()).isEqualTo(2);
    }
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1");
  }

  @Test
  void aJobFinishesAfterCatalogAndStoreWereDownForThirtySeconds() {
    Lake s3 = Lake.on(Storage.S3);
    Lake azure = Lake.on(Storage.AZURE);
    List<Lake> lakes = List.of(s3, azure);
    lakes.forEach(lake -> lake.run("CREATE VOLUME $s.v;\nCREATE TABLE $s.t AS SELECT 1 AS id"));
    lakes.forEach(lake -> lake.write("$vol/v/a", "a"));
    long end = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    Stream.of(Service.values())
        .forEach(
            service ->
                sandbox()
                    .traffic(service)
                    .inject(Fault.reset().when(request -> System.nanoTime() < end)));
    try {
      List<CompletableFuture<String>> work =
          lakes.stream()
              .flatMap(
                  lake ->
                      Stream.<Supplier<String>>of(
                          () -> lake.read("$vol/v/a"),
                          () -> lake.rows("SELECT * FROM $s.t").get(0)))
              .map(job -> CompletableFuture.supplyAsync(job, task -> new Thread(task).start()))
              .toList();
      assertThat(work.stream().map(CompletableFuture::join)).containsExactly("a", "1", "a", "1");
    } finally {
      Stream.of(Service.values()).forEach(service -> sandbox().traffic(service).clearFaults());
    }
  }

  @ParameterizedTest
  @CsvSource({"S3,S3,LOCATION '$url/t'", "AZURE,AZURE,LOCATION '$url/t'", "S3,CATALOG,"})
  void aCommitWhoseReplyIsLostIsAppliedOnce(Storage storage, Service service, String place) {
    Lake lake = Lake.on(storage);
    lake.run("CREATE TABLE $s.t (id INT) " + requireNonNullElse(place, ""));
    Fault lost =
        Fault.lostReply()
            .times(1)
            .when(
                request ->
                    service == Service.CATALOG
                        ? request.method().equals("POST") && request.path().endsWith("/tables/t")
                        : request.method().equals("PUT") && request.path().contains("1.json"));
    try (Traffic.Injection injected = sandbox().traffic(service).inject(lost)) {
      lake.run("INSERT INTO $s.t VALUES (1)");
      assertThat(injected.hits()).isEqualTo(1);
    }
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1");
    assertThat(lake.collect("DESCRIBE HISTORY $s.t")).hasSize(2);
  }

  @Test
  void aChangeThatMayHaveBeenMadeIsNotRepeated() {
    Lake lake = Lake.on(Storage.LOCAL);
    try (Traffic.Injection injected =
        sandbox()
            .traffic(Service.CATALOG)
            .inject(Fault.lostReply().when(request -> request.method().equals("POST")))) {
      lake.refused("CREATE VOLUME $s.v").contains("may have been made");
      assertThat(injected.hits()).isEqualTo(1);
    }

    refusedOnRepeat(lake, "CREATE TABLE $s.t AS SELECT 1 AS id", "/tables", Fault.lostReply());
    refusedOnRepeat(lake, "INSERT INTO $s.t VALUES (2)", "/tables/t", Fault.status(500));
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("1");
  }

  /** The sign-in lapses between an attempt whose outcome is unknown and its repeat. */
  private static void refusedOnRepeat(Lake lake, String statement, String path, Fault first) {
    Predicate<Traffic.Request> change =
        request -> request.method().equals("POST") && request.path().endsWith(path);
    Traffic catalog = sandbox().traffic(Service.CATALOG);
    try {
      catalog.inject(first.when(change).times(1));
      catalog.inject(Fault.status(401).when(change));
      lake.refused(statement).contains("may have been made", "refused the sign-in");
    } finally {
      catalog.clearFaults();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"S3", "AZURE"})
  void aStoresDenialIsNotReportedAsNotFound(Service service) {
    Lake lake = Lake.on(Storage.valueOf(service.name()));
    lake.run("CREATE TABLE $s.t LOCATION '$url/t' AS SELECT 1 AS id");
    lake.write("$url/files/a.csv", "1");
    try (Traffic.Injection injected =
        sandbox()
            .traffic(service)
            .inject(Fault.status(403).when(request -> !request.method().equals("POST")))) {
      for (String relation : List.of("$s.t", "csv.`$url/files`", "delta.`$url/t`")) {
        lake.refused("SELECT * FROM " + relation)
            .contains("403")
            .doesNotContain("NOT_FOUND", "DOES_NOT_EXIST")
            .doesNotContainPattern("sig=(?!XXXXX)");
      }
      assertThat(injected.hits()).isPositive();
    }
  }
}
