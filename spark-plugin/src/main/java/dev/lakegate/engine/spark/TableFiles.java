package dev.lakegate.engine.spark;

import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.fs.FileTree;
import dev.lakegate.fs.Folder;
import dev.lakegate.fs.WriteNotes;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.execution.streaming.sinks.FileStreamSink;
import org.apache.spark.sql.types.StructField;

/** Lists the files of a table that is not Delta. */
public final class TableFiles {
  /** The files of one partition, from one of the folders that spell its values. */
  record Partition(InternalRow values, List<FileTree.Entry> files) {}

  private final Session session;
  private final FileLayout layout;
  private final Folder folder;

  public TableFiles(Session session, FileLayout layout) {
    this.session = session;
    this.layout = layout;
    this.folder = layout.folder(session);
  }

  public boolean isEmpty() {
    return CommittedFiles.of(session, layout).inputFiles().length == 0;
  }

  WriteNotes.Listed<FileTable> list() {
    return session.run(() -> new WriteNotes(folder).list(this::open, this::byName));
  }

  private FileTable open() {
    FileTable table = layout.open(session);
    // Spark lists the folder at the first call.
    table.fileIndex();
    return table;
  }

  private Map<String, FileTree.Entry> byName(FileTable table) {
    return in(partitions(table.fileIndex(), Map.of()));
  }

  static Map<String, FileTree.Entry> in(List<Partition> partitions) {
    return partitions.stream()
        .flatMap(partition -> partition.files().stream())
        .collect(Collectors.toMap(FileTree.Entry::relative, file -> file));
  }

  /** The partitions that have these values. An empty value stands for null. */
  List<Partition> partitions(FileIndex index, Map<String, Optional<Object>> wanted) {
    StructField[] columns = index.partitionSchema().fields();
    List<Partition> found = new ArrayList<>();
    for (PartitionDirectory partition :
        Scala.list(index.listFiles(Scala.seq(List.of()), Scala.seq(List.of())))) {
      long matches =
          IntStream.range(0, columns.length)
              .filter(
                  i ->
                      Optional.ofNullable(
                              CatalystTypeConverters.convertToScala(
                                  partition.values().get(i, columns[i].dataType()),
                                  columns[i].dataType()))
                          .equals(wanted.get(columns[i].name())))
              .count();
      if (matches == wanted.size()) {
        found.add(
            new Partition(
                partition.values(),
                Scala.list(partition.files()).stream()
                    .map(
                        file ->
                            new FileTree.Entry(
                                layout.nameOf(file.getPath()),
                                file.getLen(),
                                file.getModificationTime()))
                    .toList()));
      }
    }
    return found;
  }

  /** Refuses a table that a batch cannot change, and clears up after writes that were cut off. */
  void prepareForWrite() {
    Path streamLog = folder.path(FileStreamSink.metadataDir());
    session.run(
        () -> {
          FileSystem fs = streamLog.getFileSystem(folder.conf());
          if (isFile(fs, folder.path(""))) {
            throw new LakegateException(
                ErrorClass.UNSUPPORTED_OPERATION,
                layout.handle().name()
                    + " is one file, so it can only be read. Give it a folder as its LOCATION.");
          }
          if (fs.exists(streamLog)) {
            throw new LakegateException(
                ErrorClass.UNSUPPORTED_OPERATION,
                layout.handle().name()
                    + " was written by a stream, whose log decides which files count, so a batch cannot change it. Use a Delta table.");
          }
          new WriteNotes(folder).recover(() -> byName(open()));
          return folder;
        });
  }

  private static boolean isFile(FileSystem fs, Path path) throws IOException {
    try {
      return fs.getFileStatus(path).isFile();
    } catch (FileNotFoundException e) {
      return false;
    }
  }
}
