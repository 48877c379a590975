package dev.lakegate.sql.move;

import dev.lakegate.engine.spark.Session;
import dev.lakegate.sql.Settings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** The time for which writers that cannot be fenced may still reach a side that is out of use. */
final class Settling {
  private static final String SETTING = "spark.lakegate.move.settleSeconds";

  /**
   * A vended key lasts an hour. It cannot be recalled, and the catalog does not say who has one.
   */
  private static final int KEY_SECONDS = 3660;

  /** A local disk has no keys, and Lakegate asks the catalog again within this time. */
  private static final int LOCAL_SECONDS = 55;

  private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

  private final int inStore;
  private final int onDisk;

  Settling(Session session) {
    this.inStore = Settings.number(session, SETTING, KEY_SECONDS, 0, 99_999);
    this.onDisk = Settings.number(session, SETTING, LOCAL_SECONDS, 0, 99_999);
  }

  /**
   * Sleeps through what is left of that time if it is short, and else says why it is too early.
   *
   * @param since when the side went out of use, in milliseconds
   */
  Optional<String> await(List<Unit> units, Side side, long since) {
    List<Member> unfenced = LateFiles.unfenced(units);
    if (unfenced.isEmpty()) {
      return Optional.empty();
    }
    boolean local = unfenced.stream().allMatch(member -> member.url(side).isLocal());
    long whole = (local ? onDisk : inStore) * 1000L;
    Duration left =
        Duration.ofMillis(Math.max(0, Math.min(whole, since + whole - System.currentTimeMillis())));
    if (left.compareTo(LONGEST_SLEEP) <= 0) {
      Journal.sleep(left);
      return Optional.empty();
    }
    return Optional.of(
        "Until %s another engine may hold a key to the unused side of %s, and what it wrote there would be lost. Run the statement after that, or if only Lakegate writes to them, set %s to %d."
            .formatted(
                Instant.now().plus(left).truncatedTo(ChronoUnit.SECONDS),
                Texts.listed(unfenced.stream().map(Member::toString).toList()),
                SETTING,
                LOCAL_SECONDS));
  }
}
