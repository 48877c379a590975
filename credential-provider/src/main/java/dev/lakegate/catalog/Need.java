package dev.lakegate.catalog;

import java.util.List;

/** Privileges on one object that a request needs. */
public record Need(Securable on, List<String> privileges) {
  public static Need of(Securable on, String... privileges) {
    return new Need(on, List.of(privileges));
  }

  /** For a request that takes ownership or MANAGE. A denial names the one that can be granted. */
  public static Need ownership(Securable on) {
    return of(on, "MANAGE");
  }

  /** What it takes to see an object at all. */
  static Need toSee(Securable on) {
    return of(
        on,
        switch (on.type()) {
          case CATALOG -> "USE CATALOG";
          case SCHEMA -> "USE SCHEMA";
          case TABLE -> "SELECT";
          case VOLUME -> "READ VOLUME";
          case FUNCTION -> "EXECUTE";
          case EXTERNAL_LOCATION -> "READ FILES";
          case STORAGE_CREDENTIAL -> "CREATE EXTERNAL LOCATION";
          case METASTORE -> "READ METADATA";
        });
  }

  public String grantTo(String user) {
    return "GRANT %s ON %s TO %s;".formatted(String.join(", ", privileges), on.sql(), user);
  }

  @Override
  public String toString() {
    return String.join(" and ", privileges) + " on " + on;
  }
}
