package dev.lakegate.sql.governance;

import static java.util.stream.Collectors.joining;

import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.List;

/** The refusal to drop or change an object that others depend on. */
final class Dependents {
  private static final int MAX_NAMES_LISTED = 20;

  private Dependents() {}

  static LakegateException inUse(Securable securable, List<SecurableInfo> users, String wayOut) {
    String names =
        users.stream()
            .limit(MAX_NAMES_LISTED)
            .map(user -> user.securable().toString())
            .collect(joining(", "));
    String more =
        users.size() > MAX_NAMES_LISTED
            ? " and " + (users.size() - MAX_NAMES_LISTED) + " more"
            : "";
    return new LakegateException(
        ErrorClass.OBJECT_IN_USE,
        "The %s is in use by: %s%s. %s".formatted(securable, names, more, wayOut));
  }
}
