package dev.lakegate.sql.clone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakegate.access.Connection;
import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.Access;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.engine.delta.DeltaDefinition;
import dev.lakegate.engine.delta.StagedLog;
import dev.lakegate.engine.delta.TargetLog;
import dev.lakegate.engine.spark.Columns;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.governance.NewTables;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The storage of a managed table that a clone is filling. The catalog hands out a new folder each
 * time, so a hidden view beside the table remembers this one for a run that comes after a crash.
 */
public final class ResumableStaging {
  private static final Logger LOG = LoggerFactory.getLogger(ResumableStaging.class);
  private static final String MARKER_PREFIX = "_lakegate_clone_";
  private static final String FORMAT_KEY = "lakegate.format";
  private static final String FORMAT = "1";
  private static final String ID_KEY = "lakegate.stagingId";
  private static final String LOCATION_KEY = "lakegate.location";
  private static final String REQUIRED_PREFIX = "required.";

  private final Session session;
  private final CatalogClient client;
  private final Securable marker;
  private final NewTables.Place place;
  private final boolean resumed;
  private boolean committed;

  private ResumableStaging(
      Session session,
      CatalogClient client,
      Securable marker,
      NewTables.Place place,
      boolean resumed) {
    this.session = session;
    this.client = client;
    this.marker = marker;
    this.place = place;
    this.resumed = resumed;
  }

  public static boolean isMarker(ObjectName table) {
    return table.last().startsWith(MARKER_PREFIX);
  }

  static ResumableStaging open(Session session, Connection connection, ObjectName table) {
    CatalogClient client = connection.client();
    // Staged storage is its creator's alone, so each user has a marker of their own.
    String key = client.currentUser().orElse("") + "/" + table.last();
    Securable marker =
        Securable.table(
            table.parent().child(MARKER_PREFIX + UUID.nameUUIDFromBytes(key.getBytes(UTF_8))));
    Optional<NewTables.Place> earlier =
        client.find(marker).map(info -> read(connection, table, info));
    if (earlier.isPresent()) {
      ResumableStaging staging = new ResumableStaging(session, client, marker, earlier.get(), true);
      if (staging.isUsable(connection)) {
        return staging;
      }
      staging.dropMarker();
    }
    ResumableStaging staging =
        new ResumableStaging(session, client, marker, NewTables.managed(connection, table), false);
    staging.writeMarker();
    return staging;
  }

  private static NewTables.Place read(
      Connection connection, ObjectName table, SecurableInfo marker) {
    Map<String, String> properties = marker.properties();
    if (!FORMAT.equals(properties.get(FORMAT_KEY))) {
      throw new LakegateException(
          ErrorClass.UNSUPPORTED_OPERATION,
          "A newer Lakegate began this clone. Finish it with that one, or start over after DROP VIEW "
              + marker.name()
              + ".");
    }
    Map<String, String> required = new HashMap<>();
    properties.forEach(
        (key, value) -> {
          if (key.startsWith(REQUIRED_PREFIX)) {
            required.put(key.substring(REQUIRED_PREFIX.length()), value);
          }
        });
    StorageUrl location = StorageUrl.fromCatalog(requireNonNull(properties.get(LOCATION_KEY)));
    return new NewTables.Place(
        new TableHandle(
            connection.id(),
            table,
            requireNonNull(properties.get(ID_KEY)),
            location,
            TableHandle.Kind.MANAGED_DELTA),
        required);
  }

  /**
   * False if the storage was given up, or went to a table that has since been dropped or renamed.
   */
  private boolean isUsable(Connection connection) {
    try {
      connection.leases().get(place.handle().scope(), Access.WRITE);
      return !StagedLog.isSealed(session, place.handle())
          && client.tables(marker.name().parent(), false).stream()
              .noneMatch(table -> table.id().equals(place.handle().id()));
    } catch (LakegateException e) {
      if (e.errorClass().isRefusal() || e.errorClass().isMissingObject()) {
        return false;
      }
      throw e;
    }
  }

  private void writeMarker() {
    Map<String, String> properties =
        new HashMap<>(
            Map.of(
                FORMAT_KEY,
                FORMAT,
                ID_KEY,
                place.handle().id(),
                LOCATION_KEY,
                place.handle().location().toCatalog()));
    place
        .requiredProperties()
        .forEach((key, value) -> properties.put(REQUIRED_PREFIX + key, value));
    try {
      client.create(
          marker,
          Map.of(
              "table_type",
              "VIEW",
              "view_definition",
              "SELECT 1 AS unfinished",
              "columns",
              Columns.toCatalog(StructType.fromDDL("unfinished INT"), List.of()),
              "comment",
              "An unfinished clone into " + place.handle().name() + ". Run it again to finish it.",
              "properties",
              properties));
    } catch (LakegateException e) {
      LOG.info(
          "The clone into {} will start over if it is killed: {}",
          place.handle().name(),
          e.getMessage());
    }
  }

  private void dropMarker() {
    try {
      client.delete(marker, false);
    } catch (LakegateException e) {
      LOG.debug("The marker {} was not dropped", marker.name(), e);
    }
  }

  TargetLog target() {
    return TargetLog.staged(session, place.handle(), resumed);
  }

  Map<String, String> requiredProperties() {
    return place.requiredProperties();
  }

  /** Registers the table if an earlier run committed it and got no further. */
  boolean finishCommitted() {
    Optional<DeltaDefinition> definition =
        resumed ? StagedLog.firstCommit(session, place.handle()) : Optional.empty();
    definition.ifPresent(this::register);
    return definition.isPresent();
  }

  void register(DeltaDefinition definition) {
    committed = true;
    definition.register(place.handle());
    dropMarker();
  }

  /** Keeps the files if running again could finish the clone, and otherwise removes them. */
  void failed(Exception failure) {
    boolean hopeless =
        NewTables.surelyFailed(failure)
            && LakegateException.within(failure)
                .filter(known -> known.is(ErrorClass.COPY_FAILED))
                .isEmpty();
    if (!hopeless) {
      return;
    }
    try {
      // Another run may be filling the same folder. Whoever writes version 0 owns it.
      if (committed || StagedLog.seal(session, place.handle())) {
        dropMarker();
        StagedLog.clear(session, place.handle());
      }
    } catch (IOException | LakegateException e) {
      failure.addSuppressed(e);
    }
  }
}
