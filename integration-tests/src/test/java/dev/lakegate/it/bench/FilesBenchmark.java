package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FunctionalIO;
import org.junit.jupiter.api.Test;

/** The statements on a volume's files, on MinIO. */
class FilesBenchmark extends Bench {
  @Test
  void listAndCopy() {
    for (Input input : Input.smallFiles(2)) {
      Lake lake = Lake.on(Storage.S3);
      lake.run("CREATE EXTERNAL VOLUME $s.v LOCATION '$url/v'");
      String folder = lake.expand("$url/v");
      Rclone.TUNED.copy(input.url(), folder);
      list(lake, input);

      Lake to = Lake.on(Storage.S3, "newlake");
      String copy = "COPY FILES FROM '" + lake.expand("$vol/v") + "' TO '$url/ours%d'";
      double ours =
          medianOf(
              1,
              3,
              run -> {
                double seconds = delayed(() -> to.run(copy.formatted(run)));
                assertThat(Rclone.dataFiles(to.expand("$url/ours" + run)))
                    .isEqualTo(Rclone.dataFiles(folder));
                return seconds;
              });
      double theirs = medianOf(0, 3, run -> Rclone.TUNED.copy(folder, to.expand("$url/r" + run)));
      report("COPY FILES", input.label(), ours, Rclone.TUNED.label, theirs);
    }
  }

  private static void list(Lake lake, Input input) {
    // The table's log is in the folder too.
    int entries = (int) input.files() + 1;
    FileSystem s3a = lake.raw().fs();
    Path folder = lake.path("$url/v");
    report(
        "LIST",
        counted(input.files(), "files"),
        timed(10, 7, run -> assertThat(lake.collect("LIST '$vol/v'")).hasSize(entries)),
        "S3A's listStatus",
        timed(
            10,
            7,
            run ->
                assertThat(FunctionalIO.uncheckIOExceptions(() -> s3a.listStatus(folder)))
                    .hasSize(entries)));
  }
}
