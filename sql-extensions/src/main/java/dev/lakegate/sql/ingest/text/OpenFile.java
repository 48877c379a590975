package dev.lakegate.sql.ingest.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakegate.sql.ingest.LoadErrors;
import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.SourceFile;
import dev.lakegate.sql.ingest.SourceFormat;
import dev.lakegate.sql.ingest.value.Fields;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.XmlStreamReader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Seekable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** An open file whose start has been read, so that its format and layout can be told. */
public final class OpenFile implements Closeable {
  private static final int HEAD_BYTES = 256 << 10;
  private static final int SIGNATURE_LENGTH = 1024;
  private static final int PACKED_BUFFER = 1 << 16;

  private final SourceFile file;
  private final ReadOptions options;
  private final InputStream stored;
  private final BOMInputStream content;
  private final byte[] headBytes;
  private final String head;
  private Charset charset;
  private @Nullable TextStream text;

  /** Takes over the stream, which must be Hadoop's if only a range is to be read. */
  public OpenFile(SourceFile file, InputStream stored, ReadOptions options, Configuration conf)
      throws IOException {
    this.file = file;
    this.options = options;
    this.stored = stored;
    try {
      content =
          BOMInputStream.builder()
              .setInputStream(decompressed(file, stored, conf))
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
              .get();
      charset =
          content.hasBOM()
              ? Charset.forName(content.getBOMCharsetName())
              : options.encoding().orElse(UTF_8);
      headBytes = content.readNBytes(HEAD_BYTES);
    } catch (IOException | RuntimeException e) {
      stored.close();
      throw e;
    }
    head = new String(headBytes, charset).replace("\r\n", "\n").replace('\r', '\n');
  }

  private static InputStream decompressed(SourceFile file, InputStream stored, Configuration conf)
      throws IOException {
    String suffix = file.compression().orElse("");
    return switch (suffix) {
      case "" -> stored;
      case "deflate" -> codec(suffix, conf).createInputStream(stored);
      case "snappy", "lz4" -> {
        BufferedInputStream packed = new BufferedInputStream(stored, PACKED_BUFFER);
        yield hasStandardFrames(packed)
            ? bySignature(packed)
            : new HadoopBlocks(packed, codec(suffix, conf).createDecompressor());
      }
      default -> bySignature(new BufferedInputStream(stored, PACKED_BUFFER));
    };
  }

  private static CompressionCodec codec(String name, Configuration conf) {
    return new CompressionCodecFactory(conf).getCodecByName(name);
  }

  private static InputStream bySignature(BufferedInputStream packed) throws IOException {
    return new CompressorStreamFactory(true).createCompressorInputStream(packed);
  }

  /**
   * The tools of LZ4 and Snappy write frames with a signature, and Hadoop writes its own with none.
   */
  private static boolean hasStandardFrames(BufferedInputStream packed) throws IOException {
    packed.mark(SIGNATURE_LENGTH);
    byte[] start = packed.readNBytes(SIGNATURE_LENGTH);
    packed.reset();
    return FramedLZ4CompressorInputStream.matches(start, start.length)
        || FramedSnappyCompressorInputStream.matches(start, start.length);
  }

  SourceFile file() {
    return file;
  }

  ReadOptions options() {
    return options;
  }

  /** The start of the text. It may end in the middle of a record, and is not checked. */
  String head() {
    return head;
  }

  boolean isAllInHead() {
    return headBytes.length < HEAD_BYTES;
  }

  /** Enough of the start to tell the format by. */
  public String signature() {
    return head.substring(0, Math.min(head.length(), SIGNATURE_LENGTH));
  }

  /** How much text the records so far have taken. */
  public long charactersRead() {
    return text == null ? 0 : text.count();
  }

  /** The records that start in a range. Call it once. */
  public Records records(SourceFormat format, ByteRange range) throws IOException {
    format.require(file, signature(), options);
    if (head.startsWith("PK\u0003\u0004")) {
      throw LoadErrors.malformed(
          file, "it is a ZIP archive or a workbook. Unpack it, or save the sheet as CSV.");
    }
    if (head.lines().findFirst().orElse("").indexOf(0) >= 0) {
      throw LoadErrors.malformed(
          file,
          "it is not text in %s. Set encoding to the file's own, such as 'UTF-16LE', or set format."
              .formatted(charset));
    }
    if (head.isBlank() && isAllInHead()) {
      return () -> null;
    }
    return switch (format) {
      case CSV -> new CsvRecords(this, CsvLayout.of(this), range);
      case JSON -> JsonRecords.open(this, range);
      case XML -> {
        if (options.encoding().isEmpty() && !content.hasBOM()) {
          charset = Charset.forName(declaredEncoding());
        }
        yield new XmlRecords(this, range);
      }
      case TEXT -> lines(range);
      default -> throw new IllegalArgumentException(format + " is not text");
    };
  }

  private String declaredEncoding() throws IOException {
    try (XmlStreamReader declared = XmlStreamReader.builder().setByteArray(headBytes).get()) {
      return declared.getEncoding();
    }
  }

  private Records lines(ByteRange range) throws IOException {
    TextStream source = text(range, true);
    BufferedReader lines = new BufferedReader(source);
    return () -> {
      String line = lines.readLine();
      source.recordEnded();
      return line == null ? null : new Fields().add("value", line);
    };
  }

  /**
   * The text of a range. If the file cannot be cut at line ends, its first range has all of it.
   *
   * @param byLines whether every line is expected to start a record
   */
  TextStream text(ByteRange range, boolean byLines) throws IOException {
    InputStream bytes;
    BooleanSupplier endedFile = () -> true;
    boolean cut =
        byLines
            && !range.equals(ByteRange.WHOLE)
            && Arrays.equals("\n".getBytes(charset), new byte[] {'\n'});
    if (cut) {
      long from = content.hasBOM() ? content.getBOM().length() : 0;
      from = range.isFirst() ? from : range.start() - 1;
      ((Seekable) stored).seek(from);
      LineRange lines = new LineRange(stored, from, range);
      bytes = lines;
      endedFile = lines::endedFile;
    } else if (range.isFirst()) {
      bytes = new SequenceInputStream(new ByteArrayInputStream(headBytes), content);
    } else {
      bytes = InputStream.nullInputStream();
    }
    // A decoder of its own reports bad bytes, where a Charset would replace them.
    Reader decoded = new InputStreamReader(bytes, charset.newDecoder());
    text = new TextStream(decoded, file, options.maxRecordSize(), endedFile);
    return text;
  }

  @Override
  public void close() throws IOException {
    content.close();
  }
}
