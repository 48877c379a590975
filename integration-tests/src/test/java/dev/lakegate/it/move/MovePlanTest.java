package dev.lakegate.it.move;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.it.Rest;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MovePlanTest extends MoveTest {
  private static MovingLake local() {
    return MovingLake.between(sandbox(), Storage.LOCAL, Storage.LOCAL);
  }

  @Test
  void aDryRunCountsFilesAndChangesNothing() throws IOException {
    MovingLake lake = local();
    lake.run("CREATE VOLUME $s.v;\nCREATE VIEW $s.one AS SELECT 1 AS id");
    lake.old().write("$vol/v/a", "12345");
    List<String> objects = lake.objects();
    assertThat(lake.rows("$move DRY RUN"))
        .hasSize(4)
        .anyMatch(
            row ->
                row.startsWith(
                    lake.expand("VOLUME,$s.v,copy files,1,5,null,Its writers cannot be fenced")))
        .contains(lake.expand("TABLE,$s.one,create again,null,null,null,null"));
    assertThat(lake.objects()).isEqualTo(objects);
    assertThat(lake.target().raw().files(lake.expand("$new"))).isEmpty();
  }

  @Test
  void whatCannotArriveWholeBlocksTheMove() throws IOException {
    MovingLake lake = local();
    lake.run(
        """
        CREATE TABLE $s.source LOCATION '$url/source' AS SELECT 1 AS id;
        CREATE TABLE $s.sink (id INT) USING csv LOCATION '$url/sink';
        CREATE EXTERNAL VOLUME $s.v LOCATION '$url/v';
        CREATE CATALOG $c_other MANAGED LOCATION '$new/other';
        CREATE SCHEMA $c_other.s;
        CREATE TABLE $c_other.s.shallow SHALLOW CLONE $s.source;
        CREATE VIEW $c_other.s.by_url AS SELECT * FROM delta.`$url/source`;
        """);
    lake.old()
        .write("$url/sink/_spark_metadata/0", lake.expand("v1\n{\"path\":\"$url/sink/part-0\"}"));
    lake.old().write(lake.expand("$new/v/theirs"), "text");
    new Rest(sandbox())
        .post(
            "models",
            Map.of("catalog_name", lake.old().name(), "schema_name", "s", "name", "churn"));
    Map<String, String> blockers = lake.blockers(lake.old());
    assertThat(blockers).hasSize(5);
    Map.of(
            "$s",
            "churn",
            "$s.sink",
            "file sink",
            "$s.v",
            "theirs",
            "$c_other.s.shallow",
            "shallow clone",
            "$c_other.s.by_url",
            "old URL")
        .forEach((name, reason) -> assertThat(blockers.get(lake.expand(name))).contains(reason));
    lake.refused("$move").contains("MOVE_BLOCKED", "DRY RUN");
    assertThat(lake.target().raw().files(lake.expand("$new/_lakegate_moves"))).isEmpty();
  }

  @Test
  void theGrantsThatThePlanAsksForAreEnough() {
    MovingLake lake = local();
    lake.run(
        """
        CREATE TABLE $s.managed (id INT);
        CREATE TABLE $s.external (id INT) LOCATION '$url/external';
        CREATE VOLUME $s.v;
        CREATE EXTERNAL VOLUME $s.elsewhere LOCATION '$new/stays';
        """);
    Lake user = lake.old().asUser();
    user.spark().conf().set("spark.lakegate.move.settleSeconds", "0");
    assertThat(lake.blockers(user).toString()).contains("external location");
    lake.run("GRANT READ FILES ON EXTERNAL LOCATION " + lake.target().name() + " TO $user");
    assertThat(lake.blockers(user).toString())
        .contains("hides from you", "GRANT READ METADATA ON METASTORE");
    lake.run("GRANT READ METADATA ON METASTORE TO $user");
    Pattern.compile("GRANT [^;]+;")
        .matcher(lake.blockers(user).toString())
        .results()
        .map(MatchResult::group)
        .distinct()
        .forEach(lake::run);
    List<String> objects = lake.objects();
    user.run(lake.expand("$move;\n$move ROLLBACK;\n$move"));
    // A table that the user cannot see may be a shallow clone of what FINALIZE drops.
    lake.run("REVOKE READ METADATA ON METASTORE FROM $user");
    user.refused(lake.expand("$move FINALIZE")).contains("hides objects from you");
    lake.run("GRANT READ METADATA ON METASTORE TO $user");
    user.run(lake.expand("$move FINALIZE"));
    assertThat(lake.objects()).isEqualTo(objects);
    lake.assertAllOn("newlake");
  }

  @Test
  void withoutHistoryLeavesOldFilesBehindAndSaysSo() {
    MovingLake lake = local();
    lake.run(
        """
        CREATE TABLE $s.t AS SELECT 1 AS id;
        INSERT OVERWRITE $s.t SELECT id FROM range(2, 5, 1, 1);
        DELETE FROM $s.t WHERE id = 3;
        """);
    assertThat(lake.rows("$move WITHOUT HISTORY DRY RUN").toString())
        .contains("copy current snapshot", "leaves 1 files", "Time travel");
    lake.move("WITHOUT HISTORY SYNC");
    lake.refused("$move").contains("WITHOUT HISTORY");
    lake.move("WITHOUT HISTORY");
    assertThat(lake.rows("SELECT * FROM $s.t")).containsExactly("2", "4");
    lake.refused("SELECT * FROM $s.t VERSION AS OF 0").contains("FILE_NOT_EXIST");
  }

  @Test
  void aSecondSyncCopiesOnlyWhatChangedAndARollbackKeepsLaterGrants() throws IOException {
    MovingLake lake = local();
    lake.run("CREATE VOLUME $s.v");
    // More than the driver copies by itself.
    IntStream.range(0, 300).forEach(file -> lake.old().write("$vol/v/" + file, "text"));
    assertThat(lake.row("$move SYNC").<Long>getAs("copied_files")).isEqualTo(300);
    lake.old().write("$vol/v/1", "TEXT");
    lake.old().fs("$vol").delete(lake.old().path("$vol/v/2"), false);
    lake.run(
        """
        CREATE VOLUME $s.owned;
        GRANT USE CATALOG, USE SCHEMA ON CATALOG $c TO `engineer@example.com`;
        GRANT READ VOLUME ON VOLUME $s.v TO `engineer@example.com`;
        GRANT READ VOLUME, WRITE VOLUME ON CATALOG $c TO admin;
        ALTER VOLUME $s.owned OWNER TO `engineer@example.com`;
        """);
    assertThat(lake.row("$move").<Long>getAs("copied_files")).isEqualTo(1);
    assertThat(lake.objects())
        .filteredOn(object -> object.contains("lakegate_old_"))
        .hasSize(4)
        .noneMatch(object -> object.contains("engineer@example.com"));
    lake.old()
        .as("engineer@example.com")
        .refused("LIST '/Volumes/" + lake.parked() + "/s/v'")
        .contains("PERMISSION_DENIED");
    lake.run("REVOKE READ VOLUME ON VOLUME $s.v FROM `engineer@example.com`");
    assertThat(lake.old().read("$vol/v/1")).isEqualTo("TEXT");
    assertThat(lake.old().fs("$vol").listStatus(lake.old().path("$vol/v"))).hasSize(299);
    lake.run("GRANT READ VOLUME ON VOLUME $s.v TO `analyst@example.com`;\n$move ROLLBACK");
    lake.assertAllOn("oldlake");
    assertThat(lake.rows("SHOW GRANTS ON VOLUME $s.v").toString())
        .contains("analyst@example.com")
        .doesNotContain("engineer@example.com,READ VOLUME");
    assertThat(lake.objects())
        .filteredOn(object -> object.contains("engineer@example.com"))
        .as("the catalog's grants and the volume's owner")
        .hasSize(2);
  }

  @Test
  void aRollbackNeedsTheOldFiles() throws IOException {
    MovingLake lake = local();
    lake.run("CREATE VOLUME $s.v");
    lake.old().write("$vol/v/a", "text");
    lake.move("");
    lake.old().raw().delete(lake.expand("$url"));
    lake.refused("$move ROLLBACK").contains("no longer whole", lake.expand("$s.v"));
    assertThat(lake.old().read("$vol/v/a")).isEqualTo("text");
  }

  @Test
  void badInputIsExplained() {
    MovingLake lake = local();
    lake.refused("MOVE STORAGE FROM '$url' TO '$url/inside'").contains("one lies in the other");
    lake.refused("MOVE STORAGE FROM '$url' TO '$new_ungoverned'")
        .contains("CREATE EXTERNAL LOCATION");
    lake.refused("MOVE STORAGE FROM '$url/nothing' TO '$new'").contains("PATH_NOT_FOUND");
    lake.refused("MOVE STORAGE FROM 'relative' TO '$new'").contains("INVALID_PATH");
    lake.refused("$move DRY").contains("PARSE_SYNTAX_ERROR", "RUN");
    lake.refused("$move ROLLBACK").contains("No move from");
    lake.move("SYNC");
    lake.refused("$move FINALIZE").contains("SYNCED", "cut over");
    lake.old().spark().conf().set("spark.lakegate.move.leaseSeconds", "0");
    lake.refused("$move").contains("INVALID_CONFIGURATION");
  }
}
