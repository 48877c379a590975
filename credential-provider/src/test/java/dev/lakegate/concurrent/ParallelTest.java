package dev.lakegate.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ParallelTest {
  @Test
  void aCleanUpIsFinishedAfterAnInterrupt() throws IOException {
    Thread.currentThread().interrupt();
    List<Integer> done = Parallel.finish(() -> Parallel.map(List.of(1, 2, 3), 1, item -> item));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(done).containsExactly(1, 2, 3);
  }

  private static final IOException UNDECLARED = new IOException("as Scala code throws it");

  @SuppressWarnings("unchecked")
  private static <E extends Throwable> int fail() throws E {
    throw (E) UNDECLARED;
  }

  @Test
  void anUndeclaredCheckedExceptionReachesTheCaller() {
    assertThatThrownBy(() -> Parallel.map(List.of(1, 2), 2, item -> fail())).isSameAs(UNDECLARED);
    assertThatThrownBy(() -> Parallel.start(ParallelTest::fail).get()).isSameAs(UNDECLARED);
  }
}
