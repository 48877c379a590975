package dev.lakegate.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * One test's own corner of a sandbox, seen by one user: an external location, and a catalog with
 * the schema {@code s} that keeps its managed data there.
 *
 * <p>In SQL and paths, {@code $c} is the name of the catalog and of the location, {@code $s} the
 * schema, {@code $url} the location's URL, {@code $vol} the schema's folder under /Volumes, and
 * {@code $user} the quoted name of the lake's own user, who starts with no privileges.
 */
public final class Lake {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final Sandbox sandbox;
  private final Storage storage;
  private final String name;
  private final String url;
  private final SparkSession spark;

  private Lake(Sandbox sandbox, Storage storage, String name, String url, SparkSession spark) {
    this.sandbox = sandbox;
    this.storage = storage;
    this.name = name;
    this.url = url;
    this.spark = spark;
  }

  public static Lake on(Storage storage) {
    return on(storage, "oldlake");
  }

  public static Lake on(Storage storage, String bucket) {
    return on(LakeTest.LAKEGATE.sandbox(), storage, bucket);
  }

  public static Lake on(Sandbox sandbox, Storage storage, String bucket) {
    Lake lake = bare(sandbox, storage, bucket);
    lake.run(
        """
        CREATE EXTERNAL LOCATION $c URL '$url' WITH (STORAGE CREDENTIAL sandbox);
        CREATE CATALOG $c MANAGED LOCATION '$url/managed';
        CREATE SCHEMA $s;
        """);
    return lake;
  }

  /** A corner in which nothing has been created. */
  public static Lake bare(Sandbox sandbox, Storage storage, String bucket) {
    String name = "lake" + COUNT.incrementAndGet();
    String url = sandbox.lakeUrl(storage, bucket).replaceAll("/$", "") + "/" + name;
    return new Lake(sandbox, storage, name, url, session(sandbox.sparkConf(Sandbox.ADMIN)));
  }

  /** A new session of the JVM's one Spark, with settings as spark-submit would take them. */
  private static SparkSession session(Map<String, String> settings) {
    SparkSession session = LakeTest.LAKEGATE.newSession(Sandbox.ADMIN);
    settings.forEach(
        (key, value) -> {
          if (!key.equals("spark.plugins")) {
            session.conf().set(key.replaceFirst("^spark\\.hadoop\\.", ""), value);
          }
        });
    return session;
  }

  /** The same lake, seen by its own user. */
  public Lake asUser() {
    sandbox.addUser(user());
    return as(user());
  }

  public Lake as(String user) {
    return new Lake(sandbox, storage, name, url, session(sandbox.sparkConf(user)));
  }

  /** The same lake in a new session of the admin, with one setting changed. */
  public Lake with(String key, String value) {
    Lake other = as(Sandbox.ADMIN);
    other.spark.conf().set(key, value);
    return other;
  }

  public String name() {
    return name;
  }

  public String user() {
    return name + "@example.com";
  }

  public SparkSession spark() {
    SparkSession.setActiveSession(spark);
    return spark;
  }

  public String expand(String text) {
    return text.replace("$url", url)
        .replace("$vol", "/Volumes/" + name + "/s")
        .replace("$user", "`" + user() + "`")
        .replaceAll("\\$c(?![a-z])", name)
        .replaceAll("\\$s(?![a-z])", name + ".s");
  }

  /** Runs statements that each end with a semicolon at the end of a line. */
  public void run(String script) {
    Stream.of(script.replaceAll("(?m)^\\s*--.*$", "").split(";\\s*(\n|$)"))
        .filter(statement -> !statement.isBlank())
        .forEach(this::collect);
  }

  public Dataset<Row> sql(String statement) {
    return spark().sql(expand(statement));
  }

  public List<Row> collect(String statement) {
    return sql(statement).collectAsList();
  }

  /** The rows, sorted, each with its values joined by commas. */
  public List<String> rows(String statement) {
    return collect(statement).stream().map(row -> row.mkString(",")).sorted().toList();
  }

  /** The only row. */
  public Row row(String statement) {
    List<Row> rows = collect(statement);
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  /** The filter makes Spark read the files, where Delta would answer from its statistics. */
  public long count(String relation) {
    return row("SELECT count(*) FROM (SELECT * FROM " + relation + ") WHERE rand() >= 0")
        .getLong(0);
  }

  /** Where a Delta table's files are. */
  public String location(String table) {
    return row("DESCRIBE DETAIL " + table).getAs("location");
  }

  /** Asserts that the statement fails, and goes on with the messages of all causes. */
  public AbstractStringAssert<?> refused(String statement) {
    return failure(() -> collect(statement)).as(statement);
  }

  public static AbstractStringAssert<?> failure(ThrowingCallable work) {
    Throwable thrown = catchThrowable(work);
    assertThat(thrown).as("the failure").isNotNull();
    return assertThat(
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .map(Throwable::toString)
            .collect(joining("\n")));
  }

  public Configuration hadoopConf() {
    return spark().sessionState().newHadoopConf();
  }

  /** The governed file system, as this user's notebook would get it. */
  public FileSystem fs(String path) {
    try {
      return path(path).getFileSystem(hadoopConf());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path path(String path) {
    return new Path(expand(path));
  }

  public void write(String path, String text) {
    try (OutputStream out = fs(path).create(path(path))) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String read(String path) {
    try (InputStream in = fs(path).open(path(path))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The store itself, reached with its root key and without Lakegate. */
  public RawStore raw() {
    return new RawStore(sandbox, storage, url);
  }
}
