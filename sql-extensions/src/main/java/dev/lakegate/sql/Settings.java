package dev.lakegate.sql;

import static java.util.Objects.requireNonNullElse;

import dev.lakegate.engine.spark.Session;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;

/** A session's settings, checked. */
public final class Settings {
  private Settings() {}

  public static int number(Session session, String key, int unset, int least, int most) {
    String text = requireNonNullElse(session.setting(key), Integer.toString(unset));
    if (!text.matches("\\d{1,9}")
        || Integer.parseInt(text) < least
        || Integer.parseInt(text) > most) {
      throw new LakegateException(
          ErrorClass.INVALID_CONFIGURATION,
          key + " must be a number from " + least + " to " + most + ".");
    }
    return Integer.parseInt(text);
  }
}
