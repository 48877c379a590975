package dev.lakegate.sql.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.catalog.Json;
import dev.lakegate.fs.FileTree;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * What was copied of one object, with the length and time that each file had on either side. A
 * later pass copies what no longer matches, and a write to either side shows as a mismatch.
 *
 * @param version the Delta version that the copy is whole for; -1 for other files, or while copying
 */
record Manifest(int format, long version, Map<String, Copy> files) {
  static final long NO_VERSION = -1;

  record Stamp(long length, long modified) {
    static final Stamp ABSENT = new Stamp(-1, -1);

    static Stamp of(FileTree.@Nullable Entry file) {
      return file == null ? ABSENT : new Stamp(file.length(), file.modified());
    }
  }

  /**
   * @param pending true if the copy was only about to be made; {@code target} is then what it
   *     replaces
   */
  record Copy(Stamp source, Stamp target, boolean pending) {
    Stamp on(Side side) {
      return side == Side.OLD ? source : target;
    }

    /** Whether a second write so soon after the first could have left the file's time as it was. */
    boolean doubtful() {
      return Math.abs(target.modified() - source.modified()) <= FileTree.CLOCK_TOLERANCE_MILLIS
          || target.modified() < source.modified();
    }
  }

  Manifest(long version, Map<String, Copy> files) {
    this(JournalEntry.FORMAT, version, files);
  }

  /** Empty if nothing was ever copied to the member's new place. */
  static Manifest read(Move move, Member member) {
    return move.journal()
        .manifests()
        .find(name(member), in -> Json.convert(unzip(in), Manifest.class))
        .orElseGet(() -> new Manifest(NO_VERSION, Map.of()));
  }

  private static JsonNode unzip(InputStream in) throws IOException {
    try (InputStream plain = new GZIPInputStream(in)) {
      return Json.read(new String(plain.readAllBytes(), UTF_8));
    }
  }

  void write(Move move, Member member) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(Json.write(this).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    move.journal().requireHeld();
    move.journal().manifests().put(name(member), bytes.toByteArray());
  }

  private static String name(Member member) {
    return Texts.digest(member.url(Side.NEW).toString()) + ".json.gz";
  }

  /** The files at an external object's new place that the move did not put there. */
  List<String> foreign(Member member, Map<String, FileTree.Entry> present) {
    return present.values().stream()
        .filter(
            file -> {
              Copy copy = files.get(file.relative());
              boolean copied =
                  copy != null && (copy.pending() || copy.target().equals(Stamp.of(file)));
              return !copied
                  && !(member.kind().isDelta()
                      && !files.isEmpty()
                      && isOwnLogFile(file.relative()));
            })
        .map(FileTree.Entry::relative)
        .toList();
  }

  /** A cutover adds one commit to the copy, and its rollback one more. */
  private boolean isOwnLogFile(String name) {
    long newest =
        files.keySet().stream()
            .filter(LogNames::isCommit)
            .mapToLong(LogNames::version)
            .max()
            .orElse(-1);
    return LogNames.isWrittenAnew(name)
        || (LogNames.version(name) >= 0 && LogNames.version(name) <= newest + 2);
  }
}
