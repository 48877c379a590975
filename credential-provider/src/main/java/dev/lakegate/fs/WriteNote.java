package dev.lakegate.fs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakegate.catalog.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One file of the {@link WriteNotes}. Names are relative to the table.
 *
 * @param removed the files that the write replaces, as they were listed
 */
record WriteNote(int format, boolean committed, List<String> added, List<FileTree.Entry> removed) {
  private static final int FORMAT = 1;

  /** A name that is empty or absolute, or that has a step "." or "..". */
  private static final String NOT_A_FILE_INSIDE = "(?s)(.*/)?\\.{0,2}(/.*)?";

  static WriteNote uncommitted(List<String> added) {
    return new WriteNote(FORMAT, false, added, List.of());
  }

  static WriteNote committed(List<String> added, List<FileTree.Entry> removed) {
    return new WriteNote(FORMAT, true, added, removed);
  }

  List<String> removedNames() {
    return removed.stream().map(FileTree.Entry::relative).toList();
  }

  /** Empty for anything but a whole note of this format. */
  static Optional<WriteNote> parse(String text) {
    JsonNode json = Json.read(text);
    if (json.path("format").asInt() != FORMAT
        || !json.path("committed").isBoolean()
        || !json.path("added").isArray()
        || !json.path("removed").isArray()) {
      return Optional.empty();
    }
    return Stream.concat(
                json.path("added").valueStream(),
                json.path("removed").valueStream().map(file -> file.path("relative")))
            .anyMatch(name -> !name.isTextual() || name.asText().matches(NOT_A_FILE_INSIDE))
        ? Optional.empty()
        : Optional.of(Json.convert(json, WriteNote.class));
  }
}
