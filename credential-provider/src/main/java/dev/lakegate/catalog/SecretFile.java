package dev.lakegate.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A token or key that is kept in a file. */
public final class SecretFile {
  private SecretFile() {}

  /** Without the byte order mark and line end that editors add. */
  public static String read(Path file) throws IOException {
    return Files.readString(file).replace("\uFEFF", "").strip();
  }
}
