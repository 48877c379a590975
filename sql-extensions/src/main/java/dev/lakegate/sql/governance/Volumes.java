package dev.lakegate.sql.governance;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.engine.spark.SqlText;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The VOLUME statements. */
final class Volumes {
  private Volumes() {}

  static Statement create(
      Named volume, boolean ifNotExists, Optional<StorageUrl> location, Optional<String> comment) {
    Map<String, Object> fields =
        new HashMap<>(Map.of("volume_type", location.isPresent() ? "EXTERNAL" : "MANAGED"));
    comment.ifPresent(text -> fields.put("comment", text));
    location.ifPresent(url -> fields.put("storage_location", url.toCatalog()));
    return Statement.action(
        "CREATE VOLUME",
        session ->
            volume.create(
                session,
                ifNotExists,
                (client, securable) -> {
                  Placement.create(client, securable, fields, location, "CREATE EXTERNAL VOLUME");
                  Connection.forgetPaths();
                }));
  }

  static Statement drop(Named volume, boolean ifExists) {
    return Statement.action(
        "DROP VOLUME",
        session ->
            volume.drop(session, ifExists, (client, securable) -> client.delete(securable, false)));
  }

  static Statement show(Named schema, Optional<String> pattern) {
    return Statement.query(
        "SHOW VOLUMES",
        "database STRING, volume_name STRING",
        session -> {
          Securable securable = schema.in(session);
          return session.client(securable).list(SecurableType.VOLUME, securable).stream()
              .filter(info -> SqlText.matches(info.name().last(), pattern))
              .map(info -> Statement.row(info.name().part(1), info.name().last()))
              .toList();
        });
  }

  static Statement describe(Named volume) {
    return Statement.query(
        "DESCRIBE VOLUME",
        "name STRING, catalog STRING, database STRING, owner STRING, storage_location STRING, volume_type STRING, comment STRING",
        session -> {
          SecurableInfo info = volume.get(session);
          return List.of(
              Statement.row(
                  info.name().last(),
                  info.name().part(0),
                  info.name().part(1),
                  info.owner(),
                  info.location().map(StorageUrl::toString),
                  info.text("volume_type"),
                  info.comment()));
        });
  }
}
