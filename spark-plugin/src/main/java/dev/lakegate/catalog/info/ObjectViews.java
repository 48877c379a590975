package dev.lakegate.catalog.info;

import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.catalog.TableInfo;
import dev.lakegate.error.LakegateException;
import dev.lakegate.path.StorageUrl;
import dev.lakegate.sql.governance.CloudIdentity;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The views that describe objects, with Databricks' columns in Databricks' order. */
final class ObjectViews {
  static final List<String> SCHEMA_NAME = List.of("catalog_name", "schema_name");
  static final List<String> TABLE_NAME = List.of("table_catalog", "table_schema", "table_name");
  static final List<String> VOLUME_NAME = List.of("volume_catalog", "volume_schema", "volume_name");
  private static final String AUDIT = InfoView.AUDIT_COLUMNS;

  private ObjectViews() {}

  static List<InfoView> inEveryCatalog() {
    return List.of(
        view(
            "catalogs",
            SecurableType.CATALOG,
            SCHEMA_NAME.subList(0, 1),
            "catalog_owner, comment, " + AUDIT + ", storage_root",
            ObjectViews::container),
        view(
            "schemata",
            SecurableType.SCHEMA,
            SCHEMA_NAME,
            "schema_owner, comment, " + AUDIT + ", storage_root",
            ObjectViews::container),
        view(
            "tables",
            SecurableType.TABLE,
            TABLE_NAME,
            "table_type, is_insertable_into, commit_action, table_owner, comment, "
                + AUDIT
                + ", data_source_format, storage_path, storage_sub_directory",
            info ->
                List.of(
                    info.text("table_type"),
                    url(info).isPresent() ? "YES" : "NO",
                    "PRESERVE",
                    info.owner(),
                    info.comment(),
                    InfoView.audit(info),
                    info.text("data_source_format"),
                    url(info),
                    Optional.empty())),
        views(),
        ColumnsView.view(),
        view(
            "volumes",
            SecurableType.VOLUME,
            VOLUME_NAME,
            "volume_type, volume_owner, comment, " + AUDIT + ", storage_location",
            info ->
                List.of(
                    info.text("volume_type"),
                    info.owner(),
                    info.comment(),
                    InfoView.audit(info),
                    url(info))));
  }

  static List<InfoView> inSystemOnly() {
    return List.of(
        view(
            "external_locations",
            SecurableType.EXTERNAL_LOCATION,
            List.of("external_location_name"),
            "external_location_owner, url, storage_credential_id, storage_credential_name, read_only BOOLEAN, comment, "
                + AUDIT,
            info ->
                List.of(
                    info.owner(),
                    url(info),
                    info.text("credential_id"),
                    info.text("credential_name"),
                    info.isReadOnly(),
                    info.comment(),
                    InfoView.audit(info))),
        InfoView.of(
            "storage_credentials",
            "storage_credential_id, storage_credential_name, storage_credential_owner, credential_type, credential, used_for_managed_storage BOOLEAN, comment, "
                + AUDIT,
            selection ->
                selection
                    .objects(
                        SecurableType.STORAGE_CREDENTIAL, List.of("storage_credential_name"), false)
                    .stream()
                    .map(
                        info ->
                            InfoView.row(
                                info.id(),
                                info.name().last(),
                                info.owner(),
                                CloudIdentity.typeOf(info),
                                CloudIdentity.describe(info),
                                info.text("used_for_managed_storage").map(Boolean::parseBoolean),
                                info.comment(),
                                InfoView.audit(info)))
                    .toList()));
  }

  private static InfoView views() {
    return InfoView.of(
        "views",
        String.join(", ", TABLE_NAME)
            + ", view_definition, check_option, is_updatable, is_insertable_into, sql_path",
        selection ->
            selection.objects(SecurableType.TABLE, TABLE_NAME, false).stream()
                .filter(info -> ((TableInfo) info).isView())
                .map(
                    info ->
                        InfoView.row(
                            info.name().parts(),
                            info.text("view_definition"),
                            "NONE",
                            "NO",
                            "NO",
                            null))
                .toList());
  }

  /** A view with a row for each object: its name, then the values for the other columns. */
  private static InfoView view(
      String name,
      SecurableType type,
      List<String> nameColumns,
      String otherColumns,
      Function<SecurableInfo, List<Object>> values) {
    return InfoView.of(
        name,
        String.join(", ", nameColumns) + ", " + otherColumns,
        selection ->
            selection.objects(type, nameColumns, false).stream()
                .map(
                    info ->
                        InfoView.row(
                            Stream.concat(info.name().parts().stream(), values.apply(info).stream())
                                .toArray()))
                .toList());
  }

  private static List<Object> container(SecurableInfo info) {
    return List.of(
        info.owner(),
        info.comment(),
        InfoView.audit(info),
        info.storageRoot().map(StorageUrl::toString));
  }

  private static Optional<String> url(SecurableInfo info) {
    try {
      return info.location().map(StorageUrl::toString);
    } catch (LakegateException e) {
      // A foreign table's address may be no storage URL, and may hold a password.
      return Optional.empty();
    }
  }
}
