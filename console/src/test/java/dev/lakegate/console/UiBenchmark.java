package dev.lakegate.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.lakegate.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The page on a growing local lake, through its HTTP API and in Chromium. The baseline is the
 * statement that gives the same answer, straight on a SparkSession in a JVM that is just as warm.
 */
class UiBenchmark {
  /** The other benchmarks' folder of rows, from which their module makes the table and the plot. */
  private static final Path ROWS = Path.of("../integration-tests/target/benchmark/UiBenchmark.tsv");

  private static final double SCALE =
      Double.parseDouble(System.getProperty("lakegate.bench.scale", "1"));

  /** With fewer, the page has nothing to turn. */
  private static final int FEWEST_TABLES = 60;

  /** The page lists no more. */
  private static final int MOST_FILES = 200_000;

  private static final String TABLE =
      """
      {"catalog_name": "main", "schema_name": "default", "name": "%1$s", "table_type": "EXTERNAL",
       "data_source_format": "CSV", "storage_location": "%2$s/%1$s", "columns": []}
      """;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<String> rows = new ArrayList<>();

  private record Size(int tables, int files, int rows) {
    static Size of(int tables) {
      return new Size(tables, Math.min(MOST_FILES, 20 * tables), 200 * tables);
    }
  }

  /** An input, and the seconds that a SparkSession takes over it. */
  private record Baseline(String input, double seconds) {}

  @Test
  void manyTablesAndFiles(@TempDir Path scratch) throws Exception {
    try (Sandbox sandbox = Sandbox.builder().start()) {
      Path token = Files.writeString(scratch.resolve("token"), sandbox.token(Sandbox.ADMIN));
      // With the JVM's own options, as a user has them, and not the tests'.
      List<String> ui =
          List.of(
              "env",
              "LAKEGATE_JAVA_OPTS=",
              Run.LAKEGATE,
              "ui",
              "--uri=" + sandbox.catalogUri(),
              "--conf=spark.lakegate.tokenFile=" + token);
      Map<String, String> settings = new HashMap<>(sandbox.sparkConf(Sandbox.ADMIN));
      settings.putAll(PageEngine.localSettings());
      try (Run command = new Run(scratch, ui);
          SparkSession spark = LocalSpark.start(settings);
          WebPage page = new WebPage(command)) {
        Size made = Size.of(0);
        for (Size size : sizes()) {
          grow(sandbox, spark, made, size);
          if (made.tables() == 0) {
            measure(page, spark, size, (int) Math.ceil(10 * Math.min(1, 10 * SCALE)));
            rows.clear();
          }
          measure(page, spark, size, 3);
          made = size;
        }
      }
    }
    Files.createDirectories(ROWS.getParent());
    Files.write(ROWS, rows);
  }

  private static List<Size> sizes() {
    return Stream.of(500, 5_000)
        .map(tables -> Size.of((int) Math.max(FEWEST_TABLES, tables * SCALE)))
        .distinct()
        .toList();
  }

  private static String table(int number) {
    return "t%06d".formatted(number);
  }

  private static String file(int number) {
    return "%06d.csv".formatted(number);
  }

  private static String count(int number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  private void grow(Sandbox sandbox, SparkSession spark, Size from, Size to) throws IOException {
    Path lake = sandbox.home().resolve("lakes/oldlake");
    Path folder = Files.createDirectories(lake.resolve("files"));
    for (int i = from.files(); i < to.files(); i++) {
      Files.writeString(folder.resolve(file(i)), "id\n1\n");
    }
    Stream.of(
            "CREATE EXTERNAL LOCATION IF NOT EXISTS lake URL 'file://%s' WITH (CREDENTIAL sandbox)"
                .formatted(lake),
            "CREATE EXTERNAL VOLUME IF NOT EXISTS main.default.files LOCATION 'file://%s'"
                .formatted(folder),
            "CREATE SCHEMA IF NOT EXISTS main.data",
            "CREATE TABLE main.data.orders%1$d AS SELECT id, rand(1) AS price, uuid() AS code FROM range(%1$d)"
                .formatted(to.rows()))
        .forEach(spark::sql);
    IntStream.range(from.tables(), to.tables())
        .parallel()
        .forEach(i -> register(sandbox, TABLE.formatted(table(i), "file://" + lake)));
  }

  /** Through the catalog's API, as SQL would take minutes. */
  private void register(Sandbox sandbox, String table) {
    URI tables = sandbox.catalogUri().resolve("/api/2.1/unity-catalog/tables");
    HttpRequest request =
        HttpRequest.newBuilder(tables)
            .header("Authorization", "Bearer " + sandbox.token(Sandbox.ADMIN))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(table))
            .build();
    HttpResponse<String> response =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }

  private void measure(WebPage page, SparkSession spark, Size size, int runs) throws Exception {
    Api api = new Api(page, spark, runs);
    String tables = count(size.tables()) + " tables";
    String inventory = "SELECT * FROM system.information_schema.tables WHERE ";
    Baseline schema =
        api.compare(
            "list a schema",
            tables,
            inventory + "table_catalog = 'main' AND table_schema = 'default'",
            size.tables());
    Baseline search =
        api.compare("search", tables, inventory + "table_name LIKE '%" + table(1) + "%'", 1);
    Baseline folder =
        api.compare(
            "list a folder",
            count(size.files()) + " files",
            "LIST '/Volumes/main/default/files/' LIMIT " + MOST_FILES,
            size.files());
    String orders = "main.data.orders" + size.rows();
    String input = count(size.rows()) + " rows";
    api.compare("preview a table", input, "SELECT * FROM " + orders + " LIMIT 50", 50);
    api.compare("profile a table", input, "PROFILE TABLE " + orders, 3);
    browse(page, size, schema, search, folder);
  }

  private final class Api {
    private final WebPage page;
    private final SparkSession spark;
    private final int runs;

    Api(WebPage page, SparkSession spark, int runs) {
      this.page = page;
      this.spark = spark;
      this.runs = runs;
    }

    Baseline compare(String what, String input, String sql, int expected) throws Exception {
      double ours = median(() -> page.outcome(sql).path("rows").size(), expected);
      Baseline baseline =
          new Baseline(input, median(() -> spark.sql(sql).collectAsList().size(), expected));
      report("Page's API, " + what, ours, baseline);
      return baseline;
    }

    private double median(Callable<Integer> countRows, int expected) throws Exception {
      double[] seconds = new double[runs];
      for (int run = 0; run < runs; run++) {
        long start = System.nanoTime();
        assertThat(countRows.call()).isEqualTo(expected);
        seconds[run] = (System.nanoTime() - start) / 1e9;
      }
      Arrays.sort(seconds);
      return seconds[runs / 2];
    }
  }

  private void browse(WebPage page, Size size, Baseline schema, Baseline search, Baseline folder) {
    page.open("catalog?kind=catalog&path=main");
    page.see(page.table("Contents"), "default");
    page.browser()
        .evaluate(
            "void new PerformanceObserver(tasks => tasks.getEntries().forEach("
                + "task => window.freeze = Math.max(window.freeze, task.duration))).observe({type: 'longtask'})");
    Locator tree = page.browser().locator(".tree");
    Locator main = page.browser().locator("main");
    Locator box = page.field("Search the catalog");

    String entries = "of " + count(size.tables() + 1);
    time(page, "open a schema", schema, tree.getByText("default")::click, main, entries);
    page.screenshot("many-tables");
    String lastTable = table(size.tables() - 1);
    time(page, "go to the tree's end", schema, () -> tree.press("End"), tree, lastTable);
    String first = table(size.tables() / 2);
    time(page, "first search", search, () -> box.fill(first), tree, first);
    String next = table(size.tables() / 3);
    time(page, "next search", search, () -> box.fill(next), tree, next);

    box.fill("files");
    String files = "of " + count(size.files());
    time(page, "open a folder", folder, tree.getByText("files")::click, main, files);
    page.screenshot("many-files");
    Locator last = page.role(AriaRole.BUTTON, "Rows: last page");
    time(page, "go to the last page", folder, last::click, main, file(size.files() - 1));
    String wanted = file(size.files() / 2);
    time(page, "filter files", folder, () -> page.field("Filter Files").fill(wanted), main, wanted);
  }

  private void time(
      WebPage page, String what, Baseline baseline, Runnable action, Locator where, String result) {
    page.browser().evaluate("window.freeze = 0");
    long start = System.nanoTime();
    action.run();
    page.see(where, result);
    report("Page in Chromium, " + what, (System.nanoTime() - start) / 1e9, baseline);
    // The observer hears of a task only after it has ended.
    Object freeze =
        page.browser().evaluate("new Promise(done => setTimeout(() => done(window.freeze), 200))");
    System.out.println("Longest freeze: " + freeze + " ms");
  }

  private void report(String feature, double seconds, Baseline baseline) {
    String row =
        "%s\t%s\t%s\tSQL on a SparkSession\t%s"
            .formatted(feature, baseline.input(), seconds, baseline.seconds());
    System.out.println(row);
    rows.add(row);
  }
}
