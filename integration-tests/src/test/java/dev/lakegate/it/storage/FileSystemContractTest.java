package dev.lakegate.it.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakegate.it.Lake;
import dev.lakegate.it.LakeTest;
import dev.lakegate.sandbox.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileSystemContractBaseTest;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** One contract for every store: Hadoop's own suite, and what Spark needs of FileContext. */
class FileSystemContractTest extends LakeTest {
  /** These write at the store's root, or are about what an object store does not have. */
  private static final String LEFT_OUT = ".*(RootDir|Umask|WorkingDirectory).*";

  /** Hadoop's own S3 and local file systems answer these in their own ways, which are kept. */
  private static final String ONLY_ON_AZURE =
      "testRename(.*NonExistent.*|FileAsExistingFile|DirectoryAsExisting.*|ChildDirForbidden|DirToSelf)|testMoveDirUnderParent";

  private static final class Contract extends FileSystemContractBaseTest {
    private final Path base;

    Contract(Lake lake, String folder) {
      fs = lake.fs(folder);
      base = fs.makeQualified(lake.path(folder));
    }

    @Override
    protected Path getTestBaseDir() {
      return base;
    }
  }

  @TestFactory
  Stream<DynamicTest> hadoopsFileSystemContract() {
    return Stream.of(Storage.values())
        .flatMap(
            storage -> {
              Lake lake = Lake.on(storage);
              lake.run("CREATE VOLUME $s.v");
              return Stream.of(FileSystemContractBaseTest.class.getMethods())
                  .filter(
                      test ->
                          test.isAnnotationPresent(org.junit.Test.class)
                              && !test.getName().matches(LEFT_OUT))
                  .filter(
                      test -> storage == Storage.AZURE || !test.getName().matches(ONLY_ON_AZURE))
                  .flatMap(
                      test ->
                          Stream.of("$vol/v/", "$url/plain/")
                              .filter(root -> storage != Storage.LOCAL || root.startsWith("$vol"))
                              .map(
                                  root ->
                                      DynamicTest.dynamicTest(
                                          storage + " " + root + test.getName(),
                                          () -> run(test, lake, root))));
            });
  }

  @Test
  void ungovernedLocalFilesGetTheModesThatHadoopGives(@TempDir java.nio.file.Path disk)
      throws IOException {
    FileSystem fs = Lake.on(Storage.LOCAL).fs(disk.toString());
    Files.setAttribute(disk, "unix:mode", 02777);
    fs.mkdirs(new Path(disk + "/shared"), new FsPermission("750"));
    fs.create(new Path(disk + "/file")).close();
    fs.setPermission(new Path(disk.toString()), new FsPermission("1770"));
    assertThat(Stream.of("shared", "file", "."))
        .map(name -> "%o".formatted(Files.getAttribute(disk.resolve(name), "unix:mode")))
        .containsExactly("42750", "100644", "43770");
  }

  private static void run(Method test, Lake lake, String root) {
    ReflectionSupport.invokeMethod(test, new Contract(lake, root + test.getName()));
  }

  @ParameterizedTest
  @CsvSource({"LOCAL,$vol/v", "S3,$vol/v", "S3,$url/x", "AZURE,dbfs:$vol/v", "AZURE,$url/x"})
  void fileContextCreatesAndRenamesAsCheckpointsNeed(Storage storage, String folder)
      throws IOException {
    Lake lake = Lake.on(storage);
    lake.run("CREATE VOLUME $s.v");
    Path first = lake.path(folder + "/a/first");
    Path second = lake.path(folder + "/a/second");
    FileContext files =
        first.toUri().getScheme() == null
            ? FileContext.getFileContext(lake.hadoopConf())
            : FileContext.getFileContext(first.toUri(), lake.hadoopConf());
    files.mkdir(first.getParent(), FsPermission.getDirDefault(), true);
    for (Path file : List.of(first, second)) {
      try (OutputStream out = files.create(file, EnumSet.of(CreateFlag.CREATE))) {
        out.write(file.getName().getBytes(UTF_8));
      }
    }
    assertThatThrownBy(() -> files.create(first, EnumSet.of(CreateFlag.CREATE)).close())
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThatThrownBy(() -> files.rename(first, second))
        .isInstanceOf(FileAlreadyExistsException.class);
    files.rename(first, second, Options.Rename.OVERWRITE);
    assertThat(files.util().listStatus(first.getParent()))
        .extracting(status -> status.getPath().getName())
        .containsExactly("second");
    try (FSDataInputStream in = files.open(second)) {
      in.seek(2);
      assertThat(in.readAllBytes()).asString().isEqualTo("rst");
    }
    assertThat(files.delete(first.getParent(), true)).isTrue();
    assertThatThrownBy(() -> files.open(second)).isInstanceOf(FileNotFoundException.class);
  }
}
