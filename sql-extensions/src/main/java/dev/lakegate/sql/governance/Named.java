package dev.lakegate.sql.governance;

import dev.lakegate.access.Connection;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * An object as a statement names it, before the session's current catalog and schema are applied.
 */
record Named(SecurableType type, ObjectName typed) {
  Securable in(Session session) {
    return session.names().resolve(type, typed);
  }

  SecurableInfo get(Session session) {
    Securable securable = in(session);
    return session.client(securable).get(securable);
  }

  /** Creates the object under its stored spelling, unless it exists. */
  void create(Session session, boolean ifNotExists, BiConsumer<CatalogClient, Securable> create) {
    Securable asked = in(session);
    CatalogClient client = session.client(asked);
    // The open-source server would let `T` stand beside `t`.
    Supplier<Boolean> taken = Parallel.start(() -> exists(client, asked));
    Securable securable = client.newName(asked);
    try {
      if (taken.get()) {
        throw asked.duplicate();
      }
      create.accept(client, securable);
    } catch (LakegateException e) {
      if (!ifNotExists || !e.is(securable.duplicate().errorClass())) {
        throw e;
      }
    }
  }

  private static boolean exists(CatalogClient client, Securable securable) {
    try {
      return client.find(securable).isPresent();
    } catch (LakegateException e) {
      if (e.is(ErrorClass.PERMISSION_DENIED)) {
        return false;
      }
      throw e;
    }
  }

  /** Runs a removal, passing over an absent object if the statement says IF EXISTS. */
  void drop(Session session, boolean ifExists, BiConsumer<CatalogClient, Securable> drop) {
    Securable securable = in(session);
    try {
      drop.accept(session.client(securable), securable);
      Connection.forgetVerdicts();
    } catch (LakegateException e) {
      if (!ifExists || !e.errorClass().isMissingObject()) {
        throw e;
      }
    }
  }
}
