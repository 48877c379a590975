package dev.lakegate.it.bench;

import static java.util.stream.Collectors.joining;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;

/**
 * An external Delta table with at least the columns id, customer and text, whose ids count from 0.
 * Each shape and size is written once in a JVM, to MinIO, and shared: change only a {@link #copy}.
 */
record Input(String name, String url, String partitioning, long files, long bytes, long rows) {
  private static final Map<String, Input> WRITTEN = new HashMap<>();
  private static final int SMALL_FILE_KIB = 68;
  private static final int LARGE_FILES = 16;
  private static final int EXTRA_COLUMNS = 36;
  private static final List<Integer> ROWS_IN_COMMITS = List.of(10_000, 200, 600);

  /** Up to 1,000 small files of one size. */
  static List<Input> smallFiles(int rungs) {
    return Bench.ladder(1000, rungs).stream().map(files -> even(files, SMALL_FILE_KIB)).toList();
  }

  /** Up to 1 GiB, in few files. */
  static List<Input> largeFiles() {
    return Bench.ladder(65_536, 2).stream().map(kibEach -> even(LARGE_FILES, kibEach)).toList();
  }

  /** Forty columns and up to 30 commits, in partitions and files of very unequal size. */
  static List<Input> skewed() {
    return Bench.ladder(30, 2).stream().map(Input::skewed).toList();
  }

  private static Input even(int files, int kibEach) {
    return written("", List.of(Bench.rows(files, kibEach)));
  }

  private static Input skewed(int commits) {
    String extra =
        IntStream.range(0, EXTRA_COLUMNS)
            .mapToObj(
                column ->
                    List.of("xxhash64(id, %1$d) %% 500", "rand(%1$d)", "concat('v', id %% %1$d)")
                            .get(column % 3)
                            .formatted(column)
                        + " AS c"
                        + column)
            .collect(joining(", "));
    List<String> queries = new ArrayList<>();
    for (int commit = 0, id = 0; commit < commits; commit++) {
      int end = id + ROWS_IN_COMMITS.get(commit % ROWS_IN_COMMITS.size());
      queries.add(
          """
          SELECT id, id %% 1000 AS customer, concat(uuid(), uuid(), uuid()) AS text, %s,
            int(log2(1 + pmod(hash(id), 255))) AS day FROM range(%d, %d, 1, 1)
          """
              .formatted(extra, id, end));
      id = end;
    }
    return written("PARTITIONED BY (day)", queries);
  }

  private static Input written(String partitioning, List<String> commits) {
    return WRITTEN.computeIfAbsent(
        String.join(";", commits),
        key -> {
          Lake lake = Lake.on(Storage.S3);
          lake.run("CREATE TABLE $s.t " + partitioning + " LOCATION '$url/t' AS " + commits.get(0));
          commits.stream().skip(1).forEach(query -> lake.run("INSERT INTO $s.t " + query));
          return of(lake, partitioning);
        });
  }

  private static Input of(Lake lake, String partitioning) {
    Row detail = lake.row("DESCRIBE DETAIL $s.t");
    return new Input(
        lake.expand("$s.t"),
        lake.expand("$url/t"),
        partitioning,
        detail.<Long>getAs("numFiles"),
        detail.<Long>getAs("sizeInBytes"),
        lake.row("SELECT count(*) FROM $s.t").getLong(0));
  }

  Input copy(Storage storage) {
    Lake lake = Lake.on(storage);
    lake.run("CREATE TABLE $s.t DEEP CLONE " + name + " LOCATION '$url/t'");
    return of(lake, partitioning);
  }

  String label() {
    return Bench.counted(files, "files") + ", " + Results.rounded(bytes / 1048576.0) + " MiB";
  }
}
