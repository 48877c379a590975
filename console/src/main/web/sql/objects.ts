import { href } from "../route";
import { type Query, records, useSql } from "./hooks";
import { literal } from "./quote";
import type { Rows } from "./server";

/** Where the information schema keeps each kind of object, and the kind's name in GRANT. */
export const KINDS = {
  catalog: { view: "catalogs", names: ["catalog_name"], url: "storage_root", sql: "CATALOG" },
  schema: {
    view: "schemata",
    names: ["catalog_name", "schema_name"],
    url: "storage_root",
    sql: "SCHEMA",
  },
  table: {
    view: "tables",
    names: ["table_catalog", "table_schema", "table_name"],
    url: "storage_path",
    sql: "TABLE",
  },
  volume: {
    view: "volumes",
    names: ["volume_catalog", "volume_schema", "volume_name"],
    url: "storage_location",
    sql: "VOLUME",
  },
  external_location: {
    view: "external_locations",
    names: ["external_location_name"],
    url: "url",
    sql: "EXTERNAL LOCATION",
  },
  storage_credential: {
    view: "storage_credentials",
    names: ["storage_credential_name"],
    url: "url",
    sql: "STORAGE CREDENTIAL",
  },
};

export type Kind = keyof typeof KINDS;

export interface Ref {
  kind: Kind;
  path: string[];
}

export interface Entry extends Ref {
  name: string;
  owner: string | null;
  url: string | null;
  /** The object's row in the information schema. */
  row: Partial<Record<string, string | null>>;
}

const ORDER = new Intl.Collator("en", { numeric: true });

/** A prefix of the path narrows the query to one catalog, schema or object. */
export function infoSql(view: string, names: string[], path: string[]): string {
  const conditions = path.map((part, index) => `${names[index] ?? ""} = ${literal(part)}`);
  const where = conditions.length > 0 ? `\nWHERE ${conditions.join(" AND ")}` : "";
  return `SELECT * FROM system.information_schema.${view}${where}`;
}

export function entriesSql(kind: Kind, path: string[] = []): string {
  return infoSql(KINDS[kind].view, KINDS[kind].names, path);
}

function reader(kind: Kind) {
  return (rows: Rows): Entry[] =>
    records<Entry["row"]>(rows)
      .map((row) => {
        const path = KINDS[kind].names.map((column) => row[column] ?? "");
        const owner = row[`${kind}_owner`] ?? null;
        return {
          kind,
          path,
          name: path.at(-1) ?? "",
          owner,
          url: row[KINDS[kind].url] ?? null,
          row,
        };
      })
      .sort((a, b) => ORDER.compare(dotted(a), dotted(b)));
}

export const READERS = Object.fromEntries(
  Object.keys(KINDS).map((kind) => [kind, reader(kind as Kind)]),
) as Record<Kind, ReturnType<typeof reader>>;

export function useEntries(kind: Kind, path: string[] = []): Query<Entry[]> {
  return useSql(entriesSql(kind, path), READERS[kind]);
}

/** Several lists as one, which is there once all of them are. */
export function together(first: Query<Entry[]>, ...others: Query<Entry[]>[]): Query<Entry[]> {
  const all = [first, ...others];
  const waiting = all.find(({ error }) => error) ?? all.find(({ data }) => !data);
  return waiting ?? { ...first, data: all.flatMap(({ data }) => data ?? []) };
}

/** All that the catalog keeps at or below a URL. */
export function useStored(): Query<Entry[]> {
  return together(
    useEntries("catalog"),
    useEntries("schema"),
    useEntries("volume"),
    useEntries("table"),
  );
}

export function dotted({ path }: Ref): string {
  return path.join(".");
}

export function keyOf({ kind, path }: Ref): string {
  return JSON.stringify([kind, ...path]);
}

export function isView({ row }: Entry): boolean {
  return row.table_type?.endsWith("VIEW") ?? false;
}

export function volumePath({ path }: Ref): string {
  return `/Volumes/${path.join("/")}/`;
}

export function linkTo({ kind, path }: Ref, tab?: string): string {
  const external = kind === "external_location" || kind === "storage_credential";
  return href(external ? "external" : "catalog", { kind, path, ...(tab && { tab }) });
}

/** The reverse of linkTo. */
export function refIn(params: URLSearchParams): Ref | undefined {
  const kind = (Object.keys(KINDS) as Kind[]).find((known) => known === params.get("kind"));
  const path = params.getAll("path");
  return kind && path.length === KINDS[kind].names.length ? { kind, path } : undefined;
}
