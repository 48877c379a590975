package dev.lakegate.sql.governance;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Dialect;
import dev.lakegate.catalog.Need;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The STORAGE CREDENTIAL statements. */
final class StorageCredentials {
  private StorageCredentials() {}

  static Statement create(
      Named credential, boolean ifNotExists, CloudIdentity identity, Optional<String> comment) {
    return Statement.action(
        "CREATE STORAGE CREDENTIAL",
        session ->
            credential.create(
                session,
                ifNotExists,
                (client, securable) -> {
                  Map<String, Object> fields = new HashMap<>();
                  comment.ifPresent(text -> fields.put("comment", text));
                  if (client.dialect() == Dialect.OPEN_SOURCE) {
                    fields.put("purpose", "STORAGE");
                  }
                  identity.send(
                      fields,
                      all ->
                          client.create(
                              securable,
                              all,
                              Need.of(Securable.METASTORE, "CREATE STORAGE CREDENTIAL")));
                }));
  }

  static Statement setIdentity(Named credential, CloudIdentity identity) {
    return Statement.action(
        "ALTER STORAGE CREDENTIAL",
        session -> {
          Securable securable = credential.in(session);
          CatalogClient client = session.client(securable);
          if (client.dialect() == Dialect.OPEN_SOURCE) {
            identity.prepareToReplace(client.get(securable));
          }
          identity.send(Map.of(), fields -> client.update(securable, fields));
          Connection.forgetVerdicts();
        });
  }

  static Statement drop(Named credential, boolean ifExists, boolean force) {
    return Statement.action(
        "DROP STORAGE CREDENTIAL",
        session ->
            credential.drop(
                session,
                ifExists,
                (client, securable) -> {
                  Optional<String> stored = Optional.of(client.get(securable).name().last());
                  List<SecurableInfo> users =
                      Locations.all(client).stream()
                          .filter(location -> location.text("credential_name").equals(stored))
                          .toList();
                  if (!force && !users.isEmpty()) {
                    throw Dependents.inUse(
                        securable,
                        users,
                        "Give them another credential, or add FORCE to leave them unusable.");
                  }
                  client.delete(securable, force);
                }));
  }

  static Statement show() {
    return Statement.query(
        "SHOW STORAGE CREDENTIALS",
        "name STRING, comment STRING",
        session ->
            session
                .client(Securable.METASTORE)
                .list(SecurableType.STORAGE_CREDENTIAL, Securable.METASTORE)
                .stream()
                .map(info -> Statement.row(info.name().last(), info.comment()))
                .toList());
  }

  static Statement describe(Named credential) {
    return Statement.query(
        "DESCRIBE STORAGE CREDENTIAL",
        "name STRING, owner STRING, created_at TIMESTAMP, created_by STRING, credential STRING",
        session -> {
          SecurableInfo info = credential.get(session);
          return List.of(
              Statement.row(
                  info.name().last(),
                  info.owner(),
                  info.time("created_at"),
                  info.text("created_by"),
                  CloudIdentity.describe(info)));
        });
  }
}
