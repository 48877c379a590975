package dev.lakegate.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakegate.catalog.Json;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Makes a write to a folder of plain files count whole or not at all. It notes the files that it is
 * about to add in {@code <id>.begun}. Whoever first writes {@code <id>.done} decides it: the writer
 * to commit, or another to abort. The first note is deleted after the files that do not count.
 */
public final class WriteNotes {
  public static final String FOLDER = "_lakegate_writes";

  private static final String BEGUN = ".begun";
  private static final String DONE = ".done";
  private static final int PARALLEL_NOTES = 32;
  private static final int LISTING_ATTEMPTS = 5;

  /** A note outlives its write, so that a reader learns of one that ran within its listing. */
  private static final Duration KEPT = Duration.ofMinutes(10);

  /** After this, others clear a write away. Its writer gives up in half the time. */
  private static final Duration ABANDONED = Duration.ofDays(1);

  /**
   * A listing of the table.
   *
   * @param hidden those of its files that do not count
   * @param uncommitted the files of each write that is left out
   */
  public record Listed<T>(T listing, Set<String> hidden, Map<String, List<String>> uncommitted) {}

  private record Verdict(Set<String> hidden, Map<String, List<String>> uncommitted) {}

  /** The ids that have each kind of note. */
  private record State(Set<String> begun, Set<String> done) {}

  private final Folder table;
  private final Folder notes;

  public WriteNotes(Folder table) {
    this.table = table;
    this.notes = table.child(FOLDER);
  }

  /** Every file below the table that counts. */
  public NavigableMap<String, FileTree.Entry> committedFiles() {
    Listed<NavigableMap<String, FileTree.Entry>> listed = list(table::list, files -> files);
    NavigableMap<String, FileTree.Entry> files = listed.listing();
    files
        .keySet()
        .removeIf(name -> listed.hidden().contains(name) || name.startsWith(FOLDER + "/"));
    return files;
  }

  /** Lists the table so that each write is in it whole or not at all. */
  public <T> Listed<T> list(Supplier<T> lister, Function<T, Map<String, FileTree.Entry>> byName) {
    State before = state();
    for (int attempt = 1; attempt <= LISTING_ATTEMPTS; attempt++) {
      T listing = lister.get();
      State after = state();
      Supplier<Map<String, FileTree.Entry>> files = () -> byName.apply(listing);
      Optional<Verdict> verdict = judge(before, after, files, attempt == LISTING_ATTEMPTS);
      if (verdict.isPresent()) {
        return new Listed<>(listing, verdict.get().hidden(), verdict.get().uncommitted());
      }
      before = after;
    }
    throw new LakegateException(
        ErrorClass.CONCURRENT_WRITE,
        table.url() + " was overwritten each time that it was listed. Run the statement again.");
  }

  /** The files that do not count at this moment. */
  public Set<String> hidden() {
    State now = state();
    return judge(now, now, Map::of, false)
        .map(Verdict::hidden)
        .orElseGet(() -> list(Map::<String, FileTree.Entry>of, none -> none).hidden());
  }

  /**
   * Empty if it is better to list again.
   *
   * @param last settles for files that have been replaced since, which a query may not need
   */
  private Optional<Verdict> judge(
      State before, State after, Supplier<Map<String, FileTree.Entry>> files, boolean last) {
    Set<String> open = new HashSet<>(after.begun());
    open.addAll(after.done());
    open.removeAll(before.done());
    open.addAll(before.begun());
    List<String> ids = List.copyOf(open);
    List<Optional<WriteNote>> found = Parallel.map(ids, PARALLEL_NOTES, id -> lastNote(id, after));

    Set<String> hidden = new HashSet<>();
    Map<String, List<String>> uncommitted = new HashMap<>();
    for (int i = 0; i < ids.size(); i++) {
      String id = ids.get(i);
      WriteNote note = found.get(i).orElse(null);
      if (note == null) {
        return Optional.empty();
      }
      boolean replaces = !note.removed().isEmpty();
      if (note.committed()
          && (before.done().contains(id)
              || (replaces && files.get().keySet().containsAll(note.added())))) {
        hidden.addAll(replaced(id, note, files));
      } else if (!replaces || (last && files.get().keySet().containsAll(note.removedNames()))) {
        hidden.addAll(note.added());
        uncommitted.put(id, note.added());
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(new Verdict(hidden, uncommitted));
  }

  /** Returns the write's id. From now on, and until {@link #commit}, these files do not count. */
  public String begin(List<String> added) {
    String id = System.currentTimeMillis() + "-" + UUID.randomUUID();
    notes.put(id + BEGUN, Json.write(WriteNote.uncommitted(added)).getBytes(UTF_8));
    return id;
  }

  /** False if the write was aborted. After a failure it may count, so must not be withdrawn. */
  public boolean commit(String id, List<String> added, List<FileTree.Entry> removed) {
    return !isOlder(id, ABANDONED.dividedBy(2)) && decide(id, WriteNote.committed(added, removed));
  }

  /** Keeps a write from committing. False if it has committed or ended. */
  public boolean abort(String id, List<String> added) {
    return decide(id, WriteNote.uncommitted(added)) && read(id + BEGUN).isPresent();
  }

  private boolean decide(String id, WriteNote outcome) {
    return notes.putIfAbsent(id + DONE, Json.write(outcome));
  }

  /** Deletes the files that a write has replaced, or its own if it will never commit. */
  public void end(String id, Collection<String> files) throws IOException {
    Staging.remove(files.stream().map(table::path).toList(), table.conf());
    discard(id + BEGUN);
  }

  /** Ends the writes that were cut off after their commit or long before, and drops old notes. */
  public void recover(Supplier<Map<String, FileTree.Entry>> lister) throws IOException {
    State state = state();
    for (String id : state.begun()) {
      boolean abandoned = isOlder(id, ABANDONED);
      WriteNote note =
          abandoned || state.done().contains(id) ? lastNote(id, state).orElse(null) : null;
      if (note != null && note.committed()) {
        end(id, replaced(id, note, lister));
      } else if (note != null && abandoned && abort(id, note.added())) {
        end(id, note.added());
      }
    }
    if (state.done().stream().anyMatch(id -> isOlder(id, KEPT))) {
      // An id tells when its write began, and only the note's own time when it was decided.
      Map<String, FileTree.Entry> stored = notes.list();
      long limit = System.currentTimeMillis() - KEPT.toMillis();
      Parallel.forEach(
          state.done().stream()
              .filter(id -> !state.begun().contains(id))
              .flatMap(id -> Stream.ofNullable(stored.get(id + DONE)))
              .filter(note -> note.modified() < limit)
              .iterator(),
          PARALLEL_NOTES,
          note -> discard(note.relative()));
    }
  }

  private static boolean isOlder(String id, Duration age) {
    return Long.parseLong(id.substring(0, id.indexOf('-')))
        < System.currentTimeMillis() - age.toMillis();
  }

  /** The files that a write replaces. A new one under such a name must not be lost. */
  private List<String> replaced(
      String id, WriteNote note, Supplier<Map<String, FileTree.Entry>> lister) {
    Map<String, FileTree.Entry> files = note.removed().isEmpty() ? Map.of() : lister.get();
    for (FileTree.Entry old : note.removed()) {
      FileTree.Entry now = files.getOrDefault(old.relative(), old);
      if (now.length() != old.length() || now.modified() != old.modified()) {
        throw new LakegateException(
            ErrorClass.AMBIGUOUS_FILE,
            ("An overwrite was cut off before it removed %s, which has been written since. If it"
                    + " has the old rows, delete it; if new ones, rename it. %s lists all such files.")
                .formatted(table.path(old.relative()), notes.path(id + DONE)));
      }
    }
    return note.removedNames();
  }

  private State state() {
    List<String> names = notes.namesFrom("0");
    return new State(ids(names, BEGUN), ids(names, DONE));
  }

  private static Set<String> ids(List<String> names, String ending) {
    return names.stream()
        .filter(name -> name.matches("\\d{1,18}-[-0-9a-f]+\\" + ending))
        .map(name -> name.substring(0, name.length() - ending.length()))
        .collect(Collectors.toSet());
  }

  private Optional<WriteNote> lastNote(String id, State state) {
    return state.done().contains(id) ? read(id + DONE) : read(id + BEGUN).or(() -> read(id + DONE));
  }

  private Optional<WriteNote> read(String name) {
    return notes.text(name).map(text -> WriteNote.parse(text).orElseThrow(() -> unreadable(name)));
  }

  private LakegateException unreadable(String name) {
    return new LakegateException(
        ErrorClass.MALFORMED_FILE,
        "%s is damaged, or from a later Lakegate. Upgrade, or delete it and check the table's files."
            .formatted(notes.path(name)));
  }

  /** A note that stays changes no result, so it must not fail a write that counts. */
  private void discard(String name) {
    try {
      notes.delete(name);
    } catch (UncheckedIOException | LakegateException e) {
      LoggerFactory.getLogger(WriteNotes.class)
          .warn("Could not remove {}: {}", notes.path(name), e.getMessage());
    }
  }
}
