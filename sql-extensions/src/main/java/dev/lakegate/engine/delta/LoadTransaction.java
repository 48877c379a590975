package dev.lakegate.engine.delta;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.engine.spark.Scala;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.ingest.LoadHistory;
import io.delta.exceptions.DeltaConcurrentModificationException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.delta.DeltaConfigs;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.SetTransaction;
import org.apache.spark.sql.delta.catalog.DeltaTableV2;
import org.slf4j.LoggerFactory;
import scala.Option;

/**
 * A Delta transaction that reads and extends the {@link LoadHistory} in a table's transaction ids.
 */
final class LoadTransaction {
  private static final long CANCELLED = -1;

  private static final int MOST_COMMITS_TO_SEARCH_AGAIN = 100;

  private final Session session;
  private final DeltaTableV2 table;
  private final OptimisticTransaction transaction;

  /** The versions that entries of the history must get, because a RESTORE has outdated them. */
  private final Map<String, Long> corrections = new HashMap<>();

  /** Whether the history took more finding than later loads can be asked to repeat. */
  private boolean unsettled;

  LoadTransaction(Session session, DeltaTableV2 table) {
    this.session = session;
    this.table = table;
    this.transaction = table.deltaLog().startTransaction(table.catalogTable(), Option.empty());
  }

  OptimisticTransaction delta() {
    return transaction;
  }

  LoadHistory history(ObjectName name) {
    Map<String, String> properties = transaction.metadata().getConfiguration();
    String retention = DeltaConfigs.TRANSACTION_ID_RETENTION_DURATION().key();
    if (properties.containsKey(retention)) {
      throw new LakegateException(
          ErrorClass.LOAD_HISTORY_UNUSABLE,
          "%s has the property %s, under which it would forget the files that it has loaded. Unset it with ALTER TABLE."
              .formatted(name, retention));
    }
    String id = properties.get(LoadHistory.PROPERTY);
    return id == null ? new LoadHistory() : new LoadHistory(id, loadedEntries(), name);
  }

  /** Commits written files with the new entries of the history, and any corrections. */
  void commit(List<Action> written, List<String> entries, LoadOperation operation) {
    long load = transaction.txnVersion(LoadHistory.LOCK) + 1;
    // Files that are loaded again may give the very entry that was to be cancelled.
    Map<String, Long> versions = new HashMap<>(corrections);
    Stream.concat(Stream.of(LoadHistory.LOCK), entries.stream())
        .forEach(id -> versions.put(id, load));
    List<Action> actions = new ArrayList<>(written);
    // An entry from the end of time outlasts any retention that is set later.
    versions.forEach(
        (id, version) ->
            actions.add(new SetTransaction(id, version, Option.apply(Long.MAX_VALUE))));
    transaction.commit(Scala.seq(actions), operation);
  }

  /**
   * Commits the corrections that a RESTORE has made due. It commits even if there are none, so that
   * no later load needs the restored version, which may expire.
   */
  void correct() {
    if (!transaction.metadata().getConfiguration().containsKey(LoadHistory.PROPERTY)) {
      return;
    }
    loadedEntries();
    commitHistoryAlone(LoadOperation.CORRECTION);
  }

  /** Ends the search of later loads here, while the log still has what this one read. */
  void settle() {
    if (unsettled) {
      commitHistoryAlone(LoadOperation.LOAD);
    }
  }

  private void commitHistoryAlone(String operation) {
    try {
      commit(List.of(), List.of(), new LoadOperation(operation, Option.empty()));
    } catch (DeltaConcurrentModificationException e) {
      LoggerFactory.getLogger(LoadTransaction.class)
          .debug("Left the corrections to a load of {}", table.name(), e);
    }
  }

  private Set<String> loadedEntries() {
    Set<String> recorded = entriesOf(transaction.snapshot());
    RestoredLoads restores = new RestoredLoads(session, table.catalogTable(), table.name());
    Snapshot basis = restores.basis(transaction.snapshot());
    unsettled =
        basis.version() != transaction.readVersion()
            || restores.commitsSearched() > MOST_COMMITS_TO_SEARCH_AGAIN;
    if (basis.version() == transaction.readVersion()) {
      return recorded;
    }
    Set<String> loaded = entriesOf(basis);
    recorded.stream()
        .filter(entry -> !loaded.contains(entry))
        .forEach(entry -> corrections.put(entry, CANCELLED));
    loaded.stream()
        .filter(entry -> !recorded.contains(entry))
        .forEach(entry -> corrections.put(entry, 0L));
    return loaded;
  }

  private static Set<String> entriesOf(Snapshot snapshot) {
    return new SnapshotSummary(snapshot)
        .transactions().stream()
            .filter(entry -> entry.version() != CANCELLED)
            .map(SetTransaction::appId)
            .filter(LoadHistory::isEntry)
            .collect(Collectors.toSet());
  }

  /** Cancels all entries of a version's history, but for those that are kept. */
  static List<SetTransaction> cancellations(Snapshot snapshot, Set<String> kept) {
    return entriesOf(snapshot).stream()
        .filter(id -> !kept.contains(id))
        .map(id -> new SetTransaction(id, CANCELLED, Option.empty()))
        .toList();
  }
}
