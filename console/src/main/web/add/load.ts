import { commentClause, identifier, literal, qualified } from "../sql/quote";
import type { Column } from "../sql/server";
import { lastPart } from "../urls";

export const PREVIEW_ROWS = 50;

export interface Edit {
  name?: string;
  type?: string;
  leftOut?: boolean;
}

/** By the column's name in the files. */
export type Edits = Map<string, Edit>;

function escaped(name: string): string {
  return name.replace(/[*?[\]{},\\]/g, "\\$&").replace(/ $/, "[ ]");
}

/** Lakegate takes a path that exists as it is, unless it has a star or ends in a space. */
function exactly(path: string): string {
  return /\*| $/.test(path) ? escaped(path) : path;
}

/** Folders named key=value give their column only when they are named from the folder above. */
function sources(paths: string[]): string[] {
  const names = paths.map(lastPart);
  const parents = new Set(paths.map((path) => path.replace(/[^/]+\/?$/, "")));
  const [parent = ""] = parents;
  return parents.size === 1 &&
    !/[*?[{]/.test(parent) &&
    paths.every((path) => /\/[^/:]+=[^/:]*\/$/.test(path))
    ? [`${parent}{${names.map(escaped).join(",")}}`]
    : paths.map(exactly);
}

export function readFiles(ticked: string[], options: Map<string, string>): string {
  const paths = sources(ticked);
  const list = paths.map(literal).join(", ");
  const named = [...options].map(([name, value]) => `,\n  ${name} => ${literal(value)}`);
  return `read_files(${paths.length === 1 ? list : `array(${list})`}${named.join("")})`;
}

/** Types are given to the reader and not cast, so that a value that does not fit is rescued. */
export function withTypes(
  options: Map<string, string>,
  columns: Column[],
  edits: Edits,
): Map<string, string> {
  const hints = columns.flatMap(({ name }) => {
    const { type, leftOut } = edits.get(name) ?? {};
    return type && !leftOut ? [`${identifier(name)} ${type}`] : [];
  });
  return hints.length === 0 || options.has("schema")
    ? options
    : new Map([...options, ["schemaHints", hints.join(", ")]]);
}

export function rescuedColumn(options: Map<string, string>): string | undefined {
  const usual = options.get("schemaEvolutionMode") === "none" ? "" : "_rescued_data";
  return (options.get("rescuedDataColumn") ?? usual) || undefined;
}

export function previewSql(source: string, onlyRescuedIn?: string): string {
  const where = onlyRescuedIn ? `\nWHERE ${identifier(onlyRescuedIn)} IS NOT NULL` : "";
  return `SELECT * FROM ${source}${where} LIMIT ${PREVIEW_ROWS}`;
}

function newName({ name }: Column, edits: Edits): string {
  return edits.get(name)?.name?.trim() ?? name;
}

function kept(columns: Column[], edits: Edits): Column[] {
  return columns.filter(({ name }) => !edits.get(name)?.leftOut);
}

export function namingProblem(columns: Column[], edits: Edits): string | undefined {
  const seen = new Set<string>();
  for (const column of kept(columns, edits)) {
    const name = newName(column, edits).toLowerCase();
    if (name === "") return `The column ${column.name} needs a name.`;
    if (seen.has(name)) return `Two columns are named ${name}.`;
    seen.add(name);
  }
  return undefined;
}

export function createSql(
  table: string[],
  comment: string,
  source: string,
  columns: Column[],
  edits: Edits,
): string {
  const renamed = (column: Column) => newName(column, edits) !== column.name;
  const taken = kept(columns, edits);
  const list =
    taken.length === columns.length && !taken.some(renamed)
      ? "*"
      : taken
          .map(
            (column) =>
              identifier(column.name) +
              (renamed(column) ? ` AS ${identifier(newName(column, edits))}` : ""),
          )
          .join(", ");
  return `CREATE TABLE ${qualified(table)} USING delta${commentClause(comment)} AS\nSELECT ${list}\nFROM ${source}`;
}

export function suggestedName(path: string): string {
  const stem = lastPart(path).replace(/\..*/, "").toLowerCase();
  return stem.replace(/[^a-z0-9]+/g, "_").replace(/^_|_$/g, "");
}
