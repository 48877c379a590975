package dev.lakegate.it.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Keeps each benchmark's rows in a file of its own under {@code target/benchmark}, and gathers all
 * of them into {@code benchmark.md} and {@code benchmark.svg} beside that folder.
 */
public final class Results {
  private static final Path FOLDER = Path.of("target", "benchmark");
  private static final String HEADER =
      """
      | Feature | Input | Lakegate | Baseline | Its time | Ratio |
      |---|---|--:|---|--:|--:|
      """;

  /** Times are in seconds. A file has these fields in order, with tabs between them. */
  record Row(String feature, String input, double ours, String baseline, double theirs) {
    static Row parse(String line) {
      String[] cells = line.split("\t");
      return new Row(
          cells[0], cells[1], Double.parseDouble(cells[2]), cells[3], Double.parseDouble(cells[4]));
    }

    String line() {
      return feature + "\t" + input + "\t" + ours + "\t" + baseline + "\t" + theirs + "\n";
    }

    double ratio() {
      return theirs / ours;
    }

    String markdown() {
      return "| %s | %s | %s | %s | %s | %s× |"
          .formatted(feature, input, time(ours), baseline, time(theirs), rounded(ratio()));
    }

    private static String time(double seconds) {
      return seconds < 1 ? rounded(1000 * seconds) + " ms" : rounded(seconds) + " s";
    }
  }

  private Results() {}

  /** The build calls this last, as the console's benchmark only writes its file. */
  public static void main(String[] arguments) throws IOException {
    gather();
  }

  static String rounded(double number) {
    return String.format(
        Locale.ROOT, number < 10 ? "%.2f" : number < 100 ? "%.1f" : "%.0f", number);
  }

  static void clear(String benchmark) throws IOException {
    Files.writeString(Files.createDirectories(FOLDER).resolve(benchmark + ".tsv"), "");
  }

  static void add(String benchmark, Row row) {
    System.out.println(row.markdown());
    try {
      Files.writeString(FOLDER.resolve(benchmark + ".tsv"), row.line(), StandardOpenOption.APPEND);
      gather();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void gather() throws IOException {
    Map<String, List<Row>> cases = new LinkedHashMap<>();
    try (Stream<Path> files = Files.list(Files.createDirectories(FOLDER))) {
      for (Path file : files.sorted().toList()) {
        for (Row row : Files.readAllLines(file).stream().map(Row::parse).toList()) {
          // A baseline may say in brackets how it was timed at one size.
          String label = row.feature() + " — " + row.baseline().replaceFirst(" \\(.*\\)$", "");
          cases.computeIfAbsent(label, key -> new ArrayList<>()).add(row);
        }
      }
    }
    Files.writeString(
        FOLDER.resolveSibling("benchmark.md"),
        cases.values().stream()
            .flatMap(List::stream)
            .map(Row::markdown)
            .collect(joining("\n", HEADER, "\n")));
    Files.writeString(FOLDER.resolveSibling("benchmark.svg"), Plot.draw(cases));
  }
}
