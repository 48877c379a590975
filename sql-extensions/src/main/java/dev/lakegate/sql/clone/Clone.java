package dev.lakegate.sql.clone;

import dev.lakegate.access.Connection;
import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.Access;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.delta.CloneResult;
import dev.lakegate.engine.delta.CloneSource;
import dev.lakegate.engine.delta.LastClone;
import dev.lakegate.engine.delta.TableSync;
import dev.lakegate.engine.delta.TargetLog;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.engine.spark.SparkTables;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.Router;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.Statement;
import dev.lakegate.sql.UserPaths;
import dev.lakegate.sql.governance.NewTables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Row;

/** DEEP CLONE and SHALLOW CLONE: decides what to do with the target, and sees it through. */
public final class Clone {
  private static final String COLUMNS =
      "source_table_size BIGINT, source_num_of_files BIGINT, num_removed_files BIGINT,"
          + " num_copied_files BIGINT, removed_files_size BIGINT, copied_files_size BIGINT";

  private final Session session;
  private final CloneRequest request;

  private final Supplier<CloneSource> source;

  private Clone(Session session, CloneRequest request) {
    this.session = session;
    this.request = request;
    Supplier<CloneSource> resolve =
        () -> session.run(() -> CloneSource.resolve(session, request.source(), request.asOf()));
    // Loaded beside the target, as a sync of a few files is little more than these round trips.
    this.source =
        request.mode() == CloneRequest.Mode.CREATE_IF_ABSENT ? resolve : Parallel.start(resolve);
  }

  public static Statement statement(CloneRequest request) {
    return Statement.query(
        request.shallow() ? "SHALLOW CLONE" : "DEEP CLONE",
        COLUMNS,
        session -> new Clone(session, request).run());
  }

  private List<Row> run() {
    Optional<String> path = CloneRequest.pathIn(request.target());
    if (path.isPresent()) {
      return toPath(path.get());
    }
    Optional<ObjectName> governed = session.names().governedTable(request.target());
    Optional<TargetLog> existing = TargetLog.ofTable(session, governed.orElse(request.target()));
    if (existing.isPresent()) {
      requireSameLocation(existing.get());
      List<Row> result = onto(existing.get(), governed.isPresent());
      session.refresh(request.target());
      return result;
    }
    requireCreating();
    // A source that cannot be read is found out before any place is set aside for it.
    CloneSource from = source.get();
    return governed.isPresent() ? toNewTable(from, governed.get()) : toNewSparkTable(from);
  }

  private List<Row> toPath(String path) {
    if (!request.target().part(0).equalsIgnoreCase("delta") || request.location().isPresent()) {
      throw new LakegateException(
          ErrorClass.INVALID_PARAMETER_VALUE,
          "A clone is a Delta table in one place. Write its target as delta.`path` with no LOCATION, or as a name.");
    }
    Path root = UserPaths.qualified(session, path);
    new Router(session.hadoopConf(Map.of())).authorize(root, Access.WRITE);
    TargetLog target = TargetLog.at(session, root, Map.of());
    if (!target.exists()) {
      requireCreating();
    }
    return onto(target, false);
  }

  private List<Row> onto(TargetLog target, boolean governed) {
    if (target.exists() && request.mode() == CloneRequest.Mode.CREATE_IF_ABSENT) {
      return List.of();
    }
    CloneSource from = source.get();
    if (!governed) {
      refuseShallowOfManaged(from);
    }
    return sync(from, target, Map.of()).rows();
  }

  private void refuseShallowOfManaged(CloneSource from) {
    if (request.shallow() && from.isManaged()) {
      throw new LakegateException(
          ErrorClass.MANAGED_STORAGE_BY_PATH,
          "A shallow clone of a managed table must itself be a table in Unity Catalog. Give it a name there, or use DEEP CLONE.");
    }
  }

  private CloneResult sync(
      CloneSource source, TargetLog target, Map<String, String> requiredProperties) {
    Optional<LastClone> last =
        target.lastClone().filter(clone -> clone.isOf(source) && !request.shallow());
    if (target.exists() && !request.mode().replaces()) {
      if (last.isEmpty()) {
        throw new LakegateException(
            ErrorClass.TABLE_OR_VIEW_ALREADY_EXISTS,
            "%s already exists, and is not a deep clone of %s. Use CREATE OR REPLACE TABLE to replace its contents."
                .formatted(target.name(), request.source()));
      }
      last.get()
          .laterWrite()
          .ifPresent(
              write -> {
                throw new LakegateException(
                    ErrorClass.CLONE_TARGET_CHANGED,
                    "%s was changed after it was last cloned (%s), and a sync would undo that. Use CREATE OR REPLACE TABLE to do so."
                        .formatted(target.name(), write));
              });
    }
    return new TableSync(session, source, target, request.shallow())
        .run(last, request.properties(), requiredProperties);
  }

  private List<Row> toNewTable(CloneSource source, ObjectName typed) {
    Connection connection = session.connection(typed.part(0));
    ObjectName name = NewTables.storedName(connection, typed);
    if (request.location().isPresent()) {
      TableHandle handle =
          NewTables.external(
                  connection, name, request.location().get(), TableHandle.Kind.EXTERNAL_DELTA)
              .handle();
      // If registering fails the files stay, a whole Delta table that the next run takes up.
      CloneResult result =
          sync(
              source,
              TargetLog.at(session, handle.location().toPath(), handle.options()),
              Map.of());
      result.definition().register(handle);
      return result.rows();
    }
    Supplier<ResumableStaging> opening =
        Parallel.start(() -> session.run(() -> ResumableStaging.open(session, connection, name)));
    source.planListing();
    ResumableStaging staging = opening.get();
    if (staging.finishCommitted()) {
      return run();
    }
    try {
      CloneResult result = sync(source, staging.target(), staging.requiredProperties());
      staging.register(result.definition());
      return result.rows();
    } catch (Exception e) {
      staging.failed(e);
      throw e;
    }
  }

  /** Spark's own catalog, or another plugin's, is handed the finished table. */
  private List<Row> toNewSparkTable(CloneSource source) {
    refuseShallowOfManaged(source);
    SparkTables.NewTable table = SparkTables.plan(session, request.target(), request.location());
    List<Row> result = sync(source, TargetLog.at(session, table.root(), Map.of()), Map.of()).rows();
    table.register().run();
    return result;
  }

  private void requireCreating() {
    if (request.mode() == CloneRequest.Mode.REPLACE) {
      throw new LakegateException(
          ErrorClass.TABLE_OR_VIEW_NOT_FOUND,
          request.target()
              + " does not exist, so it cannot be replaced. Use CREATE OR REPLACE TABLE.");
    }
  }

  private void requireSameLocation(TargetLog target) {
    boolean moved =
        request
            .location()
            .filter(url -> !StorageUrl.parse(url).equals(StorageUrl.of(target.root())))
            .isPresent();
    if (moved && request.mode() != CloneRequest.Mode.CREATE_IF_ABSENT) {
      throw new LakegateException(
          ErrorClass.TABLE_OR_VIEW_ALREADY_EXISTS,
          "%s already exists at %s, and a clone cannot move it. Leave out LOCATION, or drop the table first."
              .formatted(request.target(), target.root()));
    }
  }
}
