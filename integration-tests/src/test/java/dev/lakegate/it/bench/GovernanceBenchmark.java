package dev.lakegate.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.Rest;
import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

/**
 * Statements on the catalog's objects, one after another, beside the REST calls that do the same.
 */
class GovernanceBenchmark extends Bench {
  private static final String ROLE = "arn:aws:iam::000000000000:role/benchmark";

  private final Lake lake = Lake.on(Storage.LOCAL);
  private final Rest rest = new Rest(sandbox());

  /** Each part takes the object's name; the SQL has it as {@code $n}. */
  private record Step(
      String feature, String sql, Consumer<String> byHand, Consumer<String> check) {}

  @Test
  void fromCreateToDrop() {
    for (boolean bySql : List.of(true, false)) {
      warmUp(10, run -> steps().forEach(step -> time(step, "warm" + run, 1, bySql)));
    }
    for (int objects : ladder(20, 2)) {
      for (Step step : steps()) {
        report(
            step.feature(),
            counted(objects, "objects"),
            time(step, "of" + objects, objects, true),
            "REST calls by hand",
            time(step, "of" + objects, objects, false));
      }
    }
  }

  @Test
  void validation() {
    Lake s3 = Lake.on(Storage.S3);
    FileSystem store = s3.raw().fs();
    double ours =
        timed(
            3,
            5,
            run ->
                assertThat(s3.collect("VALIDATE EXTERNAL LOCATION $c"))
                    .allMatch(check -> check.getAs("result").equals("PASS")));
    double theirs = timed(3, 5, run -> probe(store, s3.path("$url/probe/file")));
    report("VALIDATE", "1 location", ours, "the same calls on S3A", theirs);
  }

  private static void probe(FileSystem store, Path file) {
    try {
      store.create(file).close();
      assertThat(store.listStatus(file.getParent())).hasSize(1);
      store.open(file).close();
      store.delete(file.getParent(), true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private double time(Step step, String round, int objects, boolean bySql) {
    List<String> names =
        IntStream.range(0, objects)
            .mapToObj(object -> lake.name() + "_" + round + "_" + bySql + object)
            .toList();
    Consumer<String> work =
        bySql ? name -> lake.run(step.sql().replace("$n", name)) : step.byHand();
    double seconds = delayed(() -> names.forEach(work));
    names.forEach(step.check());
    return seconds;
  }

  private List<Step> steps() {
    return List.of(
        create(
            "STORAGE CREDENTIAL",
            "$n TYPE AWS_IAM_ROLE OPTIONS (role_arn = '" + ROLE + "')",
            "credentials/$n",
            name ->
                Map.of(
                    "name", name, "purpose", "STORAGE", "aws_iam_role", Map.of("role_arn", ROLE))),
        create(
            "EXTERNAL LOCATION",
            "$n URL '$url-$n' WITH (STORAGE CREDENTIAL sandbox)",
            "external-locations/$n",
            name ->
                Map.of(
                    "name",
                    name,
                    "url",
                    lake.expand("$url-" + name),
                    "credential_name",
                    "sandbox")),
        create(
            "CATALOG",
            "$n MANAGED LOCATION '$url/$n'",
            "catalogs/$n",
            name -> Map.of("name", name, "storage_root", lake.expand("$url/" + name))),
        create("SCHEMA", "$n.s", "schemas/$n.s", name -> Map.of("catalog_name", name, "name", "s")),
        create(
            "VOLUME",
            "$n.s.v",
            "volumes/$n.s.v",
            name ->
                Map.of(
                    "catalog_name",
                    name,
                    "schema_name",
                    "s",
                    "name",
                    "v",
                    "volume_type",
                    "MANAGED")),
        new Step(
            "CREATE VIEW",
            "CREATE VIEW $n.s.w AS SELECT 1 AS id",
            name -> rest.createView(name, "s", "w", "SELECT 1 AS id"),
            name ->
                assertThat(rest.get("tables/" + name + ".s.w").toString()).contains("SELECT 1")),
        new Step(
            "GRANT",
            "GRANT USE CATALOG ON CATALOG $n TO `" + Sandbox.ANALYST + "`",
            name ->
                rest.patch(
                    "permissions/catalog/" + name,
                    Map.of(
                        "changes",
                        List.of(
                            Map.of(
                                "principal",
                                Sandbox.ANALYST,
                                "add",
                                List.of("USE CATALOG"),
                                "remove",
                                List.of())))),
            name ->
                assertThat(rest.get("permissions/catalog/" + name).toString())
                    .contains(Sandbox.ANALYST)),
        new Step(
            "SHOW GRANTS",
            "SHOW GRANTS ON CATALOG $n",
            name -> rest.get("permissions/catalog/" + name),
            name ->
                assertThat(lake.rows("SHOW GRANTS ON CATALOG " + name))
                    .anyMatch(row -> row.contains(Sandbox.ANALYST))),
        new Step(
            "COMMENT ON",
            "COMMENT ON CATALOG $n IS 'timed'",
            name -> rest.patch("catalogs/" + name, Map.of("comment", "timed")),
            name -> assertThat(rest.get("catalogs/" + name).toString()).contains("timed")),
        new Step(
            "ALTER VOLUME",
            "ALTER VOLUME $n.s.v RENAME TO $n.s.renamed",
            name -> rest.patch("volumes/" + name + ".s.v", Map.of("new_name", "renamed")),
            name ->
                assertThat(rest.get("volumes/" + name + ".s.renamed").toString()).contains(name)),
        new Step(
            "DESCRIBE EXTERNAL LOCATION",
            "DESCRIBE EXTERNAL LOCATION $n",
            name -> rest.get("external-locations/" + name),
            name ->
                assertThat(lake.rows("DESCRIBE EXTERNAL LOCATION " + name))
                    .anyMatch(row -> row.contains(name))),
        new Step(
            "DROP a catalog, location and credential",
            "DROP CATALOG $n CASCADE;\nDROP EXTERNAL LOCATION $n;\nDROP STORAGE CREDENTIAL $n",
            name -> {
              rest.delete("catalogs/" + name + "?force=true");
              rest.delete("external-locations/" + name);
              rest.delete("credentials/" + name);
            },
            name ->
                Stream.of("catalogs/", "external-locations/", "credentials/")
                    .forEach(
                        kind -> Lake.failure(() -> rest.get(kind + name)).contains("NOT_FOUND"))));
  }

  private Step create(
      String kind, String definition, String path, Function<String, Map<String, Object>> body) {
    return new Step(
        "CREATE " + kind,
        "CREATE " + kind + " " + definition,
        name -> rest.post(path.substring(0, path.indexOf('/')), body.apply(name)),
        name -> assertThat(rest.get(path.replace("$n", name)).toString()).contains(name));
  }
}
