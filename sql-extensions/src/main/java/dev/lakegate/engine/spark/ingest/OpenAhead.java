package dev.lakegate.engine.spark.ingest;

import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.spark.SparkErrors;
import dev.lakegate.sql.ingest.SourceFile;
import dev.lakegate.sql.ingest.infer.Survey;
import dev.lakegate.sql.ingest.text.OpenFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.io.IOUtils;
import org.slf4j.LoggerFactory;

/** Opens a task's small files before their turn, since opening one takes longer than reading it. */
final class OpenAhead implements Closeable {
  private static final int FILES_AHEAD = 16;
  private static final long SMALL_FILE_BYTES = 256 << 10;

  private final List<SourceFile> files;
  private final Survey.Opener opener;
  private final Map<Integer, Supplier<OpenFile>> started = new HashMap<>();

  OpenAhead(List<SourceFile> files, Survey.Opener opener) {
    this.files = files;
    this.opener = opener;
  }

  /** The file is the caller's to close. */
  OpenFile open(int index) throws IOException {
    for (int next = index + 1; next < Math.min(files.size(), index + FILES_AHEAD); next++) {
      SourceFile file = files.get(next);
      if (file.length() <= SMALL_FILE_BYTES) {
        started.computeIfAbsent(
            next, absent -> Parallel.start(() -> SparkErrors.guard(() -> opener.open(file))));
      }
    }
    Supplier<OpenFile> early = started.remove(index);
    return early == null ? opener.open(files.get(index)) : early.get();
  }

  /** Closes each file that was not taken, without waiting for it to open. */
  @Override
  public void close() {
    started.values().forEach(file -> Parallel.threads().execute(() -> discard(file)));
    started.clear();
  }

  private static void discard(Supplier<OpenFile> file) {
    try {
      IOUtils.closeStream(file.get());
    } catch (Exception e) {
      LoggerFactory.getLogger(OpenAhead.class)
          .debug("A file that was not needed failed to open", e);
    }
  }
}
