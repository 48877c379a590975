package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNull;

import dev.lakegate.catalog.ObjectName;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.copy.FileCopy;
import dev.lakegate.engine.delta.LogFacts;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.FileTree;
import dev.lakegate.fs.Folder;
import dev.lakegate.sql.copy.DistributedCopy;
import dev.lakegate.sql.copy.Totals;
import dev.lakegate.sql.move.Manifest.Copy;
import dev.lakegate.sql.move.Manifest.Stamp;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes the files at an object's new place equal to those at its old one. */
final class Mirror {
  private static final int ATTEMPTS = 6;
  private static final int WIDTH = 16;

  private final Move move;
  private final Member member;
  private final Optional<LogFacts.LiveFiles> live;
  private final Folder source;
  private final Folder target;
  private Manifest manifest;

  /** With {@code live}, the data files of earlier versions are left behind. */
  Mirror(Move move, Member member, Optional<LogFacts.LiveFiles> live) {
    this.move = move;
    this.member = member;
    this.live = live;
    this.source = move.folder(member, Side.OLD);
    this.target = move.folder(member, Side.NEW);
    this.manifest = Manifest.read(move, member);
  }

  /** The Delta version that the copy is whole for. */
  long version() {
    return manifest.version();
  }

  /** Copies the object, which has the name {@code now}; a table up to {@code version} if given. */
  void sync(ObjectName now, OptionalLong version) {
    for (int attempt = 1; ; attempt++) {
      try {
        Contents all = Contents.of(move, member, now, version);
        pass(live.map(files -> all.current(files, source)).orElse(all));
        return;
      } catch (LakegateException | UncheckedIOException e) {
        // Writers replace and delete files between the listing and the copy.
        boolean raced =
            e instanceof LakegateException known
                ? known.is(ErrorClass.COPY_SOURCE_MISSING) || known.is(ErrorClass.COPY_FAILED)
                : e.getCause() instanceof FileNotFoundException;
        if (!raced || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private void pass(Contents contents) {
    Map<String, FileTree.Entry> present = Contents.list(move, member, Side.NEW);
    if (member.kind().isExternal()) {
      requireOwn(manifest.foreign(member, present), target);
    }
    Map<String, Copy> copies = new ConcurrentHashMap<>();
    Parallel.forEach(
        contents.files().entrySet().iterator(),
        WIDTH,
        file ->
            copies.put(
                file.getKey(),
                compare(
                    file.getKey(),
                    Stamp.of(file.getValue()),
                    Stamp.of(present.get(file.getKey())))));
    List<String> missing =
        copies.keySet().stream()
            .filter(name -> requireNonNull(copies.get(name)).pending())
            .toList();
    List<String> surplus =
        present.keySet().stream()
            .filter(
                name ->
                    !copies.containsKey(name)
                        && !(member.kind().isDelta() && LogNames.isWrittenAnew(name)))
            .toList();
    Parallel.forEach(
        surplus.iterator(),
        WIDTH,
        name -> {
          move.journal().requireHeld();
          target.delete(name);
        });
    if (!missing.isEmpty()) {
      manifest = new Manifest(Manifest.NO_VERSION, Map.copyOf(copies));
      // The record tells our files from a stranger's, and spares the next run a long copy.
      if (member.kind().isExternal() || !DistributedCopy.fitsDriver(size(contents, missing))) {
        manifest.write(move, member);
      }
      transfer(contents, missing);
    }
    if (member.kind().isDelta()
        && (!missing.isEmpty() || manifest.version() != contents.version())) {
      new LogExtras(member, source, target)
          .write(contents, present.containsKey(LogNames.LAST_CHECKPOINT));
    }
    if (!missing.isEmpty() || manifest.version() != contents.version()) {
      verify(copies);
    }
    if (copies.isEmpty() && member.isFileTable()) {
      // Spark cannot read a table whose folder is not there.
      target.make("");
    }
    Manifest done = new Manifest(contents.version(), copies);
    if (!done.equals(manifest)) {
      done.write(move, member);
      manifest = done;
    }
    move.journal().tally().synced(member, contents.totals());
  }

  static void requireOwn(List<String> foreign, Folder target) {
    if (!foreign.isEmpty()) {
      throw new LakegateException(
          ErrorClass.MOVE_BLOCKED,
          "%s holds files that this move did not put there (%s). Move them away, or choose another new URL."
              .formatted(target.url(), Texts.listed(foreign)));
    }
  }

  private Copy compare(String name, Stamp original, Stamp present) {
    Copy known = manifest.files().get(name);
    Copy now = new Copy(original, present, false);
    boolean current =
        known != null
            && known.source().equals(original)
            && (known.pending()
                ? !known.target().equals(present) && isWhole(name, now)
                : known.target().equals(present))
            // Delta never writes a name twice.
            && (member.kind().isDelta() || !now.doubtful() || source.sameBytes(name, target));
    return new Copy(original, present, !current);
  }

  private boolean isWhole(String name, Copy copy) {
    // A rewritten file gains a line end if it lacked one.
    long excess = copy.target().length() - copy.source().length();
    return !copy.target().equals(Stamp.ABSENT)
        && (excess == 0 || (excess == 1 && isRewritten(name)));
  }

  private boolean isRewritten(String name) {
    return member.kind() == Kind.MANAGED_TABLE && LogNames.version(name) >= 0;
  }

  private void transfer(Contents contents, List<String> names) {
    Function<String, FileTree.Entry> file = name -> requireNonNull(contents.files().get(name));
    copy(
        move, source, target, names.stream().filter(name -> !isRewritten(name)).map(file).toList());
    List<String> rewritten = names.stream().filter(this::isRewritten).toList();
    Parallel.forEach(
        rewritten.iterator(),
        WIDTH,
        name -> {
          move.journal().requireHeld();
          LogText.copy(source, file.apply(name).relative(), target, name, member.id(Side.NEW));
        });
    move.journal().tally().copied(size(contents, rewritten));
  }

  /** Copies files under their own names, and counts them in the move's progress. */
  static void copy(Move move, Folder from, Folder to, List<FileTree.Entry> files) {
    move.journal().requireHeld();
    List<FileCopy> copies =
        files.stream()
            .map(
                file ->
                    new FileCopy(
                        from.path(file.relative()), to.path(file.relative()), file.length(), false))
            .toList();
    Totals size = Totals.of(files, FileTree.Entry::length);
    // Counted as it goes, so that SHOW STORAGE MOVES advances within one large table.
    AtomicReference<Totals> counted = new AtomicReference<>(Totals.NONE);
    Consumer<Totals> count =
        done -> move.journal().tally().copied(done.minus(counted.getAndSet(done)));
    try {
      new DistributedCopy(move.session(), from.conf(), to.conf()).run(copies, size, count);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      // Spark wraps a task's failure in a checked exception that it does not declare.
      throw LakegateException.within(e)
          .orElseGet(
              () ->
                  new LakegateException(
                      ErrorClass.COPY_FAILED,
                      "Cannot copy " + from.url() + ": " + e.getMessage(),
                      e));
    }
    count.accept(size);
  }

  private static Totals size(Contents contents, List<String> names) {
    return Totals.of(names, name -> requireNonNull(contents.files().get(name)).length());
  }

  /** Checks every file against a new listing, and records what that shows. */
  private void verify(Map<String, Copy> copies) {
    Map<String, FileTree.Entry> stored = Contents.list(move, member, Side.NEW);
    copies.replaceAll(
        (name, copy) -> {
          Copy made = new Copy(copy.source(), Stamp.of(stored.get(name)), false);
          if (!isWhole(name, made)) {
            throw new LakegateException(
                ErrorClass.COPY_FAILED,
                target.path(name) + " is missing, or not as long as its original.");
          }
          return made;
        });
  }
}
