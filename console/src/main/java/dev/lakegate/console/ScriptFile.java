package dev.lakegate.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads SQL as editors save it: UTF-8, with or without a byte order mark, with any line ending. */
final class ScriptFile {
  static final String STANDARD_INPUT = "-";

  private ScriptFile() {}

  static Script read(String name) {
    boolean piped = name.equals(STANDARD_INPUT);
    try (InputStream bytes = piped ? System.in : Files.newInputStream(Path.of(name))) {
      return Script.split(decode(bytes).replaceAll("\r\n?", "\n"), piped ? "stdin" : name);
    } catch (NoSuchFileException e) {
      throw new BadInput("There is no file " + name + ". Check the path after -f.", e);
    } catch (CharacterCodingException e) {
      throw new BadInput(name + " is not UTF-8 text. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw new BadInput("Cannot read " + name + " (" + e + "). Give -f a readable file.", e);
    }
  }

  private static String decode(InputStream bytes) throws IOException {
    String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.readAllBytes())).toString();
    return text.replaceFirst("^\uFEFF", "");
  }
}
