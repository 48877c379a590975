package dev.lakegate.sql.move;

import dev.lakegate.access.Connection;
import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.CatalogClient;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.fs.Folder;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What every part of one statement works with: the session, the two ends and the journal. */
final class Move implements AutoCloseable {
  private static final String LEASE_SETTING = "spark.lakegate.move.leaseSeconds";

  private final Session session;
  private final Connection connection;
  private final Ends ends;
  private final Configuration conf;
  private final SecurableInfo location;
  private final Journal journal;
  private final String newId = UUID.randomUUID().toString().substring(0, 8);
  private final int leaseSeconds;
  private final Settling settling;
  private final Set<String> warnings = new ConcurrentSkipListSet<>();
  private @Nullable Set<String> catalogIds;

  Move(Session session, Ends ends) {
    this.session = session;
    this.ends = ends;
    this.leaseSeconds = Settings.number(session, LEASE_SETTING, 30, 1, 9999);
    this.settling = new Settling(session);
    this.connection = session.connection(Securable.METASTORE);
    this.conf = session.hadoopConf(Map.of());
    this.location = client().denials().requireLocation(ends.to());
    this.journal = new Journal(ends, conf);
  }

  Session session() {
    return session;
  }

  CatalogClient client() {
    return connection.client();
  }

  Ends ends() {
    return ends;
  }

  /** The external location that holds the new URL. */
  SecurableInfo location() {
    return location;
  }

  Journal journal() {
    return journal;
  }

  MoveState state() {
    return journal.state();
  }

  MoveIndex index() {
    return new MoveIndex(client(), conf);
  }

  /** The users who may have registered an object for this move. */
  Set<String> creators() {
    return Stream.concat(
            Stream.ofNullable(state().header().user()), client().currentUser().stream())
        .collect(Collectors.toSet());
  }

  /** The id of the move under way, or of the one that this statement would begin. */
  String id() {
    return state().unfinished() ? state().header().id() : newId;
  }

  void begin(boolean withoutHistory, List<List<String>> claims) {
    JournalEntry.Header header =
        new JournalEntry.Header(
            newId,
            ends.from().toCatalog(),
            ends.to().toCatalog(),
            withoutHistory,
            client().currentUser().orElse(null),
            claims);
    index().add(ends, location.location().orElseThrow());
    journal.take(Step.STARTED, JournalEntry.Detail.of(header), leaseSeconds);
  }

  void resume() {
    journal.take(Step.WORKING, JournalEntry.Detail.NONE, leaseSeconds);
  }

  Settling settling() {
    return settling;
  }

  /** For the statement's result. It is logged too, as the statement may yet fail. */
  void warn(String text) {
    if (warnings.add(text)) {
      LoggerFactory.getLogger(Move.class).warn("{}", text);
    }
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** How the names of one side's containers start while that side is not in use. */
  String prefix(Side side) {
    return "lakegate_" + side.name().toLowerCase(Locale.ROOT) + "_" + id() + "_";
  }

  String parkedName(Unit unit, Side side) {
    return prefix(side) + unit.realName();
  }

  Securable parked(Unit unit, Side side, Member member) {
    return unit.under(parkedName(unit, side), member);
  }

  /** Whether the catalog has one side of a member under its parked name. */
  boolean isParked(Unit unit, Side side, Member member) {
    return client()
        .findExactly(parked(unit, side, member))
        .filter(found -> member.matches(found, side))
        .isPresent();
  }

  /**
   * Whether this is a managed volume of which one side was dropped, and not just renamed. The
   * catalog refuses the path of such a volume until it has purged the files.
   */
  boolean isDroppedVolume(Unit unit, Side side, Member member) {
    return member.kind() == Kind.MANAGED_VOLUME
        && !isParked(unit, side, member)
        && client().findExactly(member.securable()).filter(at -> member.matches(at, side)).isEmpty()
        && !catalogIds().contains(member.id(side));
  }

  private synchronized Set<String> catalogIds() {
    if (catalogIds == null) {
      Pointers.requireFullView(this);
      catalogIds = Survey.all(client()).stream().map(SecurableInfo::id).collect(Collectors.toSet());
    }
    return catalogIds;
  }

  /** A member's files, by id or URL, so that they stay in reach while names change. */
  Folder folder(Member member, Side side) {
    ObjectName name = member.securable().name();
    return switch (member.kind()) {
      case MANAGED_TABLE -> managedTable(name, member.id(side), member.url(side));
      case MANAGED_VOLUME ->
          through(
              new TableHandle(
                  connection.id(), name, "", member.url(side), TableHandle.Kind.EXTERNAL_FILES));
      default -> new Folder(member.url(side), conf);
    };
  }

  Folder managedTable(ObjectName name, String id, StorageUrl url) {
    return through(new TableHandle(connection.id(), name, id, url, TableHandle.Kind.MANAGED_DELTA));
  }

  private Folder through(TableHandle handle) {
    Configuration own = new Configuration(conf);
    handle.options().forEach(own::set);
    return new Folder(handle.location(), own);
  }

  @Override
  public void close() {
    journal.close();
  }
}
