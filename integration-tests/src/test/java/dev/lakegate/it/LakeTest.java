package dev.lakegate.it;

import dev.lakegate.sandbox.LakegateExtension;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests on the shared sandbox, which has all three stores. */
public abstract class LakeTest {
  @RegisterExtension
  public static final LakegateExtension LAKEGATE =
      LakegateExtension.create()
          .withStorage(Storage.LOCAL, Storage.S3, Storage.AZURE)
          .withConf("spark.databricks.delta.snapshotPartitions", "1");

  protected static Sandbox sandbox() {
    return LAKEGATE.sandbox();
  }

  /** The requests that a service of the shared sandbox received while the work ran. */
  protected static List<Traffic.Request> requestsTo(Service service, Runnable work) {
    Traffic traffic = sandbox().traffic(service);
    traffic.record();
    try {
      work.run();
      return traffic.requests();
    } finally {
      traffic.stopRecording();
    }
  }

  /** The project's folder. */
  protected static Path projectRoot() {
    return Path.of(System.getProperty("lakegate.root"));
  }
}
