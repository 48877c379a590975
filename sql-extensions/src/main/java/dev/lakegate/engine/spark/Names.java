package dev.lakegate.engine.spark;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;

/** What the names in a statement stand for, given the current catalog and schema. */
public record Names(Session session) {
  /**
   * Completes a name from the current catalog and schema, or a view's own while one is resolved.
   */
  public ObjectName complete(ObjectName typed, int parts) {
    List<String> context = Scala.list(AnalysisContext.get().catalogAndNamespace());
    if (context.isEmpty()) {
      context.add(session.currentCatalog());
      context.addAll(List.of(session.catalogs().currentNamespace()));
    }
    int missing = Math.min(context.size(), Math.max(0, parts - typed.parts().size()));
    return new ObjectName(
        Stream.concat(context.stream().limit(missing), typed.parts().stream()).toList());
  }

  /** The table or view that a name stands for, if it is in one of Lakegate's catalogs. */
  public Optional<ObjectName> governedTable(ObjectName typed) {
    boolean elsewhere =
        (typed.parts().size() == 2 && session.isDeclared(typed.part(0)))
            || session.spark().sessionState().catalog().isTempView(Scala.seq(typed.parts()));
    return elsewhere ? Optional.empty() : governed(complete(typed, 3), 3);
  }

  /**
   * The schema that a name stands for, if it is in one of Lakegate's catalogs. No parts mean the
   * current one.
   */
  public Optional<ObjectName> governedSchema(ObjectName typed) {
    boolean namesCatalog = typed.parts().size() == 1 && session.isDeclared(typed.part(0));
    return namesCatalog ? Optional.empty() : governed(complete(typed, 2), 2);
  }

  private Optional<ObjectName> governed(ObjectName name, int parts) {
    return Optional.of(name)
        .filter(
            full ->
                full.parts().size() == parts
                    && session.discover(full.part(0))
                    && session.governs(full.part(0)));
  }

  /** The object that a name stands for. It must be one that the catalog server can hold. */
  public Securable resolve(SecurableType type, ObjectName typed) {
    ObjectName name = complete(typed, type.nameParts());
    if (name.parts().size() != type.nameParts()) {
      throw new LakegateException(
          ErrorClass.INVALID_NAME,
          "%s is not the name of a %s, which has %d part(s). Put a part that holds a dot in backticks."
              .formatted(name, type.noun(), type.nameParts()));
    }
    Securable securable = new Securable(type, name);
    if (type == SecurableType.CATALOG || !securable.containers().isEmpty()) {
      String catalog = name.part(0);
      if (session.isDeclared(catalog) && !session.governs(catalog)) {
        throw new LakegateException(
            ErrorClass.UNSUPPORTED_OPERATION,
            "The %s is in %s, which is not one of Lakegate's catalogs. Give the name in full, or run USE CATALOG first."
                .formatted(securable, catalog));
      }
    }
    return securable;
  }
}
