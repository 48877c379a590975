package dev.lakegate.catalog;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns the catalog's error replies into errors that name the object and the way out. */
final class Errors {
  private final Transport transport;
  private final Dialect dialect;
  private final Supplier<Optional<String>> currentUser;

  Errors(Transport transport, Dialect dialect, Supplier<Optional<String>> currentUser) {
    this.transport = transport;
    this.dialect = dialect;
    this.currentUser = currentUser;
  }

  /** The reply's body, or the error that it stands for. */
  JsonNode check(Reply reply, Securable subject, List<Need> needs) {
    if (!reply.succeeded()) {
      throw failure(reply, subject, needs);
    }
    return reply.body();
  }

  LakegateException failure(Reply reply, Securable subject, List<Need> needs) {
    String code = reply.code().toUpperCase(Locale.ROOT).replace("_", "");
    String message = reply.message();
    if (code.isEmpty() || message.contains("Couldn't unwrap service")) {
      return notTheApi(reply);
    }
    if (reply.reportsOverlap()) {
      return new LakegateException(ErrorClass.LOCATION_OVERLAP, message);
    }
    if (reply.status() == 403) {
      return denial(needs, message);
    }
    if (code.contains("ALREADYEXISTS")) {
      return subject.duplicate();
    }
    if (reply.status() == 404) {
      return missing(code, message, subject);
    }
    return reply.status() / 100 == 4
        ? new LakegateException(
            ErrorClass.INVALID_PARAMETER_VALUE,
            "The catalog refused the request on " + subject + ": " + message)
        : new LakegateException(
            ErrorClass.CATALOG_ERROR,
            "The catalog failed on %s (HTTP %d): %s".formatted(subject, reply.status(), message));
  }

  /** The name of a loaded table now belongs to one with another id, as after a move. */
  static LakegateException replaced(ObjectName table) {
    return new LakegateException(
        ErrorClass.TABLE_OR_VIEW_NOT_FOUND,
        table + " is now another table than the one that was loaded. Load it again by name.");
  }

  LakegateException notTheApi(Reply reply) {
    return new LakegateException(
        ErrorClass.CATALOG_ERROR,
        "%s did not answer as a Unity Catalog server does (HTTP %d). Check spark.lakegate.uri."
            .formatted(transport.server(), reply.status()));
  }

  /** A 404 may be about a container, or about a user or credential that the request names. */
  private static LakegateException missing(String code, String message, Securable subject) {
    for (Securable container : subject.containers()) {
      if (code.contains(container.type().name())) {
        return container.missing();
      }
    }
    String lower = message.toLowerCase(Locale.ROOT);
    if (lower.matches("(user|principal|could not find principal)\\b.*")) {
      return new LakegateException(
          ErrorClass.INVALID_PARAMETER_VALUE,
          message + ". Name a user that the catalog knows, by email address and in backticks.");
    }
    return subject.missing();
  }

  /** The open-source server only says "Access denied", so ask it which containers are closed. */
  LakegateException denial(List<Need> needs, String serverMessage) {
    List<Need> all =
        Stream.concat(
                needs.stream()
                    .flatMap(
                        need -> Stream.concat(need.on().containers().stream(), ownContainer(need)))
                    .distinct()
                    .filter(this::isClosed)
                    .map(Need::toSee),
                needs.stream())
            .distinct()
            .toList();
    String user =
        currentUser.get().map(name -> "`" + name.replace("`", "``") + "`").orElse("`<user>`");
    String reason =
        serverMessage.startsWith("Access denied") ? "" : " The catalog says: " + serverMessage;
    return new LakegateException(
        ErrorClass.PERMISSION_DENIED,
        "User %s needs %s. An owner can run: %s%s"
            .formatted(
                user,
                all.stream().map(Need::toString).collect(joining(", and ")),
                all.stream().map(need -> need.grantTo(user)).collect(joining(" ")),
                reason));
  }

  private static Stream<Securable> ownContainer(Need need) {
    return Stream.of(need.on())
        .filter(on -> on.type() == SecurableType.CATALOG || on.type() == SecurableType.SCHEMA);
  }

  private boolean isClosed(Securable container) {
    return transport.send(Call.get(dialect.path(container))).status() == 403;
  }
}
