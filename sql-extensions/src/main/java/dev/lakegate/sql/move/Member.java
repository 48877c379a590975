package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakegate.catalog.DeltaTables;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.path.StorageUrl;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One object of a move, as planned and as the journal records it.
 *
 * @param name its real name, which the move keeps
 * @param from its old place; for a catalog or schema, its managed location
 * @param to its new place; the catalog chooses that of a managed table or volume
 * @param twinId the id of the container, managed table or managed volume that replaces it
 */
record Member(
    Kind kind,
    SecurableType type,
    List<String> name,
    String id,
    String digest,
    @Nullable JsonNode definition,
    @Nullable String from,
    @Nullable String to,
    @Nullable String twinId,
    Permits permits) {

  static Member of(SecurableInfo info, Ends ends) {
    Kind kind = Kind.of(info);
    Optional<StorageUrl> place = kind == Kind.CONTAINER ? info.storageRoot() : info.location();
    return new Member(
        kind,
        info.securable().type(),
        info.name().parts(),
        info.id(),
        Definitions.digest(info),
        Definitions.of(info),
        place.map(StorageUrl::toCatalog).orElse(null),
        place.filter(url -> !kind.isManaged()).map(url -> ends.map(url).toCatalog()).orElse(null),
        null,
        Permits.ownerOf(info));
  }

  boolean isFileTable() {
    return kind == Kind.EXTERNAL_FILES && type != SecurableType.VOLUME;
  }

  Securable securable() {
    return new Securable(type, new ObjectName(name));
  }

  Optional<StorageUrl> place(Side side) {
    return Optional.ofNullable(side == Side.OLD ? from : to).map(StorageUrl::fromCatalog);
  }

  StorageUrl url(Side side) {
    return place(side).orElseThrow();
  }

  String id(Side side) {
    return side == Side.OLD ? id : requireNonNull(twinId);
  }

  /** False for an external object elsewhere, which is in the move only because its schema is. */
  boolean copied() {
    return kind.isManaged() || (kind.isExternal() && !Objects.equals(from, to));
  }

  /** Whether this is the object on one side. An external one gets a new id each time it is made. */
  boolean matches(SecurableInfo found, Side side) {
    if (kind.isExternal()) {
      return found.location().equals(place(side));
    }
    return kind == Kind.VIEW ? Kind.of(found) == kind : found.id().equals(id(side));
  }

  /** The request that creates it on one side. */
  Map<String, Object> fields(Side side) {
    Map<String, Object> fields = new HashMap<>();
    JsonNode known = requireNonNull(definition);
    known.forEachEntry(fields::put);
    if (kind != Kind.MANAGED_VOLUME) {
      place(side)
          .ifPresent(
              url ->
                  fields.put(
                      kind == Kind.CONTAINER ? "storage_root" : "storage_location",
                      url.toCatalog()));
    }
    if (kind == Kind.MANAGED_TABLE) {
      fields.put(
          "properties",
          ((ObjectNode) known.get("properties")).deepCopy().put(DeltaTables.ID_PROPERTY, id(side)));
    }
    return fields;
  }

  Member withTwin(String newId, Optional<StorageUrl> place) {
    return new Member(
        kind,
        type,
        name,
        id,
        digest,
        definition,
        from,
        place.map(StorageUrl::toCatalog).orElse(null),
        newId,
        permits);
  }

  Member with(Permits changed) {
    return new Member(kind, type, name, id, digest, definition, from, to, twinId, changed);
  }

  /** An external object is dropped and made again, so only its definition must outlive it. */
  Member forJournal() {
    return kind.isExternal()
        ? this
        : new Member(kind, type, name, id, digest, null, from, to, twinId, permits);
  }

  @Override
  public String toString() {
    return securable().toString();
  }
}
