package dev.lakegate.sql.move;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.LakegateException;
import java.util.Set;

/**
 * Leaves a parked container to the mover alone. A REVOKE or a change of owner reaches only the side
 * that has the real name, so the other must give nobody a way to the same data.
 */
final class Custody {
  private Custody() {}

  /** Does nothing to a side that is in use or gone, and can be repeated. */
  static void take(Move move, Unit unit, Side side) {
    if (!unit.rebuilt() || !move.isParked(unit, side, unit.root())) {
      return;
    }
    Parallel.forEach(
        new Switch(move, unit).objects(side).values().iterator(),
        Unit.WIDTH,
        info -> {
          move.journal().requireHeld();
          try {
            take(move, info);
          } catch (LakegateException e) {
            if (!e.errorClass().isMissingObject()) {
              throw e;
            }
          }
        });
    Connection.forgetVerdicts();
  }

  private static void take(Move move, SecurableInfo info) {
    CatalogClient client = move.client();
    Set<String> movers = move.creators();
    Permits now = Permits.read(client, info);
    // A view holds no data, and only the metastore's owner could give it back.
    boolean stays = Kind.of(info) == Kind.VIEW || info.owner().filter(movers::contains).isPresent();
    new Permits(stays ? now.owner() : client.currentUser().orElse(null), now.grantsTo(movers))
        .applyOver(now, client, info.securable());
  }
}
