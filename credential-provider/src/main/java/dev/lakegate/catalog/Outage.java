package dev.lakegate.catalog;

import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A server said "not now", or could not be reached. */
final class Outage extends LakegateException {
  private static final long serialVersionUID = 1;

  final boolean mayHaveArrived;
  final boolean safeToRetry;
  final @Nullable Duration retryAfter;

  Outage(
      String detail,
      @Nullable Throwable cause,
      boolean repeatable,
      boolean mayHaveArrived,
      @Nullable Duration retryAfter) {
    super(
        ErrorClass.CATALOG_UNAVAILABLE,
        repeatable || !mayHaveArrived
            ? detail
            : detail + " The change may have been made: check before repeating it.",
        cause);
    this.mayHaveArrived = mayHaveArrived;
    this.safeToRetry = repeatable || !mayHaveArrived;
    this.retryAfter = retryAfter;
  }
}
