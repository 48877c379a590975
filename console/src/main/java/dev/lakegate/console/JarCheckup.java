package dev.lakegate.console;

import dev.lakegate.console.JarNames.Artifact;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Compares a Spark's jars with this command's own, which are those that Lakegate is built for. */
final class JarCheckup {
  private static final String SPARK = "spark-core_[\\d.]+";
  private static final String DELTA = "delta-(?:spark|core)_[\\d._]+";
  private static final String HADOOP = "hadoop-client-api";

  private final JarNames wanted;
  private final JarNames present;

  JarCheckup(JarNames wanted, JarNames present) {
    this.wanted = wanted;
    this.present = present;
  }

  List<Finding> versions() {
    return List.of(
        spark(), delta(), presence("Lakegate", "lakegate-spark", "--jars lakegate-spark.jar"));
  }

  /** The jar for a URL's store, if it takes one. */
  Optional<Finding> cloudJar(String url) {
    return switch (url.replaceFirst(":.*", "")) {
      case "s3", "s3a", "s3n", "r2" -> Optional.of(hadoopModule("S3 jar", "hadoop-aws"));
      case "abfss", "abfs" -> Optional.of(hadoopModule("Azure jar", "hadoop-azure"));
      case "gs" ->
          Optional.of(
              presence(
                  "GCS jar",
                  "gcs-connector(?:-hadoop3)?",
                  "--jars with the shaded jar of com.google.cloud.bigdataoss:gcs-connector:4.0.4"));
      default -> Optional.empty();
    };
  }

  private Finding spark() {
    Artifact spark = wanted.find(SPARK).get(0);
    List<Artifact> found = present.find(SPARK);
    return found.isEmpty()
        ? Finding.fail(
            "Spark", "Found none. Point SPARK_HOME at the folder that holds Spark's jars folder.")
        : compare("Spark", found, spark, "Install Spark " + releaseLine(spark) + ".");
  }

  private Finding delta() {
    Artifact delta = wanted.find(DELTA).get(0);
    return library("Delta", DELTA, "io.delta", delta);
  }

  /** Hadoop's modules work only with the Hadoop of their own version. */
  private Finding hadoopModule(String subject, String id) {
    String version =
        present.find(HADOOP).stream().findFirst().orElse(wanted.find(HADOOP).get(0)).version();
    return library(subject, id, "org.apache.hadoop", new Artifact(id, version));
  }

  private Finding library(String subject, String id, String group, Artifact right) {
    String option = "--packages %s:%s:%s".formatted(group, right.id(), right.version());
    List<Artifact> found = present.find(id);
    return found.isEmpty()
        ? absent(subject, option)
        : compare(subject, found, right, "Remove it, and use " + option + ".");
  }

  private Finding presence(String subject, String id, String option) {
    List<Artifact> found = present.find(id);
    return found.isEmpty() ? absent(subject, option) : Finding.ok(subject, describe(found));
  }

  private static Finding absent(String subject, String option) {
    return Finding.warn(
        subject, "Not among Spark's jars or settings. Give each job " + option + ".");
  }

  private static Finding compare(String subject, List<Artifact> found, Artifact right, String fix) {
    List<Artifact> wrong = found.stream().filter(jar -> !fits(jar, right)).toList();
    return wrong.isEmpty()
        ? Finding.ok(subject, describe(found))
        : Finding.fail(subject, describe(wrong) + " does not fit. " + fix);
  }

  private static boolean fits(Artifact jar, Artifact right) {
    boolean exactOnly = right.id().startsWith("hadoop-");
    return jar.id().equals(right.id())
        && (jar.version().isEmpty()
            || (exactOnly
                ? jar.version().equals(right.version())
                : releaseLine(jar).equals(releaseLine(right))));
  }

  /** The major and minor version. */
  private static String releaseLine(Artifact jar) {
    return jar.version().replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }

  private static String describe(List<Artifact> jars) {
    return jars.stream()
        .map(jar -> (jar.id() + " " + jar.version()).strip())
        .collect(Collectors.joining(", "));
  }
}
