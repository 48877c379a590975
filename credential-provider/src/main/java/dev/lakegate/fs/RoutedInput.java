package dev.lakegate.fs;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FutureDataInputStreamBuilder;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.impl.OpenFileParameters;
import org.apache.hadoop.util.functional.FutureIO;

/** A store's input stream, which keeps its client open until it is closed. */
final class RoutedInput extends FSDataInputStream {
  /** A larger file pays for these bytes, but with no more requests than a look at it would take. */
  private static final int FIRST_BYTES = 128 << 10;

  private final Route route;

  private RoutedInput(FSDataInputStream stored, Route route) {
    super(stored);
    this.route = route;
  }

  static RoutedInput open(Route route, int bufferSize) throws IOException {
    return route.client().opensWithGet()
        ? openWithGet(route, route.fs().openFile(route.path()))
        : new RoutedInput(route.fs().open(route.path(), bufferSize), route);
  }

  /** Passes on the caller's hints, such as the file's length and how it will be read. */
  static RoutedInput open(Route route, OpenFileParameters parameters) throws IOException {
    FutureDataInputStreamBuilder builder = route.fs().openFile(route.path());
    for (Map.Entry<String, String> option : parameters.getOptions()) {
      if (parameters.getMandatoryKeys().contains(option.getKey())) {
        builder.must(option.getKey(), option.getValue());
      } else {
        builder.opt(option.getKey(), option.getValue());
      }
    }
    FileStatus status = parameters.getStatus();
    if (status != null && status.isFile()) {
      builder.optLong(Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH, status.getLen());
    } else if (route.client().opensWithGet()
        && parameters.getMandatoryKeys().isEmpty()
        && parameters.getOptions().get(Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH) == null) {
      return openWithGet(route, builder);
    }
    return new RoutedInput(FutureIO.awaitFuture(builder.build()), route);
  }

  /** The request that finds the file's length also brings a small file whole. */
  private static RoutedInput openWithGet(Route route, FutureDataInputStreamBuilder builder)
      throws IOException {
    Optional<SmallFile.Start> start = SmallFile.Start.fetch(route, FIRST_BYTES);
    if (start.filter(SmallFile.Start::isWhole).isPresent()) {
      return new RoutedInput(SmallFile.stream(start.get().bytes()), route);
    }
    start.ifPresent(known -> builder.withFileStatus(known.status()));
    return new RoutedInput(FutureIO.awaitFuture(builder.build()), route);
  }

  @Override
  public void close() throws IOException {
    try (route) {
      super.close();
    }
  }
}
