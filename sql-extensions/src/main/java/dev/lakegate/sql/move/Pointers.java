package dev.lakegate.sql.move;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.TableInfo;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.delta.LogFacts;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.Folder;
import dev.lakegate.path.StorageUrl;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Finds what names the old storage by URL, and so would be left pointing at it. */
final class Pointers {
  static final String SEARCH_SETTING = "spark.lakegate.move.cloneSearch";

  /** Beyond this many commits, one Spark job over the snapshot is cheaper than reading them. */
  private static final int MAX_COMMITS_READ = 100;

  private static final int WIDTH = 16;

  /** A table outside the move that points into it, or whose log could not be read. */
  record Outsider(Securable table, String reason, boolean certain) {}

  private final Move move;
  private final List<StorageUrl> vacated;

  Pointers(Move move, List<StorageUrl> vacated) {
    this.move = move;
    this.vacated = vacated;
  }

  /** Before a purge: a table that the caller cannot see may be a shallow clone. */
  static void requireFullView(Move move) {
    if (!move.client().grants().seesAll(Securable.METASTORE)) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "The catalog hides objects from you that may need these files. Have the metastore's owner run this, or GRANT you READ METADATA ON METASTORE.");
    }
  }

  static Pointers intoOldSide(Move move, List<Unit> units) {
    // A managed table may lie elsewhere and still get a new place, because its catalog does.
    return new Pointers(
        move,
        Stream.concat(
                Stream.of(move.ends().from()),
                units.stream()
                    .flatMap(unit -> unit.copied().stream())
                    .map(member -> member.url(Side.OLD))
                    .filter(url -> !move.ends().from().contains(url)))
            .toList());
  }

  /** Why a Delta table cannot stay as it is: its newest version has a file by an old URL. */
  Optional<String> inTable(Member table) {
    ObjectName name = table.securable().name();
    Folder folder = move.folder(table, Side.OLD);
    Contents.Log log = Contents.Log.of(move, table, folder, name, OptionalLong.empty());
    if (log.version() <= MAX_COMMITS_READ
        && !Parallel.map(
                LongStream.rangeClosed(0, log.version()).mapToObj(LogNames::commit).toList(),
                WIDTH,
                commit -> mayPoint(folder, log.unpublished().getOrDefault(commit, commit)))
            .contains(true)) {
      return Optional.empty();
    }
    return LogFacts.liveFiles(move.session(), name, true).paths().stream()
        .filter(this::isVacated)
        .findAny()
        .map(
            path ->
                "Its log names %s by URL, as a shallow clone's does, and would be left pointing there. Replace it by a DEEP CLONE, or drop it."
                    .formatted(path));
  }

  private boolean mayPoint(Folder table, String commit) {
    // What a commit that has been cleaned up added, only the snapshot can tell.
    return table
        .find(
            commit,
            in -> LogText.lines(in).flatMap(LogFacts::filesAddedBy).anyMatch(this::isVacated))
        .orElse(true);
  }

  private boolean isVacated(Path path) {
    return path.isAbsolute() && vacated.stream().anyMatch(url -> url.contains(StorageUrl.of(path)));
  }

  /** Whether a text, such as a view's SQL, spells out the old URL or one below it. */
  boolean isNamedIn(String text) {
    StorageUrl from = move.ends().from();
    String start =
        from.isLocal()
            ? "(?<![\\w.-])/"
            : "://" + Pattern.quote(from.authority()) + (from.isRoot() ? "" : "/");
    return Pattern.compile(start + Pattern.quote(from.key()) + "(?![\\w.-])").matcher(text).find();
  }

  /**
   * Searches the Delta tables among {@code others}, in the catalogs that the user has not ruled
   * out.
   */
  List<Outsider> among(List<SecurableInfo> others) {
    Optional<List<String>> catalogs =
        Optional.ofNullable(move.session().setting(SEARCH_SETTING))
            .map(text -> List.of(text.toLowerCase(Locale.ROOT).strip().split("\\s*,\\s*")));
    List<Member> tables =
        others.stream()
            .filter(
                info ->
                    info instanceof TableInfo table
                        && table.isDelta()
                        && table.location().isPresent())
            .filter(
                info ->
                    catalogs
                        .map(names -> names.contains(info.name().lowerCase().part(0)))
                        .orElse(true))
            .map(info -> Member.of(info, move.ends()))
            .toList();
    return Parallel.findAll(tables, WIDTH, this::search);
  }

  private Optional<Outsider> search(Member table) {
    try {
      return inTable(table).map(reason -> new Outsider(table.securable(), reason, true));
    } catch (Exception e) {
      Optional<LakegateException> known = LakegateException.within(e);
      return known.filter(failure -> failure.errorClass().isMissingObject()).isPresent()
          ? Optional.empty()
          : Optional.of(
              new Outsider(
                  table.securable(),
                  "Its log cannot be read, so it may be a shallow clone of a moved table. Get access to it, or set %s to the catalogs that may hold clones. %s"
                      .formatted(
                          SEARCH_SETTING,
                          known.map(LakegateException::detail).orElse(e.toString())),
                  false));
    }
  }
}
