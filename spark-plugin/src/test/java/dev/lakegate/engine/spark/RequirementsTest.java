package dev.lakegate.engine.spark;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.delta.tables.DeltaTable;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequirementsTest {
  private static final ClassLoader ALL_JARS = RequirementsTest.class.getClassLoader();
  private static final String WAY_OUT = "--packages io.delta:delta-spark_4.1_2.13:4.4.1";

  @TempDir Path folder;

  @Test
  void theVersionsOfTheBuildPass() {
    assertThatCode(
            () -> Requirements.check(org.apache.spark.package$.MODULE$.SPARK_VERSION(), ALL_JARS))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.5.6", "4.0.1", "4.2.0", "4.10.0"})
  void anotherSparkIsNamed(String version) {
    assertThatThrownBy(() -> Requirements.check(version, ALL_JARS))
        .hasMessageContaining("needs Spark 4.1, and this is Spark " + version);
  }

  @Test
  void aMissingDeltaNamesThePackage() throws IOException {
    assertRefused("needs Delta Lake beside its jar");
  }

  @Test
  void deltaWithoutItsDependenciesNamesThem() throws IOException {
    assertRefused(
        "without delta-kernel-api, delta-storage, unitycatalog-client", deltaJar(), scalaJar());
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta-spark_2.13", "delta-spark_4.0_2.13"})
  void deltaForAnotherSparkIsNamed(String artifact) throws IOException {
    Path renamed = Files.copy(deltaJar(), folder.resolve("io.delta_" + artifact + "-4.4.1.jar"));
    assertRefused(artifact + ", which is built for another Spark", renamed, scalaJar());
  }

  @Test
  void anotherVersionOfDeltaIsNamed() throws IOException {
    Path older = Files.copy(deltaJar(), folder.resolve("delta.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(older)) {
      Path versioned = jar.getPath("io/delta/package$.class");
      Files.writeString(
          versioned,
          Files.readString(versioned, StandardCharsets.ISO_8859_1).replace("4.4.1", "4.0.0"),
          StandardCharsets.ISO_8859_1);
    }
    assertRefused("found Delta 4.0.0", older, scalaJar());
  }

  private static void assertRefused(String reason, Path... jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
      assertThatThrownBy(() -> Requirements.check("4.1.2", loader))
          .hasMessageContainingAll("[MISSING_DEPENDENCY]", reason, WAY_OUT);
    }
  }

  private static Path deltaJar() {
    return jarOf(DeltaTable.class);
  }

  private static Path scalaJar() {
    return jarOf(scala.Option.class);
  }

  private static Path jarOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
