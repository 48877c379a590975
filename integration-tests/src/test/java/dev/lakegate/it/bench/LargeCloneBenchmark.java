package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Tiny local files. With -Dtest.heap=1g it also shows that the driver's memory suffices. */
class LargeCloneBenchmark extends Bench {
  @Test
  void manyFiles() throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    List<Integer> sizes = ladder(100_000, 3);
    for (int files : sizes) {
      String source = table(lake, files);
      String clone = "CREATE TABLE $s.copy" + files + "_%d DEEP CLONE delta.`" + source + "`";
      report(
          "DEEP CLONE, tiny local files",
          counted(files, "files"),
          timed(
              files == sizes.get(0) ? 3 : 0,
              1,
              run ->
                  assertThat(lake.row(clone.formatted(run)).<Long>getAs("num_copied_files"))
                      .isEqualTo(files)),
          Rclone.DEFAULT.label,
          Rclone.DEFAULT.copy(lake.expand(source), lake.expand(source + "-copy")));
    }
  }

  /** One small file, copied and added to the log many times. */
  private static String table(Lake lake, int files) throws IOException {
    String source = "$url/t" + files;
    lake.run("CREATE TABLE delta.`" + source + "` USING delta AS SELECT 1 AS id");
    java.nio.file.Path folder = java.nio.file.Path.of(lake.path(source).toUri());
    String add =
        Files.readAllLines(folder.resolve("_delta_log/%020d.json".formatted(0))).stream()
            .filter(line -> line.startsWith("{\"add\""))
            .findFirst()
            .orElseThrow();
    String name = add.replaceFirst(".*\"path\":\"([^\"]+)\".*", "$1");
    try (Writer log =
        Files.newBufferedWriter(folder.resolve("_delta_log/%020d.json".formatted(1)))) {
      for (int file = 1; file < files; file++) {
        String copy = "part-" + UUID.randomUUID() + ".parquet";
        Files.copy(folder.resolve(name), folder.resolve(copy));
        log.write(add.replace(name, copy) + "\n");
      }
    }
    return source;
  }
}
