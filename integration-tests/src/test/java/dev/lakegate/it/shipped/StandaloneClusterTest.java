package dev.lakegate.it.shipped;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.Program;
import dev.lakegate.it.StockSpark;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A master and two workers, whose Spark has no Avro module. Lakegate comes by --packages. */
class StandaloneClusterTest extends ShippedTest {
  private static final String IVY_SETTINGS =
      """
      <ivysettings>
        <settings defaultResolver="files"/>
        <resolvers>
          <chain name="files" returnFirst="true">
            <ibiblio name="lakegate" m2compatible="true" root="%s"/>
            <ibiblio name="others" m2compatible="true" root="%s"/>
          </chain>
        </resolvers>
      </ivysettings>
      """;

  @Test
  @SuppressWarnings("try")
  void aJavaJobLoadsEveryFormatAndClonesOnBothWorkers() throws Exception {
    StockSpark spark = new StockSpark(folder);
    Lake lake = Lake.on(Storage.S3);
    try (Program master = daemon(spark, "master", "master.Master")) {
      fillVolume(lake);
      String url = master.await("Starting Spark master at (spark://127.0.0.1:\\d+)\\s");
      try (Program first = worker(spark, "first", url);
          Program second = worker(spark, "second", url)) {
        assertThat(submit(spark, url, lake))
            .contains(
                "found dev.lakegate#lakegate-spark;",
                "1 artifacts copied",
                "csv: 2 rows, 1 rescued",
                "xml: 1 rows, 0 rescued",
                "avro: 1 rows, 0 rescued");
      }
    }
    assertThat(lake.rows("SELECT id FROM $s.loaded")).containsExactly("1", "2", "3", "4");
    assertThat(lake.rows("SELECT * FROM $s.copy"))
        .containsExactly("executor 0 saw 5 bytes", "executor 1 saw 5 bytes");
  }

  private static void fillVolume(Lake lake) {
    lake.run("CREATE VOLUME $s.v");
    lake.write("$vol/v/csv/a.csv", "id\n1\n");
    lake.write("$vol/v/csv/b.csv", "id,n\n2,1,extra\n");
    lake.write("$vol/v/xml/a.xml", "<r><a><id>3</id></a></r>");
    lake.sql("SELECT 4 AS id").write().format("avro").save(lake.expand("$vol/v/avro"));
  }

  private Program worker(StockSpark spark, String name, String master) throws IOException {
    return daemon(
        spark,
        name,
        "worker.Worker",
        "--cores",
        "1",
        "--memory",
        "1g",
        "--work-dir",
        folder + "/" + name,
        master);
  }

  private static Program daemon(StockSpark spark, String name, String type, String... more)
      throws IOException {
    Stream<String> common =
        Stream.of(
            "org.apache.spark.deploy." + type,
            "--host",
            "127.0.0.1",
            "--port",
            "0",
            "--webui-port",
            "0");
    return spark.start(
        name + ".log",
        "spark-class",
        Map.of(),
        Stream.concat(common, Stream.of(more)).toArray(String[]::new));
  }

  private String submit(StockSpark spark, String master, Lake lake) throws Exception {
    Path repository = Artifacts.installInto(folder.resolve("repository"), projectRoot());
    Path ivySettings =
        Files.writeString(
            folder.resolve("ivysettings.xml"),
            IVY_SETTINGS.formatted(repository.toUri(), Artifacts.thirdParties()));
    Map<String, String> conf = settings(sandbox());
    conf.put("spark.master", master);
    conf.put("spark.jars", StockSpark.deltaJars());
    conf.put("spark.jars.ivy", folder.resolve("ivy").toString());
    conf.put("spark.jars.ivySettings", ivySettings.toString());
    // The job starts once both executors are there, so that each gets one of two tasks.
    conf.put("spark.cores.max", "2");
    conf.put("spark.serializer", "org.apache.spark.serializer.KryoSerializer");
    conf.put("spark.scheduler.minRegisteredResourcesRatio", "1");
    conf.put("spark.scheduler.maxRegisteredResourcesWaitingTime", "5min");
    return spark
        .start(
            "driver.log",
            "spark-submit",
            conf,
            "--packages",
            "dev.lakegate:lakegate-spark:" + Artifacts.version(),
            "--class",
            LoadJob.class.getName(),
            jobJar().toString(),
            lake.expand("$s"),
            lake.expand("$vol/v"))
        .expect(0);
  }

  private Path jobJar() throws IOException {
    Path file = folder.resolve("job.jar");
    String name = LoadJob.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file));
        InputStream bytes = LoadJob.class.getResourceAsStream("/" + name)) {
      jar.putNextEntry(new JarEntry(name));
      bytes.transferTo(jar);
    }
    return file;
  }
}
