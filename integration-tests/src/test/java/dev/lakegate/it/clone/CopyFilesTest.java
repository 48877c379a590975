package dev.lakegate.it.clone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopyFilesTest extends LakeTest {
  @ParameterizedTest
  @CsvSource({"LOCAL,S3", "S3,S3", "S3,AZURE", "AZURE,AZURE", "AZURE,LOCAL"})
  void syncsAVolumeIntoAFolder(Storage from, Storage to) throws IOException {
    Lake source = Lake.on(from);
    Lake target = Lake.on(to, "newlake");
    source.run("CREATE VOLUME $s.v");
    Map<String, String> files = Map.of("a b/ü%20+.txt", "odd", "_hidden", "kept", "empty", "");
    files.forEach((name, text) -> source.write("$vol/v/" + name, text));
    byte[] large = new byte[70 << 20];
    new Random(1).nextBytes(large);
    try (OutputStream out = source.fs("$vol").create(source.path("$vol/v/large"))) {
      out.write(large);
    }
    target.write("$url/to/own", "stays");
    String copy = "COPY FILES FROM '" + source.expand("$vol/v") + "' TO '$url/to'";

    assertThat(Clones.copied(target.row(copy))).isEqualTo(4);
    files.forEach((name, text) -> assertThat(target.read("$url/to/" + name)).isEqualTo(text));
    try (InputStream in = target.fs("$url").open(target.path("$url/to/large"))) {
      assertThat(Arrays.equals(in.readAllBytes(), large)).isTrue();
    }
    source.write("$vol/v/_hidden", "KEPT");
    assertThat(Clones.copied(target.row(copy))).isEqualTo(1);
    assertThat(target.read("$url/to/_hidden")).isEqualTo("KEPT");
    assertThat(target.read("$url/to/own")).isEqualTo("stays");
  }

  @Test
  void contentDecidesAndOnS3ARepeatReadsNoFile() throws IOException {
    Lake disk = Lake.on(Storage.LOCAL);
    Lake lake = Lake.on(Storage.S3);
    lake.write("$url/to/same-length", "new");
    disk.write("$url/from/same-length", "old");
    disk.fs("$url").setTimes(disk.path("$url/from/same-length"), 1000, -1);
    lake.run("COPY FILES FROM '" + disk.expand("$url/from") + "' TO '$url/to'");
    assertThat(lake.read("$url/to/same-length")).isEqualTo("old");

    String copy = "COPY FILES FROM '$url/to' TO '$url/again'";
    lake.run(copy);
    Fault noReads = Fault.status(403).when(request -> request.path().endsWith("/same-length"));
    try (Traffic.Injection injected = sandbox().traffic(Service.S3).inject(noReads)) {
      assertThat(Clones.copied(lake.row(copy))).isZero();
      assertThat(injected.hits()).isZero();
    }
  }

  @Test
  void mistakesAreRefused() {
    Lake lake = Lake.on(Storage.S3);
    lake.write("$url/a/x", "x");
    lake.refused("COPY FILES FROM '$url/a' TO '$url/a/inside'").contains("INVALID");
    lake.refused("COPY FILES FROM '$url/nothing' TO '$url/b'").contains("PATH_NOT_FOUND");
    lake.asUser().refused("COPY FILES FROM '$url/a' TO '$url/b'").contains("PERMISSION_DENIED");
  }
}
