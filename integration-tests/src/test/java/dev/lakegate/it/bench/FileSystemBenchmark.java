package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FunctionalIO;
import org.junit.jupiter.api.Test;

/** Hadoop's calls on a /Volumes path, beside S3A with the store's root key. */
class FileSystemBenchmark extends Bench {
  private interface Calls {
    void on(FileSystem fs, Path folder) throws IOException;
  }

  private record Case(String work, String input, Calls calls) {}

  @Test
  void callsOnAVolume() {
    Lake lake = Lake.on(Storage.S3);
    lake.run("CREATE VOLUME $s.v");
    FileSystem ours = lake.fs("$vol");
    FileSystem theirs = lake.raw().fs();
    for (int files : ladder(100, 3)) {
      for (Case step : cases(files, 2 * files)) {
        report(
            "FileSystem: " + step.work(),
            step.input(),
            time(step.calls(), ours, lake.path("$vol/v/" + files)),
            "S3A",
            time(step.calls(), theirs, lake.path("$url/raw/" + files)));
      }
    }
  }

  private static double time(Calls calls, FileSystem fs, Path folder) {
    return timed(
        1,
        3,
        run ->
            FunctionalIO.uncheckIOExceptions(
                () -> {
                  calls.on(fs, new Path(folder, "run" + run));
                  return run;
                }));
  }

  /** Each works on what the one before it left. */
  private static List<Case> cases(int files, int mib) {
    byte[] block = new byte[1 << 20];
    new Random().nextBytes(block);
    String small = files + " × 1 KiB";
    return List.of(
        new Case(
            "create files",
            small,
            onEach(files, (fs, file) -> write(fs, file, Arrays.copyOf(block, 1024), 1))),
        new Case("read files", small, onEach(files, (fs, file) -> read(fs, file, 1024))),
        new Case(
            "list a folder",
            small,
            (fs, folder) -> assertThat(fs.listStatus(folder)).hasSize(files)),
        new Case(
            "rename a folder",
            small,
            (fs, folder) -> assertThat(fs.rename(folder, folder.suffix("-renamed"))).isTrue()),
        new Case(
            "delete a folder",
            small,
            (fs, folder) -> assertThat(fs.delete(folder.suffix("-renamed"), true)).isTrue()),
        new Case("write a large file", mib + " MiB", (fs, file) -> write(fs, file, block, mib)),
        new Case(
            "read a large file",
            mib + " MiB",
            (fs, file) -> read(fs, file, (long) mib * block.length)));
  }

  private static Calls onEach(int files, Calls calls) {
    return (fs, folder) -> {
      for (int i = 0; i < files; i++) {
        calls.on(fs, new Path(folder, "file" + i));
      }
    };
  }

  private static void write(FileSystem fs, Path file, byte[] block, int times) throws IOException {
    try (OutputStream out = fs.create(file)) {
      for (int i = 0; i < times; i++) {
        out.write(block);
      }
    }
  }

  private static void read(FileSystem fs, Path file, long length) throws IOException {
    try (InputStream in = fs.open(file)) {
      assertThat(in.transferTo(OutputStream.nullOutputStream())).isEqualTo(length);
    }
  }
}
