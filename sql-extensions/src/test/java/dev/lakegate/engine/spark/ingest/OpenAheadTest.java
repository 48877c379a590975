package dev.lakegate.engine.spark.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.SourceFile;
import dev.lakegate.sql.ingest.text.OpenFile;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class OpenAheadTest {
  private final Set<ClassLoader> loaders = ConcurrentHashMap.newKeySet();
  private final CountDownLatch closed = new CountDownLatch(2);

  private OpenFile open(SourceFile file) throws IOException {
    loaders.add(Thread.currentThread().getContextClassLoader());
    if (file.name().equals("gone")) {
      throw new FileNotFoundException("gone");
    }
    InputStream bytes =
        new ByteArrayInputStream(file.name().getBytes(UTF_8)) {
          @Override
          public void close() {
            closed.countDown();
          }
        };
    return new OpenFile(file, bytes, new ReadOptions(Map.of()), new Configuration(false));
  }

  @Test
  void filesOpenWithTheTasksClassLoaderFailInTheirTurnAndAreClosedIfUnused()
      throws IOException, InterruptedException {
    List<SourceFile> files =
        Stream.of("first", "gone", "unused", "spare")
            .map(name -> new SourceFile(new Path("/in"), name, 1, 0))
            .toList();
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader tasks = new URLClassLoader(new URL[0], usual);
        OpenAhead ahead = new OpenAhead(files, this::open)) {
      Thread.currentThread().setContextClassLoader(tasks);
      assertThat(ahead.open(0).signature()).isEqualTo("first");
      assertThatThrownBy(() -> ahead.open(1)).isInstanceOf(FileNotFoundException.class);
      assertThat(loaders).containsExactly(tasks);
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
    assertThat(closed.await(1, TimeUnit.MINUTES)).isTrue();
  }
}
