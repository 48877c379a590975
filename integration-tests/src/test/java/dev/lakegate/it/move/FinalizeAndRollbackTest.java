package dev.lakegate.it.move;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakegate.it.Lake;
import dev.lakegate.sandbox.Fault;
import dev.lakegate.sandbox.Service;
import dev.lakegate.sandbox.Storage;
import dev.lakegate.sandbox.Traffic;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** What must hold before either side of a move is given up. */
class FinalizeAndRollbackTest extends MoveTest {
  @Test
  void neitherSideIsPurgedWhileItHoldsTheOnlyCopy() throws IOException {
    MovingLake lake = MovingLake.between(sandbox(), Storage.LOCAL, Storage.S3);
    lake.run("CREATE TABLE $s.t AS SELECT 1 AS id");
    String oldPlace = lake.old().location("$s.t");
    lake.move("");
    Lake other = Lake.on(sandbox(), Storage.S3, "newlake");
    other.run("CREATE TABLE $s.c SHALLOW CLONE " + lake.expand("$s.t"));
    lake.refused("$move ROLLBACK").contains("MOVE_WOULD_LOSE_WRITES", other.expand("$s.c"));
    String cloneId = new Path(other.location("$s.c")).getName();
    Fault unreadable = Fault.status(403).when(request -> request.path().contains(cloneId));
    Traffic.Injection injected = sandbox().traffic(Service.S3).inject(unreadable);
    lake.refused("$move ROLLBACK").contains("cannot be read", other.expand("$s.c"));
    injected.close();
    other.run("DROP TABLE $s.c");

    Path commit = new Path(oldPlace, "_delta_log/00000000000000000000.json");
    lake.old().raw().delete(commit.toString());
    lake.refused("$move ROLLBACK").contains("The old side is no longer whole", lake.expand("$s.t"));

    for (Path file : other.raw().files(lake.old().location("$s.t"))) {
      if (file.getName().endsWith(".parquet")) {
        other.raw().delete(file.toString());
      }
    }
    lake.refused("$move FINALIZE").contains("The new storage lacks files", lake.expand("$s.t"));
  }

  @Test
  void aLateFileHoldsUpFinalizeUntilItIsCarriedOver() {
    MovingLake lake = MovingLake.between(sandbox(), Storage.LOCAL, Storage.LOCAL);
    lake.run(
        "CREATE EXTERNAL VOLUME $s.v LOCATION '$url/v';\nCREATE TABLE $s.t LOCATION '$url/t' AS SELECT 1 AS id");
    lake.old().write("$vol/v/both", "first");
    lake.move("");
    lake.refused("INSERT INTO delta.`$url/t` VALUES (2)").contains("lakegateMoved");
    lake.old().write("$url/v/late", "late");
    lake.old().write("$url/v/both", "on the old side");
    lake.old().write("$vol/v/both", "on the new side too");
    lake.refused("$move FINALIZE")
        .contains("MOVE_WOULD_LOSE_WRITES", lake.expand("$s.v"), "both; late");
    lake.move("");
    assertThat(lake.old().read("$vol/v/late")).isEqualTo("late");
    assertThat(lake.old().read("$vol/v/both")).isEqualTo("on the new side too");
    lake.refused("$move FINALIZE").contains("(both)");
    lake.refused("$move ROLLBACK").contains("MOVE_WOULD_LOSE_WRITES", "(both)");
    lake.old().write("$vol/v/both", "on the old side");
    assertThat(lake.move("FINALIZE")).isEqualTo("FINALIZED");
    assertThat(lake.old().read("$url/v/late")).isEqualTo("late");
  }

  @Test
  void aVolumeIsKeptWhileKeysToItLastOrItsFilesAreInDoubt() throws IOException {
    MovingLake lake = MovingLake.between(sandbox(), Storage.S3, Storage.S3);
    lake.run("CREATE VOLUME $s.v;\nCREATE EXTERNAL VOLUME $s.e LOCATION '$url/e'");
    lake.run("CREATE VOLUME $s.w;\nCREATE VOLUME $s.x");
    List.of("v/a", "v/b", "w/d", "e/c").forEach(file -> lake.old().write("$vol/" + file, "text"));
    String settle = "spark.lakegate.move.settleSeconds";
    lake.old().spark().conf().unset(settle);
    lake.move("");
    lake.refused("$move FINALIZE").contains("too early", lake.expand("$s.v"), settle);
    Row returned = lake.row("$move ROLLBACK");
    assertThat(returned.<String>getAs("state")).isEqualTo("ROLLING_BACK");
    assertThat(returned.<String>getAs("warning")).contains("ROLLBACK once more");
    assertThat(lake.places().get(lake.expand("$s.v"))).contains("oldlake");
    lake.old().spark().conf().set(settle, "0");
    lake.run("DROP VOLUME $s.x");
    assertThat(lake.move("ROLLBACK")).isEqualTo("ROLLED_BACK");

    lake.move("");
    // A late file follows a volume that was renamed, and holds up FINALIZE if it was dropped.
    String retired = "/Volumes/" + lake.parked() + "/s/w";
    lake.old().write(retired + "/carried", "late");
    lake.run("ALTER VOLUME $s.w RENAME TO $s.renamed;\n$move");
    assertThat(lake.old().read("$vol/renamed/carried")).isEqualTo("late");
    lake.old().write(retired + "/stranded", "late");
    lake.run("DROP VOLUME $s.renamed;\n$move");
    lake.refused("$move FINALIZE")
        .contains("(stranded, whose volume was dropped on the other side)");
    lake.run("DROP VOLUME " + lake.parked() + ".s.w");

    lake.old().raw().delete(lake.expand("$url/e"));
    lake.refused("$move FINALIZE").contains("c, deleted", "oldStorageEmptied");
    lake.old().spark().conf().set("spark.lakegate.move.oldStorageEmptied", "true");
    lake.target().raw().delete(lake.places().get(lake.expand("$s.v")) + "/a");
    String drop = "DROP VOLUME " + lake.parked() + ".s.v";
    lake.refused("$move FINALIZE")
        .contains("The new storage lacks files", "(a)", drop, "ROLLBACK impossible");
    lake.run(drop);
    assertThat(lake.move("")).isEqualTo("MOVED");
    assertThat(lake.move("FINALIZE")).isEqualTo("FINALIZED");
  }

  @Test
  void anOwnerCanRollBackAnotherUsersMove() {
    MovingLake lake = MovingLake.between(sandbox(), Storage.LOCAL, Storage.LOCAL);
    Lake owner = lake.old().asUser();
    owner.spark().conf().set("spark.lakegate.move.settleSeconds", "0");
    String rights = "GRANT MANAGE, USE CATALOG, USE SCHEMA, READ VOLUME ON CATALOG ";
    lake.run(rights + "$c TO admin");
    lake.run(
        """
        CREATE VOLUME $s.v;
        GRANT CREATE SCHEMA, CREATE VOLUME, WRITE VOLUME ON CATALOG $c TO admin;
        GRANT READ METADATA ON METASTORE TO $user;
        GRANT READ FILES, WRITE FILES ON EXTERNAL LOCATION %s TO $user;
        ALTER VOLUME $s.v OWNER TO $user;
        ALTER SCHEMA $s OWNER TO $user;
        ALTER CATALOG $c OWNER TO $user;
        """
            .formatted(lake.target().name()));
    List<String> objects = lake.objects();
    lake.move("");
    lake.run(rights + lake.parked() + " TO $user");
    owner.run(lake.expand("$move ROLLBACK"));
    assertThat(lake.objects()).isEqualTo(objects);
    lake.assertAllOn("oldlake");
  }
}
