package dev.lakegate.sql.move;

import dev.lakegate.catalog.Dialect;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.TableInfo;
import dev.lakegate.engine.delta.LogFacts;
import dev.lakegate.fs.Folder;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.move.Plan.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What would keep an object from arriving whole, privileges aside: for those see {@link Rights}.
 */
final class Obstacles {
  private static final int MAX_NAME_LENGTH = 255;

  private static final Pattern IMMOVABLE_FEATURE =
      Pattern.compile(
          "(?i).*(iceberg|redirect|coordinatedCommits|catalogOwned|" + LogSeal.FEATURE + ").*");

  private final Move move;
  private final Ends ends;
  private final Map<Securable, SecurableInfo> objects;

  /** {@code objects} are all of the metastore's, whether they move or not. */
  Obstacles(Move move, Map<Securable, SecurableInfo> objects) {
    this.move = move;
    this.ends = move.ends();
    this.objects = objects;
  }

  /** Why no move can take this kind of object. */
  List<String> unsupported(Unit unit, Member member) {
    List<String> reasons = new ArrayList<>();
    if (objects.get(member.securable()) instanceof TableInfo table) {
      if (table.hasRowFilterOrMask()) {
        reasons.add(
            "It has a row filter or a column mask, which its copy would lack. Drop that for the move.");
      }
      boolean iceberg =
          table.format().equals("iceberg")
              || table.properties().containsKey("delta.universalFormat.enabledFormats");
      if (iceberg && (member.copied() || !table.isDelta())) {
        reasons.add(
            "Its Iceberg metadata names files by URL. Copy it with an Iceberg engine, and drop it.");
      } else if (member.copied()
          && move.client().dialect() == Dialect.OPEN_SOURCE
          && table.isManaged() != table.isCatalogManaged()) {
        reasons.add(
            "A move takes managed tables that commit through the catalog, and external ones that do not. Replace it by a DEEP CLONE.");
      }
    }
    if (member.kind().isManaged() && !unit.rebuilt()) {
      reasons.add(
          "Neither its schema nor its catalog has a managed location under the old URL, so the catalog has no new place for it. Copy it into a schema that has, and drop it.");
    }
    return reasons;
  }

  /** Why the object cannot have its new name or place. */
  List<String> misplaced(Unit unit, Member member) {
    List<String> reasons = new ArrayList<>();
    if (unit.rebuilt()
        && member.equals(unit.root())
        && move.parkedName(unit, Side.NEW).length() > MAX_NAME_LENGTH) {
      reasons.add("Its name is too long to take the prefix of a twin. Shorten it.");
    }
    if (member.kind().isExternal() && member.url(Side.OLD).equals(ends.from())) {
      reasons.add("It would hold the move's journal. Give the folders above the two URLs.");
    } else if (member.place(Side.NEW).isPresent()
        && !member.place(Side.NEW).equals(member.place(Side.OLD))) {
      StorageUrl place = member.url(Side.NEW);
      objects.values().stream()
          .filter(other -> Kind.of(other) != Kind.CONTAINER)
          .filter(
              other ->
                  other
                      .location()
                      .filter(
                          url ->
                              member.kind().isExternal()
                                  ? url.overlaps(place)
                                  : url.contains(place))
                      .isPresent())
          .findAny()
          .ifPresent(
              other ->
                  reasons.add(
                      "Its new place, %s, overlaps the %s. Choose another new URL."
                          .formatted(place, other.securable())));
    }
    return reasons;
  }

  /** Lists the object's files, and adds to {@code blockers} what ties them to their place. */
  Contents inspect(Member member, Pointers pointers, List<String> blockers) {
    ObjectName name = member.securable().name();
    Folder folder = move.folder(member, Side.OLD);
    Contents contents = Contents.of(move, member, name, OptionalLong.empty());
    if (member.kind() == Kind.EXTERNAL_DELTA) {
      LogFacts.features(
              new LogSeal(folder).head(() -> LogFacts.protocol(move.session(), name)).protocol())
          .stream()
          .filter(
              feature ->
                  IMMOVABLE_FEATURE.matcher(feature).matches() || feature.equals("catalogManaged"))
          .forEach(
              feature ->
                  blockers.add(
                      feature.equals(LogSeal.FEATURE)
                          ? "A move has closed it to writers. Run that move again, or roll it back."
                          : "Its table feature "
                              + feature
                              + " ties it to its place. Drop the feature."));
    }
    if (member.kind().isDelta()) {
      pointers.inTable(member).ifPresent(blockers::add);
    }
    contents.files().keySet().stream()
        .filter(file -> file.matches("(.*/)?_spark_metadata/\\d+(\\.compact)?"))
        .filter(file -> folder.text(file).filter(pointers::isNamedIn).isPresent())
        .findAny()
        .ifPresent(
            file ->
                blockers.add(
                    "A stream's file sink has listed its files by URL in %s, and readers would follow that list. Stop the stream and delete that folder."
                        .formatted(folder.path(file).getParent())));
    if (member.kind().isExternal()) {
      Mirror.requireOwn(
          Manifest.read(move, member).foreign(member, Contents.list(move, member, Side.NEW)),
          move.folder(member, Side.NEW));
    }
    return contents;
  }

  /** Objects whose data the move does not copy, but would break. */
  List<Line> outsiders(List<Unit> units, Pointers pointers) {
    Set<String> copied =
        units.stream()
            .flatMap(unit -> unit.copied().stream())
            .map(Member::id)
            .collect(Collectors.toSet());
    List<SecurableInfo> others =
        objects.values().stream().filter(info -> !copied.contains(info.id())).toList();
    List<Line> lines = new ArrayList<>();
    for (SecurableInfo info : others) {
      Optional<StorageUrl> place = info.location().filter(url -> Kind.of(info) != Kind.CONTAINER);
      if (place.filter(url -> url.contains(ends.from()) || url.contains(ends.to())).isPresent()) {
        lines.add(
            Line.outsider(
                info.securable(),
                true,
                "One of the two URLs lies in it. Give URLs above all tables and volumes."));
      }
      if (info.text("view_definition").filter(pointers::isNamedIn).isPresent()) {
        lines.add(
            Line.outsider(
                info.securable(),
                true,
                "Its SQL names the old URL, and would be left pointing there. Have it use a table's name or a /Volumes path."));
      }
    }
    if (!units.isEmpty()) {
      for (Pointers.Outsider found : pointers.among(others)) {
        lines.add(Line.outsider(found.table(), found.certain(), found.reason()));
      }
    }
    return lines;
  }
}
