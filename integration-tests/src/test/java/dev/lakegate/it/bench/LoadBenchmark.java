package dev.lakegate.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** COPY INTO and read_files, beside Spark's own readers and inference. No request is delayed. */
class LoadBenchmark extends Bench {
  private static final int WIDE_COLUMNS = 60;
  private static final Map<String, String> CSV = Map.of("header", "true", "inferSchema", "true");
  private static final int SMALL_FILE_BYTES = 8 << 10;
  private static final String HEADER = "id,customer,city,quantity,price,paid,day,at\n";
  private static final List<String> CITIES =
      List.of("Berlin", "São Paulo", "Kyoto", "Lagos", "Washington, D.C.");

  @ParameterizedTest
  @CsvSource({"csv", "json"})
  void oneLargeFile(String format) throws IOException {
    Map<String, String> options =
        format.equals("csv") ? CSV : Map.of("inferTimestamp", "true", "prefersDecimal", "true");
    Loads loads = new Loads(Lake.on(Storage.LOCAL), format, options);
    for (int kib : ladder(1 << 20, 3)) {
      write(loads.lake(), "$url/in" + kib + "/a." + format, format, kib * 1024L, 0);
      loads.compare("one " + format.toUpperCase(Locale.ROOT) + " file", mebibytes(kib), "in" + kib);
    }
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, local, 2000, 3", "S3, MinIO, 200, 2"})
  void manySmallFiles(Storage storage, String store, int most, int rungs) throws IOException {
    Loads loads = new Loads(Lake.on(storage), "csv", CSV);
    for (int files : ladder(most, rungs)) {
      for (int file = 0; file < files; file++) {
        write(loads.lake(), "$url/in" + files + "/" + file + ".csv", "csv", SMALL_FILE_BYTES, file);
      }
      loads.compare("small CSV files, " + store, counted(files, "files"), "in" + files);
    }
  }

  @Test
  void wideCsv() {
    Map<String, String> options = new HashMap<>(CSV);
    options.putAll(Map.of("multiLine", "true", "escape", "\"", "compression", "gzip"));
    wideFiles("wide multi-line CSV, gzipped", "csv", options, 50_000);
  }

  @Test
  void wideXml() {
    wideFiles("wide XML", "xml", Map.of("rowTag", "order"), 20_000);
  }

  @Test
  void wideParquet() {
    wideFiles("wide Parquet", "parquet", Map.of(), 200_000);
  }

  @Test
  void readFiles() throws IOException {
    Lake lake = Lake.on(Storage.LOCAL);
    List<Integer> sizes = ladder(100 << 10, 2);
    for (int kib : sizes) {
      String file = lake.expand("$url/" + kib + ".csv");
      write(lake, file, "csv", kib * 1024L, 0);
      Map<String, Function<Dataset<Row>, Object>> queries = new TreeMap<>();
      queries.put("first 50 rows", rows -> rows.limit(50).collectAsList().size());
      queries.put("aggregate", rows -> rows.selectExpr("sum(quantity)", "max(customer)").first());
      int warmUps = kib == sizes.get(0) ? 2 : 0;
      queries.forEach(
          (name, query) -> {
            Set<Object> answers = new HashSet<>();
            Function<Supplier<Dataset<Row>>, Double> time =
                rows ->
                    medianOf(
                        warmUps, 1, run -> seconds(() -> answers.add(query.apply(rows.get()))));
            double ours = time.apply(() -> lake.sql("SELECT * FROM read_files('" + file + "')"));
            double theirs = time.apply(() -> lake.spark().read().options(CSV).csv(file));
            assertThat(answers).hasSize(1);
            report("read_files, " + name, mebibytes(kib), ours, "spark.read", theirs);
          });
    }
  }

  private static String mebibytes(int kib) {
    return Results.rounded(kib / 1024.0) + " MiB";
  }

  /** Four files that Spark writes, with quotes and line breaks in their text. */
  private static void wideFiles(String kind, String format, Map<String, String> options, int most) {
    List<String> values =
        List.of(
            "xxhash64(id, $i) % 100000",
            "CAST(pmod(hash(id, $i), 1000000) / 100 AS DECIMAL(18, 2))",
            "concat('Said \"', hash(id, $i), '\",\\nthen left')",
            "date_add(DATE'2020-01-01', pmod(hash(id, $i), 2000))",
            "if(hash(id, $i) % 3 = 0, NULL, concat('tag', id % 50))");
    String[] columns =
        IntStream.range(0, WIDE_COLUMNS)
            .mapToObj(i -> (values.get(i % values.size()) + " AS c$i").replace("$i", "" + i))
            .toArray(String[]::new);
    Lake lake = Lake.on(Storage.LOCAL);
    Loads loads = new Loads(lake, format, options);
    for (int rows : ladder(most, 2)) {
      Dataset<Row> data = lake.spark().range(0, rows, 1, 4).selectExpr(columns);
      data.write().format(format).options(options).save(lake.expand("$url/in" + rows));
      loads.compare(kind, counted(rows, "rows"), "in" + rows);
    }
  }

  /** Loads of one format into managed tables. The options are for Spark: COPY INTO gets none. */
  private record Loads(Lake lake, String format, Map<String, String> options) {
    void compare(String kind, String input, String folder) {
      if (lake.collect("SHOW TABLES IN $s").isEmpty()) {
        warmUp(
            2,
            run -> {
              byCopy(folder, "warm" + run);
              bySpark(folder, "warm" + run);
            });
      }
      double ours = byCopy(folder, folder);
      double theirs = bySpark(folder, folder);
      assertThat(digest("spark_" + folder)).isEqualTo(digest("copy_" + folder));
      report("COPY INTO, " + kind, input, ours, "spark.read and saveAsTable", theirs);
    }

    private double byCopy(String folder, String table) {
      String copy = "COPY INTO $s.copy_%s FROM '$url/%s' FILEFORMAT = %s";
      return seconds(() -> lake.run(copy.formatted(table, folder, format)));
    }

    /** Spark's own inference, cast to the types that COPY INTO chose. */
    private double bySpark(String folder, String table) {
      StructType types = loaded("copy_" + table).schema();
      return seconds(
          () ->
              lake.spark()
                  .read()
                  .format(format)
                  .options(options)
                  .load(lake.expand("$url/" + folder))
                  .to(types)
                  .write()
                  .saveAsTable(lake.expand("$s.spark_" + table)));
    }

    private Row digest(String table) {
      return loaded(table).selectExpr("count(*)", "bit_xor(xxhash64(*))").first();
    }

    private Dataset<Row> loaded(String table) {
      return lake.sql("TABLE $s." + table).drop("_rescued_data");
    }
  }

  private static void write(Lake lake, String path, String format, long bytes, int seed)
      throws IOException {
    Random random = new Random(seed);
    boolean csv = format.equals("csv");
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(lake.raw().fs().create(lake.path(path)), UTF_8), 1 << 16)) {
      out.write(csv ? HEADER : "");
      for (long written = 0, id = seed * 1000L; written < bytes; id++) {
        String customer = "customer-" + random.nextInt(1_000_000);
        String city = CITIES.get(random.nextInt(CITIES.size()));
        int quantity = random.nextInt(100);
        String price = BigDecimal.valueOf(100 + random.nextInt(1_000_000), 2).toString();
        boolean paid = random.nextBoolean();
        String at = Instant.ofEpochSecond(1_700_000_000L + random.nextInt(60_000_000)).toString();
        String day = at.substring(0, 10);
        String line =
            csv
                ? id + "," + customer + ",\"" + city + "\"," + quantity + "," + price + "," + paid
                    + "," + day + "," + at + "\n"
                : "{\"id\":"
                    + id
                    + ",\"customer\":\""
                    + customer
                    + "\",\"city\":\""
                    + city
                    + "\",\"quantity\":"
                    + quantity
                    + ",\"price\":"
                    + price
                    + ",\"paid\":"
                    + paid
                    + ",\"day\":\""
                    + day
                    + "\",\"at\":\""
                    + at
                    + "\"}\n";
        out.write(line);
        written += line.length();
      }
    }
  }
}
