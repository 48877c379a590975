package dev.lakegate.concurrent;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.apache.hadoop.util.functional.ConsumerRaisingIOE;
import org.jspecify.annotations.Nullable;

/** Runs blocking work on many threads, which are shared and end when idle. */
public final class Parallel {
  private static final ExecutorService THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          work -> {
            Thread thread = new Thread(null, work, "lakegate-worker", 0, false);
            thread.setDaemon(true);
            return thread;
          });

  private Parallel() {}

  public static Executor threads() {
    return THREADS;
  }

  /** Starts work at once. The supplier waits for its result, or throws what it threw. */
  public static <T> Supplier<T> start(Supplier<T> work) {
    Future<T> result = submit(work::get);
    return () -> {
      try {
        return result.get();
      } catch (InterruptedException e) {
        throw cancelled(result);
      } catch (ExecutionException e) {
        throw rethrown(requireNonNull(e.getCause()));
      }
    };
  }

  /** Runs work whose own retries would go on for too long, and interrupts it after the limit. */
  public static <T> T within(Duration limit, CallableRaisingIOE<T> work)
      throws IOException, TimeoutException {
    Future<T> result = submit(work::apply);
    try {
      return result.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw cancelled(result);
    } catch (ExecutionException e) {
      throw rethrown(requireNonNull(e.getCause()));
    } finally {
      result.cancel(true);
    }
  }

  /** Does work that must not be left half done, such as a clean-up, even after an interrupt. */
  public static <T> T finish(CallableRaisingIOE<T> work) throws IOException {
    Future<T> result = submit(work::apply);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return result.get();
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException e) {
          throw rethrown(requireNonNull(e.getCause()));
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static <T> Future<T> submit(Callable<T> work) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return THREADS.submit(
        () -> {
          Thread.currentThread().setContextClassLoader(loader);
          return work.call();
        });
  }

  private static CancellationException cancelled(Future<?> result) {
    result.cancel(true);
    Thread.currentThread().interrupt();
    return new CancellationException("Interrupted");
  }

  /** What the search finds, in the order of the items. */
  public static <T, R> List<R> findAll(List<T> items, int width, Function<T, Optional<R>> search) {
    return map(items, width, search).stream().flatMap(Optional::stream).toList();
  }

  /** The results, in the order of the items. */
  public static <T, R> List<R> map(List<T> items, int width, Function<T, R> work) {
    if (items.size() == 1) {
      return List.of(work.apply(items.get(0)));
    }
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
    forEach(
        IntStream.range(0, items.size()).iterator(),
        width,
        index -> results.set(index, work.apply(items.get(index))));
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  /** As {@link #forEach}, for work that does I/O. */
  public static <T> void forEachIo(Iterator<T> items, int width, ConsumerRaisingIOE<T> work)
      throws IOException {
    try {
      forEach(
          items,
          width,
          item -> {
            try {
              work.accept(item);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /**
   * Works through the items, at most {@code width} at a time. After a failure or an interrupt no
   * more are started, and none is still running when this throws.
   */
  public static <T> void forEach(Iterator<T> items, int width, Consumer<T> work) {
    Semaphore slots = new Semaphore(width);
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try {
      while (failure.get() == null && items.hasNext()) {
        T item = items.next();
        slots.acquire();
        THREADS.execute(
            () -> {
              try {
                Thread.currentThread().setContextClassLoader(loader);
                work.accept(item);
              } catch (Throwable e) {
                failure.compareAndSet(null, e);
              } finally {
                slots.release();
              }
            });
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      failure.compareAndSet(null, new CancellationException("Interrupted"));
    } finally {
      slots.acquireUninterruptibly(width);
    }
    Throwable first = failure.get();
    if (first != null) {
      throw rethrown(first);
    }
  }

  /**
   * Spark and Delta throw checked exceptions that they do not declare, and callers expect those.
   */
  @SuppressWarnings("unchecked")
  private static <E extends Throwable> RuntimeException rethrown(Throwable failure) throws E {
    throw (E) failure;
  }
}
