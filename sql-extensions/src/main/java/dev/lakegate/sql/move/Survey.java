package dev.lakegate.sql.move;

import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.Inventory;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.sql.clone.ResumableStaging;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lists catalog objects with their definitions. Unlike an inventory, it passes over nothing. */
final class Survey {
  private static final int WIDTH = 32;

  private Survey() {}

  /** Every catalog, schema, table, view and volume, containers first. */
  static List<SecurableInfo> all(CatalogClient client) {
    Inventory inventory = new Inventory(client);
    List<SecurableInfo> catalogs = inventory.catalogs();
    List<SecurableInfo> schemas = inventory.children(SecurableType.SCHEMA, catalogs);
    return Stream.of(
            catalogs,
            schemas,
            Inventory.each(schemas, schema -> leaves(client, schema.securable())))
        .flatMap(List::stream)
        .toList();
  }

  /** All objects but the move's own twins and the containers that it has retired. */
  static List<SecurableInfo> outsideMove(Move move) {
    return all(move.client()).stream()
        .filter(
            info ->
                info.name().parts().stream()
                    .limit(2)
                    .noneMatch(
                        part ->
                            part.startsWith(move.prefix(Side.OLD))
                                || part.startsWith(move.prefix(Side.NEW))))
        .toList();
  }

  /** A catalog or schema and all in it, by name. */
  static Map<Securable, SecurableInfo> within(CatalogClient client, SecurableInfo container) {
    List<SecurableInfo> schemas = schemas(client, container);
    Map<Securable, SecurableInfo> found = new LinkedHashMap<>();
    Stream.concat(
            Stream.of(List.of(container), schemas),
            Parallel.map(schemas, WIDTH, schema -> leaves(client, schema.securable())).stream())
        .flatMap(List::stream)
        .forEach(info -> found.put(info.securable(), info));
    return found;
  }

  /** The functions and models in a catalog or schema, which a move cannot carry over. */
  static List<String> immovable(CatalogClient client, SecurableInfo container) {
    return Parallel.map(
            schemas(client, container),
            WIDTH,
            schema ->
                Stream.concat(
                        client.list(SecurableType.FUNCTION, schema.securable()).stream()
                            .map(function -> function.securable().toString()),
                        client.modelNames(schema.name()).stream()
                            .map(model -> "model " + schema.name().child(model)))
                    .toList())
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static List<SecurableInfo> schemas(CatalogClient client, SecurableInfo container) {
    return container.securable().type() == SecurableType.SCHEMA
        ? List.of(container)
        : client.list(SecurableType.SCHEMA, container.securable());
  }

  private static List<SecurableInfo> leaves(CatalogClient client, Securable schema) {
    return Stream.<SecurableInfo>concat(
            // An unfinished clone must start over, or it would end up on the old storage.
            client.tables(schema.name(), true).stream()
                .filter(table -> !ResumableStaging.isMarker(table.name())),
            client.list(SecurableType.VOLUME, schema).stream())
        .toList();
  }
}
