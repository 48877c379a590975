package dev.lakegate.engine.spark;

import dev.lakegate.access.TableHandle;
import dev.lakegate.catalog.ObjectName;
import dev.lakegate.catalog.TableInfo;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TruncatableTable;
import org.apache.spark.sql.connector.catalog.V2TableWithV1Fallback;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * An external Parquet, CSV, JSON, ORC, Avro or text table. It is not one of Spark's V1 tables,
 * which Spark would cache, and would take for its own catalog's table of the same name when saving.
 */
public final class FileTable
    implements SupportsRead, SupportsWrite, TruncatableTable, V2TableWithV1Fallback, FileBacked {
  public static final Set<String> FORMATS = Set.of("parquet", "csv", "json", "orc", "avro", "text");
  public static final Set<TableCapability> WRITE_CAPABILITIES =
      Set.of(
          TableCapability.V1_BATCH_WRITE,
          TableCapability.TRUNCATE,
          TableCapability.OVERWRITE_BY_FILTER);

  private final Session session;
  private final String catalog;
  private final TableInfo info;
  private final FileLayout layout;

  public FileTable(Session session, String catalog, TableInfo info, TableHandle handle) {
    this.session = session;
    this.catalog = catalog;
    this.info = info;
    this.layout =
        new FileLayout(
            handle,
            info.format(),
            optionsIn(info.properties()),
            Columns.fromCatalog(info.columns()),
            info.partitionColumns());
  }

  public static void requireFormat(String format) {
    if (!FORMATS.contains(format)) {
      throw new LakegateException(
          ErrorClass.UNSUPPORTED_OPERATION,
          "The catalog has no "
              + format
              + " tables. Use delta, "
              + String.join(", ", new TreeSet<>(FORMATS))
              + ".");
    }
  }

  /** A table's OPTIONS are stored among its properties, under Spark's prefix for them. */
  public static Map<String, String> optionsIn(Map<String, String> properties) {
    Map<String, String> options = new HashMap<>();
    properties.forEach(
        (key, value) -> {
          if (key.startsWith(TableCatalog.OPTION_PREFIX) && !FileLayout.isFileSystemSetting(key)) {
            options.put(key.substring(TableCatalog.OPTION_PREFIX.length()), value);
          }
        });
    return options;
  }

  @Override
  public String name() {
    return info.name().toString();
  }

  @Override
  public Column[] columns() {
    return Columns.columns(layout.schema());
  }

  @Override
  public Transform[] partitioning() {
    return layout.partitionColumns().stream()
        .map(column -> Expressions.identity(ObjectName.quote(column)))
        .toArray(Transform[]::new);
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties = info.properties();
    properties.keySet().removeIf(FileLayout::isFileSystemSetting);
    properties.put(TableCatalog.PROP_PROVIDER, info.format());
    properties.put(TableCatalog.PROP_LOCATION, layout.handle().location().toString());
    properties.put(TableCatalog.PROP_EXTERNAL, "true");
    info.owner().ifPresent(owner -> properties.put(TableCatalog.PROP_OWNER, owner));
    info.comment().ifPresent(comment -> properties.put(TableCatalog.PROP_COMMENT, comment));
    return properties;
  }

  @Override
  public Set<TableCapability> capabilities() {
    Set<TableCapability> capabilities = EnumSet.of(TableCapability.BATCH_READ);
    capabilities.addAll(WRITE_CAPABILITIES);
    return capabilities;
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return CommittedFiles.scan(session, layout, options);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo write) {
    return new FileTableWrites(session, layout, write.options());
  }

  @Override
  public CatalogTable v1Table() {
    Map<String, String> options = layout.allOptions();
    options.putAll(CommittedFilter.OPTIONS);
    return CatalogTables.of(catalog, info, layout.handle(), options);
  }

  @Override
  public TableHandle handle() {
    return layout.handle();
  }

  @Override
  public String format() {
    return layout.format();
  }

  @Override
  public FileIndex files() {
    return CommittedFiles.of(session, layout);
  }

  @Override
  public boolean truncateTable() {
    new FileTableWrites(session, layout, CaseInsensitiveStringMap.empty()).removeAll();
    return true;
  }
}
