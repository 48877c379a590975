package dev.lakegate.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.spark.sql.streaming.Trigger;

/** One user, with tables and a volume on S3 and a backup on Azure. */
final class Tenant {
  /** It throws AssertionError for a wrong result. Any other failure may be an injected fault's. */
  interface Operation {
    void run() throws Exception;
  }

  private static final String GRANT =
      "GRANT USE CATALOG, USE SCHEMA, CREATE TABLE, SELECT, MODIFY, READ VOLUME, WRITE VOLUME ON CATALOG $c TO `%s`";

  private final Lake lake;
  private final String backup;
  private final Ledger managed = new Ledger();
  private final Ledger external = new Ledger();
  private final Ledger plain = new Ledger();

  Tenant() {
    Lake admin = Lake.on(Storage.S3);
    Lake azure = Lake.on(Storage.AZURE);
    lake = admin.asUser();
    backup = azure.expand("$s.backup");
    admin.run(
        """
        CREATE TABLE $s.managed (batch BIGINT, n BIGINT);
        CREATE TABLE $s.external (batch BIGINT, n BIGINT) LOCATION '$url/external';
        CREATE TABLE $s.sink (batch BIGINT, n BIGINT);
        CREATE TABLE $s.plain (batch BIGINT, n BIGINT) USING parquet LOCATION '$url/plain';
        CREATE VOLUME $s.v;
        """);
    admin.run(GRANT.formatted(admin.user()));
    azure.run(GRANT.formatted(admin.user()));
    lake.write("$vol/v/private.txt", "private");
  }

  Map<String, Operation> operations(Tenant neighbour) {
    return Map.of(
        "append, managed", () -> managed.append(lake, "$s.managed"),
        "append, external", () -> external.append(lake, "$s.external"),
        "read, managed", () -> managed.check(lake, "$s.managed"),
        "read, external", () -> external.check(lake, "$s.external"),
        "optimize", () -> lake.run("OPTIMIZE $s.managed;\nOPTIMIZE $s.external;\nOPTIMIZE $s.sink"),
        "file", this::writeReadAndDeleteAFile,
        "Parquet table",
            () -> {
              plain.append(lake, "$s.plain");
              plain.check(lake, "$s.plain");
            },
        "stream", this::stream,
        "clone", this::cloneToAzure,
        "refusal", () -> beRefusedBy(neighbour.lake));
  }

  private void writeReadAndDeleteAFile() throws IOException {
    String text =
        UUID.randomUUID().toString().repeat(ThreadLocalRandom.current().nextInt(1, 30_000));
    lake.write("$vol/v/file", text);
    assertThat(lake.read("$vol/v/file").equals(text)).as("the file is as written").isTrue();
    lake.fs("$vol").delete(lake.path("$vol/v/file"), false);
  }

  private void stream() throws Exception {
    lake.spark()
        .readStream()
        .table(lake.expand("$s.managed"))
        .writeStream()
        .format("delta")
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", lake.expand("$vol/v/checkpoint"))
        .toTable(lake.expand("$s.sink"))
        .awaitTermination();
    lake.spark().streams().resetTerminated();
    managed.check(lake, "$s.sink");
  }

  private void cloneToAzure() {
    lake.run("CREATE OR REPLACE TABLE " + backup + " DEEP CLONE $s.external");
    external.check(lake, backup);
  }

  private void beRefusedBy(Lake neighbour) {
    for (String relation :
        List.of("$s.managed", "delta.`$url/external`", "text.`$vol/v/private.txt`")) {
      lake.refused(neighbour.expand("SELECT * FROM " + relation));
    }
  }
}
