package dev.lakegate.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.sandbox.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SandboxCommandIT {
  @TempDir static Path scratch;
  private static Path home;
  private static Run sandbox;

  @BeforeAll
  static void start() throws Exception {
    home = scratch.resolve("my home");
    sandbox = Run.lakegate(scratch, "sandbox", "--storage=s3,azure", "--home=" + home);
    sandbox.awaitOutput("spark.conf");
  }

  @AfterAll
  static void stop() throws Exception {
    sandbox.close();
    assertThat(home.resolve("spark.conf")).doesNotExist();
  }

  @Test
  void aStockSparkNeedsNothingButSparkConf() throws Exception {
    Path spark = pyspark();
    Path job =
        Files.writeString(
            scratch.resolve("job.py"),
            """
            from pyspark.sql import SparkSession
            spark = SparkSession.builder.getOrCreate()
            lake = "abfss://lake@newlake.dfs.core.windows.net"
            spark.sql(f"CREATE EXTERNAL LOCATION az URL '{lake}/' WITH (STORAGE CREDENTIAL sandbox)")
            spark.sql("CREATE TABLE numbers AS SELECT id FROM range(5)")
            spark.table("numbers").write.format("avro").save(f"{lake}/out")
            print("rows:", spark.read.format("avro").load(f"{lake}/out").count())
            """);
    Path conf = home.resolve("spark.conf");

    Run submit =
        new Run(
                scratch,
                List.of(
                    "env",
                    "-u",
                    "SPARK_HOME",
                    "PATH=" + spark.resolve("bin") + ":" + System.getenv("PATH"),
                    "spark-submit",
                    "--properties-file",
                    conf.toString(),
                    "--conf=spark.ui.enabled=false",
                    job.toString()))
            .expect(0);

    assertThat(submit.out()).contains("rows: 5");
    assertThat(conf)
        .content()
        .contains("spark.lakegate.tokenFile=")
        .doesNotContain(Files.readString(home.resolve("secrets/admin.token")));
  }

  @Test
  void theDoctorTellsWorkingLocationsFromBrokenOnes() throws Exception {
    Files.writeString(Files.createDirectories(scratch.resolve("files")).resolve("a.txt"), "a");
    String create = "CREATE EXTERNAL LOCATION %s URL '%s' WITH (STORAGE CREDENTIAL sandbox);";
    String locations =
        create.formatted("root", "s3://oldlake/")
            + create.formatted("files", scratch.resolve("files").toUri())
            + create.formatted("empty", "abfss://lake@oldlake.dfs.core.windows.net/empty")
            + create.formatted("container", "abfss://laek@oldlake.dfs.core.windows.net/")
            + create.formatted("typo", "s3://oldlaek/data");
    Run.lakegate(scratch, "sql", "--home=" + home, "-e", locations).expect(0);

    assertThat(doctor().expect(1).out())
        .contains(
            "OK    Spark: spark-core_2.13 4.1.2",
            "OK    Delta",
            "OK    Sign-in",
            "OK    S3 jar: hadoop-aws 3.4.2",
            "OK    Location root",
            "OK    Location files",
            "OK    Location sandbox_managed",
            "OK    Location empty",
            "FAIL  Location container",
            "FAIL  Location typo");
  }

  @ParameterizedTest
  @CsvSource({
    "--conf=spark.lakegate.token=wrong, FAIL  Sign-in: [UNAUTHENTICATED]",
    "--uri=ftp://127.0.0.1, FAIL  Server: [INVALID_CONFIGURATION]"
  })
  void theDoctorNamesWhatKeepsItFromTheCatalog(String option, String finding) throws Exception {
    assertThat(doctor(option).expect(1).out()).contains(finding).doesNotContain("Location");
  }

  private static Path pyspark() {
    return Programs.conda("pyspark", "pyspark=4.1.2");
  }

  private static Run doctor(String... options) throws Exception {
    Path python = pyspark().resolve("bin");
    String spark =
        new Run(scratch, List.of(python + "/python", python + "/find_spark_home.py"))
            .expect(0)
            .out()
            .strip();
    List<String> command =
        new ArrayList<>(
            List.of(
                Run.LAKEGATE,
                "doctor",
                "--spark-home=" + spark,
                "--properties-file=" + home + "/spark.conf"));
    command.addAll(List.of(options));
    return new Run(scratch, command);
  }

  @Test
  void aSecondSandboxOnTheHomeIsRefused() throws Exception {
    assertThat(Run.lakegate(scratch, "sandbox", "--home=" + home).expect(1).err())
        .hasLineCount(1)
        .contains("Another sandbox is running");
  }

  @Test
  void theShellJoinsTheSandboxAndSurvivesACancelledStatement() throws Exception {
    String python = pyspark().resolve("bin/python").toString();
    // A build that runs in the background ignores Ctrl-C, and its children would inherit that.
    String inTerminal =
        "import pty, signal, sys; signal.signal(signal.SIGINT, signal.SIG_DFL); pty.spawn(sys.argv[1:])";
    try (Run shell =
        new Run(
            scratch,
            List.of(
                "env",
                "TERM=xterm",
                python,
                "-c",
                inTerminal,
                Run.LAKEGATE,
                "sql",
                "--home=" + home))) {
      shell.awaitOutput("lakegate>").type("SELECT 6 *\n7 AS answer;\n").awaitOutput("|     42 |");
      shell.type("SELECT 'go' || 'ing'; SELECT sum(id % 7) FROM range(9999999999999);\n");
      shell.awaitOutput("| going").type("\u0003").awaitOutput("[CANCELLED]");
      shell.type("SHOW CATALOGS;\n").awaitOutput("| main");
      shell.type("CREATE SCHEMA `raw-eu`; CREATE VOLUME `raw-eu`.inbox;\n");
      shell.type("CREATE VIEW `raw-eu`.lines AS SELECT 21 * 3 AS quantity; SELECT 5 * 111;\n");
      shell.awaitOutput(" 555 |");
      shell.type("sele\t * FROM mai\traw\tli\t WHERE quan\t > 0;\n").awaitOutput("|       63 |");
      shell.type("SELECT '/Vol\tma\traw\t\t' AS path;\n");
      shell.awaitOutput("| /Volumes/main/raw-eu/inbox/ |");
      shell.type("exit\n").expect(0);
    }
    assertThat(scratch.resolve("user/.lakegate/history")).content().contains("SHOW CATALOGS;");
  }
}
