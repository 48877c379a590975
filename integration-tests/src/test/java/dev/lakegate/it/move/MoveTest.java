package dev.lakegate.it.move;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.LakegateExtension;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Moves look through every catalog and location, so their tests have a sandbox to themselves. */
abstract class MoveTest {
  // Tests with the same list of stores share a sandbox, so this is LakeTest's in another order.
  @RegisterExtension
  static final LakegateExtension MOVES =
      LakegateExtension.create().withStorage(Storage.LOCAL, Storage.AZURE, Storage.S3);

  static Sandbox sandbox() {
    return MOVES.sandbox();
  }

  static boolean isJournalStep(Traffic.Request request) {
    return request.method().equals("PUT") && request.path().contains("/steps/");
  }

  @AfterEach
  void dropLakes() {
    Stream.of(Service.values()).forEach(service -> sandbox().traffic(service).clearFaults());
    Lake admin = Lake.bare(sandbox(), Storage.LOCAL, "oldlake");
    for (String catalog : admin.rows("SHOW CATALOGS LIKE 'lake*'")) {
      admin.run("DROP CATALOG " + catalog + " CASCADE");
    }
    for (Row location : admin.collect("SHOW EXTERNAL LOCATIONS")) {
      if (location.getString(0).matches("lake\\d+")) {
        admin.run("DROP EXTERNAL LOCATION " + location.getString(0) + " FORCE");
      }
    }
  }
}
