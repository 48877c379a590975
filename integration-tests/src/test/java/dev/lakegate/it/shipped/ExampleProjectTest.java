package dev.lakegate.it.shipped;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** The example project, built in a Maven repository that starts with Lakegate's artifacts alone. */
class ExampleProjectTest extends ShippedTest {
  private static final String SETTINGS =
      """
      <settings>
        <profiles>
          <profile>
            <id>downloaded</id>
            <repositories><repository>%1$s</repository></repositories>
            <pluginRepositories><pluginRepository>%1$s</pluginRepository></pluginRepositories>
          </profile>
        </profiles>
        <activeProfiles><activeProfile>downloaded</activeProfile></activeProfiles>
      </settings>
      """;
  private static final String REPOSITORY =
      """
      <id>downloaded</id>
      <url>%s</url>
      <releases><checksumPolicy>ignore</checksumPolicy></releases>
      <snapshots><enabled>false</enabled></snapshots>
      """;

  @Test
  void itsOwnTestsPass() throws Exception {
    Path project = folder.resolve("project");
    FileUtils.copyDirectory(
        projectRoot().resolve("examples/tested-job").toFile(),
        project.toFile(),
        file -> !file.getName().equals("target"));
    Path settings =
        Files.writeString(
            folder.resolve("settings.xml"),
            SETTINGS.formatted(REPOSITORY.formatted(Artifacts.thirdParties())));
    Path repository = Artifacts.installInto(folder.resolve("repository"), projectRoot());

    String output =
        new Program(
                project.resolve("build.log"),
                Map.of(),
                List.of(
                    "mvn",
                    "--batch-mode",
                    "--no-transfer-progress",
                    "--global-settings",
                    settings.toString(),
                    "-Dmaven.repo.local=" + repository,
                    "test"))
            .expect(0);

    assertThat(output).contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");
  }
}
