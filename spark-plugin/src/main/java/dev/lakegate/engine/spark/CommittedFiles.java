package dev.lakegate.engine.spark;

import dev.lakegate.fs.WriteNotes;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.apache.spark.sql.execution.datasources.PartitionSpec;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.Product;
import scala.collection.immutable.Seq;
import scala.collection.mutable.LinkedHashMap;

/** Spark's listing of a file table, less the files that its {@link WriteNotes} hide. */
final class CommittedFiles extends PartitioningAwareFileIndex {
  private final PartitioningAwareFileIndex all;
  private final Predicate<FileStatus> counts;
  private final scala.collection.immutable.Map<Path, FileStatus[]> byFolder;

  private CommittedFiles(Session session, FileLayout layout, WriteNotes.Listed<FileTable> listed) {
    super(session.spark(), Scala.map(layout.allOptions()), Option.empty(), NoopCache$.MODULE$);
    this.all = listed.listing().fileIndex();
    this.counts = file -> !listed.hidden().contains(layout.nameOf(file.getPath()));
    Map<Path, FileStatus[]> folders = Scala.javaMap(all.leafDirToChildrenFiles());
    folders.replaceAll(
        (folder, files) -> Stream.of(files).filter(counts).toArray(FileStatus[]::new));
    this.byFolder = Scala.map(folders);
  }

  static PartitioningAwareFileIndex of(Session session, FileLayout layout) {
    return index(session, layout, new TableFiles(session, layout).list());
  }

  /** Each format's scan builder is a case class, which is made again around another index. */
  static ScanBuilder scan(Session session, FileLayout layout, CaseInsensitiveStringMap options) {
    WriteNotes.Listed<FileTable> listed = new TableFiles(session, layout).list();
    ScanBuilder stock = listed.listing().newScanBuilder(options);
    PartitioningAwareFileIndex index = index(session, layout, listed);
    Object[] parts =
        Scala.list(((Product) stock).productIterator().toList()).stream()
            .map(part -> part instanceof PartitioningAwareFileIndex ? index : part)
            .toArray();
    return SparkErrors.guard(
        () -> (ScanBuilder) stock.getClass().getConstructors()[0].newInstance(parts));
  }

  private static PartitioningAwareFileIndex index(
      Session session, FileLayout layout, WriteNotes.Listed<FileTable> listed) {
    return listed.hidden().isEmpty()
        ? listed.listing().fileIndex()
        : new CommittedFiles(session, layout, listed);
  }

  @Override
  public LinkedHashMap<Path, FileStatus> leafFiles() {
    return LinkedHashMap.from(all.leafFiles().iterator().filter(file -> counts.test(file._2())));
  }

  @Override
  public scala.collection.immutable.Map<Path, FileStatus[]> leafDirToChildrenFiles() {
    return byFolder;
  }

  @Override
  public PartitionSpec partitionSpec() {
    return all.partitionSpec();
  }

  @Override
  public Seq<Path> rootPaths() {
    return all.rootPaths();
  }

  /** A later query lists the table for itself. */
  @Override
  public void refresh() {}
}
