package dev.lakegate.sql.governance;

import dev.lakegate.access.Connection;
import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.Access;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.DeltaTables;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.Folder;
import dev.lakegate.fs.Staging;
import dev.lakegate.fs.WriteNotes;
import dev.lakegate.path.StorageUrl;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/** Finding a place for a new table, and registering it there. */
public final class NewTables {
  /**
   * Where a table is to be written.
   *
   * @param requiredProperties what the catalog demands of the Delta table
   */
  public record Place(TableHandle handle, Map<String, String> requiredProperties) {}

  private NewTables() {}

  /** The name that a new table gets. */
  public static ObjectName storedName(Connection connection, ObjectName typed) {
    return connection.client().newName(Securable.table(typed)).name();
  }

  public static Place managed(Connection connection, ObjectName name) {
    DeltaTables.Staging staging = connection.client().deltaTables().stage(name);
    Map<String, String> properties = new HashMap<>(staging.requiredProperties());
    properties.put(DeltaTables.ID_PROPERTY, staging.id());
    return new Place(
        new TableHandle(
            connection.id(),
            name,
            staging.id(),
            staging.location(),
            TableHandle.Kind.MANAGED_DELTA),
        properties);
  }

  /** Checks the place and the caller's right to it, before anything is written. */
  public static Place external(
      Connection connection, ObjectName name, String location, TableHandle.Kind kind) {
    StorageUrl url = Placement.storageUrl(location);
    TableHandle handle = new TableHandle(connection.id(), name, "", url, kind);
    Connection.forgetPaths();
    Placement.at(
        connection.client(),
        url,
        "CREATE EXTERNAL TABLE",
        need -> connection.leases().get(handle.scope(), Access.WRITE));
    return new Place(handle, Map.of());
  }

  public static void registerExternal(
      TableHandle handle, String format, Map<String, Object> definition) {
    CatalogClient client = Connection.byId(handle.connectionId()).client();
    Map<String, Object> fields = new HashMap<>(definition);
    fields.put("table_type", "EXTERNAL");
    fields.put("data_source_format", format.toUpperCase(Locale.ROOT));
    fields.put("storage_location", handle.location().toCatalog());
    Placement.at(
        client,
        handle.location(),
        "CREATE EXTERNAL TABLE",
        onLocation ->
            client.create(
                Securable.table(handle.name()),
                fields,
                DeltaTables.toCreate(handle.name()),
                onLocation));
  }

  /** Whether a failed registration surely left no table, so that its files may go. */
  public static boolean surelyFailed(Throwable failure) {
    return LakegateException.within(failure)
        .filter(
            known ->
                !known.is(ErrorClass.CATALOG_UNAVAILABLE) && !known.is(ErrorClass.CATALOG_ERROR))
        .isPresent();
  }

  public static boolean isEmpty(Session session, TableHandle handle) {
    Path root = handle.location().toPath();
    Configuration conf = session.hadoopConf(handle.options());
    try {
      Collection<String> names =
          Stream.of(root.getFileSystem(conf).listStatus(root))
              .map(child -> child.getPath().getName())
              .toList();
      if (names.contains(WriteNotes.FOLDER)) {
        names = new WriteNotes(new Folder(handle.location(), conf)).committedFiles().keySet();
      }
      // A failed job's last tasks may leave staged files behind, which no later job commits.
      return names.stream().allMatch(name -> name.startsWith(Staging.PREFIX));
    } catch (FileNotFoundException e) {
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Removes what was written for a table that never came to be. The first failure is the one to
   * report.
   */
  public static void discard(Session session, TableHandle handle) {
    Path root = handle.location().toPath();
    try {
      root.getFileSystem(session.hadoopConf(handle.options())).delete(root, true);
    } catch (IOException | LakegateException e) {
      LoggerFactory.getLogger(NewTables.class)
          .warn("Could not remove the files of the failed table at {}: {}", root, e.getMessage());
    }
  }
}
