package dev.lakegate.sql.move;

import dev.lakegate.concurrent.Parallel;
import dev.lakegate.fs.FileTree;
import dev.lakegate.fs.Folder;
import dev.lakegate.sql.move.Manifest.Copy;
import dev.lakegate.sql.move.Manifest.Stamp;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The writes to one side of a volume or file table that the other side lacks. */
final class LateFiles {
  static final String EMPTIED_SETTING = "spark.lakegate.move.oldStorageEmptied";

  private final Move move;
  private final Member member;
  private final Side side;
  private final Manifest manifest;
  private final Folder here;
  private final Folder there;

  /** Written here, while the other side has left the name alone. */
  private final Queue<FileTree.Entry> carriable = new ConcurrentLinkedQueue<>();

  private final Queue<String> conflicts = new ConcurrentLinkedQueue<>();
  private final Queue<String> deleted = new ConcurrentLinkedQueue<>();

  LateFiles(Move move, Unit unit, Member member, Side side) {
    this.move = move;
    this.member = member;
    this.side = side;
    this.manifest = Manifest.read(move, member);
    this.here = move.folder(member, side);
    this.there = move.folder(member, side.other());
    if (move.isDroppedVolume(unit, side, member)) {
      return;
    }
    Map<String, FileTree.Entry> ours = Contents.list(move, member, side);
    // Only the user can tell storage that was cleared out from a late TRUNCATE.
    if (ours.isEmpty()
        && side == Side.OLD
        && Boolean.parseBoolean(move.session().setting(EMPTIED_SETTING))) {
      return;
    }
    if (move.isDroppedVolume(unit, side.other(), member)) {
      // Whoever dropped it has not seen these, and there is nowhere to carry them.
      ours.forEach(
          (name, file) -> {
            if (!Stamp.of(file).equals(copyOf(name).on(side))) {
              conflicts.add(name + ", whose volume was dropped on the other side");
            }
          });
      return;
    }
    Map<String, FileTree.Entry> theirs = Contents.list(move, member, side.other());
    Set<String> names = new TreeSet<>(ours.keySet());
    names.addAll(manifest.files().keySet());
    Parallel.forEach(
        names.iterator(),
        Unit.WIDTH,
        name -> judge(name, ours.get(name), Stamp.of(theirs.get(name))));
  }

  private Copy copyOf(String name) {
    return manifest.files().getOrDefault(name, new Copy(Stamp.ABSENT, Stamp.ABSENT, false));
  }

  private void judge(String name, FileTree.@Nullable Entry file, Stamp other) {
    Copy copy = copyOf(name);
    boolean otherUnchanged = other.equals(copy.on(side.other()));
    if (file == null) {
      if (otherUnchanged) {
        deleted.add(name);
      }
    } else if (Stamp.of(file).equals(copy.on(side))) {
      // Which side was written cannot be told from equal times, so this is never carried.
      if (otherUnchanged && copy.doubtful() && !here.sameBytes(name, there)) {
        conflicts.add(name);
      }
    } else if (other.length() != file.length() || !here.sameBytes(name, there)) {
      if (otherUnchanged) {
        carriable.add(file);
      } else {
        conflicts.add(name);
      }
    }
  }

  List<String> names() {
    return Stream.of(
            carriable.stream().map(FileTree.Entry::relative),
            conflicts.stream(),
            deleted.stream().map(name -> name + ", deleted"))
        .flatMap(names -> names)
        .sorted()
        .toList();
  }

  /**
   * Copies what it safely can. Nothing is deleted, so if a file was, nothing is copied either: half
   * of an overwrite would show old rows beside new ones.
   */
  void carry() {
    if (carriable.isEmpty() || !deleted.isEmpty()) {
      return;
    }
    Mirror.copy(move, here, there, List.copyOf(carriable));
    Map<String, FileTree.Entry> stored = Contents.list(move, member, side.other());
    Map<String, Copy> files = new HashMap<>(manifest.files());
    for (FileTree.Entry file : carriable) {
      Stamp made = Stamp.of(stored.get(file.relative()));
      files.put(
          file.relative(),
          side == Side.OLD
              ? new Copy(Stamp.of(file), made, false)
              : new Copy(made, Stamp.of(file), false));
    }
    new Manifest(manifest.version(), files).write(move, member);
  }

  /** The copied members whose writers cannot be fenced. */
  static List<Member> unfenced(List<Unit> units) {
    return units.stream()
        .flatMap(unit -> unit.copied().stream())
        .filter(member -> !member.kind().isDelta())
        .toList();
  }

  static void carryAll(Move move, List<Unit> units, Side from) {
    for (Unit unit : units) {
      Parallel.forEach(
          unfenced(List.of(unit)).iterator(),
          Unit.WIDTH,
          member -> new LateFiles(move, unit, member, from).carry());
    }
  }
}
