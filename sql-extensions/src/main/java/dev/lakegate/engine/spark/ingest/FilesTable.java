package dev.lakegate.engine.spark.ingest;

import dev.lakegate.engine.spark.Columns;
import dev.lakegate.engine.spark.Session;
import dev.lakegate.sql.ingest.Rescue;
import dev.lakegate.sql.ingest.SourceFile;
import dev.lakegate.sql.ingest.SourceFormat;
import dev.lakegate.sql.ingest.infer.ColumnPlan;
import dev.lakegate.sql.ingest.infer.Declared;
import dev.lakegate.sql.ingest.infer.Survey;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import scala.Option;

/** Surveyed files as a table that Spark can scan. */
public final class FilesTable implements SupportsRead, SupportsMetadataColumns {
  private static final String METADATA = "_metadata";
  private static final StructType METADATA_TYPE =
      StructType.fromDDL(
          "file_path STRING, file_name STRING, file_size BIGINT, file_modification_time TIMESTAMP");

  private final Session session;
  private final Configuration conf;
  private final Survey survey;
  private final List<ColumnPlan> columns;
  private final Rescue rescue;
  private final CollectionAccumulator<PartReader.Tally> tallies;
  private volatile boolean dividedCsv;
  private volatile boolean readInPart;

  public FilesTable(
      Session session, Configuration conf, Survey survey, List<ColumnPlan> columns, Rescue rescue) {
    this.session = session;
    this.conf = conf;
    this.survey = survey;
    this.columns = columns;
    this.rescue = rescue;
    this.tallies = session.spark().sparkContext().collectionAccumulator();
  }

  LogicalPlan plan() {
    return DataSourceV2Relation.create(this, Option.empty(), Option.empty());
  }

  public Dataset<Row> rows() {
    return org.apache.spark.sql.classic.Dataset.ofRows(session.spark(), plan());
  }

  /** Whether a scan has divided a CSV file among tasks, trusting that each line starts a row. */
  public boolean hasDividedCsv() {
    return dividedCsv;
  }

  /** Says that scans will stop early, where Spark cannot tell them. */
  public void expectLimit() {
    readInPart = true;
  }

  public long rowsRead() {
    return total(PartReader.Tally::rows);
  }

  public long rescuedRows() {
    return total(PartReader.Tally::rescued);
  }

  /** A task that ran twice counts once. */
  private long total(Function<PartReader.Tally, Long> count) {
    return tallies.value().stream()
        .collect(Collectors.toMap(PartReader.Tally::part, count, Math::max))
        .values()
        .stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  @Override
  public String name() {
    return "read_files(" + survey.files().get(0).root() + ")";
  }

  private StructType rowType() {
    StructType data = Survey.schema(columns);
    return rescue instanceof Rescue.Into into
        ? data.add(into.column(), DataTypes.StringType)
        : data;
  }

  @Override
  public Column[] columns() {
    return Columns.columns(rowType());
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return new MetadataColumn[] {
      new MetadataColumn() {
        @Override
        public String name() {
          return METADATA;
        }

        @Override
        public DataType dataType() {
          return METADATA_TYPE;
        }
      }
    };
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new FilesScan();
  }

  /** Every column is always read, so that a row's rescued data does not depend on the query. */
  private final class FilesScan
      implements SupportsPushDownRequiredColumns,
          SupportsPushDownLimit,
          SupportsReportStatistics,
          Batch {
    private boolean withMetadata;
    private boolean limited = readInPart;

    /** Only a task that reads to its end finds out whether the next one began inside quotes. */
    @Override
    public boolean pushLimit(int limit) {
      limited = true;
      return false;
    }

    @Override
    public void pruneColumns(StructType required) {
      withMetadata =
          List.of(required.fieldNames()).contains(METADATA)
              && Declared.find(rowType(), METADATA).isEmpty();
    }

    @Override
    public Scan build() {
      return this;
    }

    @Override
    public StructType readSchema() {
      return withMetadata ? rowType().add(METADATA, METADATA_TYPE) : rowType();
    }

    @Override
    public String description() {
      return survey.files().size() + " " + survey.format() + " files";
    }

    @Override
    public Batch toBatch() {
      return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      List<Part> parts =
          Part.divide(
              survey,
              session.context().defaultParallelism(),
              session.spark().sessionState().conf().filesMaxPartitionBytes(),
              limited && survey.format() == SourceFormat.CSV);
      dividedCsv =
          survey.format() == SourceFormat.CSV
              && parts.stream()
                  .flatMap(part -> part.pieces().stream())
                  .anyMatch(piece -> !piece.range().isFirst());
      return parts.toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return new PartReader.Factory(
          new RowBuilder.Spec(survey.format(), survey.options(), columns, rescue, withMetadata),
          session.context().broadcast(new SerializableConfiguration(conf)),
          new StoredFiles(session, conf).readers(survey),
          tallies);
    }

    @Override
    public Statistics estimateStatistics() {
      // Compressed files may be any size once read, and a guess could get them broadcast.
      boolean plain =
          !survey.format().isStored()
              && survey.files().stream().allMatch(file -> file.compression().isEmpty());
      return new Statistics() {
        @Override
        public OptionalLong sizeInBytes() {
          return plain
              ? OptionalLong.of(survey.files().stream().mapToLong(SourceFile::length).sum())
              : OptionalLong.empty();
        }

        @Override
        public OptionalLong numRows() {
          return OptionalLong.empty();
        }
      };
    }
  }
}
