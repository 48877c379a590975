export const FORMATS = [
  { value: "", label: "Detected" },
  { value: "csv", label: "CSV" },
  { value: "tsv", label: "TSV" },
  { value: "json", label: "JSON" },
  { value: "xml", label: "XML" },
  { value: "parquet", label: "Parquet" },
  { value: "avro", label: "Avro" },
  { value: "orc", label: "ORC" },
  { value: "text", label: "Text" },
  { value: "binaryFile", label: "Binary files" },
];

export interface Option {
  name: string;
  label: string;
  /** What applies while the field is empty. */
  unset: string;
  choices?: string[];
  /** Whether the choices are only suggestions. */
  free?: boolean;
}

interface Section {
  title: string;
  /** Missing if it applies to all. */
  formats?: string[];
  options: Option[];
}

const text = (name: string, label: string, unset: string, choices?: string[]): Option => ({
  name,
  label,
  unset,
  choices,
  free: true,
});
const flag = (name: string, label: string, unset: string): Option => ({
  name,
  label,
  unset,
  choices: ["true", "false"],
});

/** Every option of read_files but `format`, and `schemaHints`, which the column types set. */
const SECTIONS: Section[] = [
  {
    title: "CSV",
    formats: ["csv", "tsv"],
    options: [
      text("delimiter", "Delimiter", "detected", [",", ";", "\\t", "|"]),
      flag("header", "Has a header", "true"),
      text("headerRows", "Header rows", "1"),
      text("skipRows", "Rows above the header", "detected"),
      text("footerRows", "Footer rows", "none"),
      text("quote", "Quote", '"'),
      text("escape", "Escape", '"'),
      text("comment", "Comment mark", "none"),
      text("nullValue", "Null value", "empty field"),
      flag("ignoreLeadingWhiteSpace", "Trim leading spaces", "detected"),
      flag("ignoreTrailingWhiteSpace", "Trim trailing spaces", "detected"),
    ],
  },
  {
    title: "JSON",
    formats: ["json"],
    options: [
      flag("allowComments", "Allow comments", "true"),
      flag("allowSingleQuotes", "Allow single quotes", "true"),
    ],
  },
  {
    title: "XML",
    formats: ["xml"],
    options: [
      text("rowTag", "Row tag", "detected"),
      flag("excludeAttribute", "Leave out attributes", "false"),
      text("attributePrefix", "Attribute prefix", "_", ["''"]),
      text("valueTag", "Value tag", "_VALUE"),
    ],
  },
  {
    title: "Text and types",
    formats: ["csv", "tsv", "json", "xml", "text"],
    options: [
      text("encoding", "Encoding", "UTF-8", ["UTF-8", "UTF-16", "windows-1252", "ISO-8859-1"]),
      flag("multiLine", "Rows span lines", "detected"),
      flag("inferColumnTypes", "Detect types", "true"),
      flag("inferTimestamp", "Detect dates and times", "true"),
      text("dateFormat", "Date format", "detected", ["dd/MM/yyyy", "MM/dd/yyyy"]),
      text("timestampFormat", "Timestamp format", "detected", [
        "dd/MM/yyyy HH:mm:ss",
        "MM/dd/yyyy HH:mm:ss",
      ]),
      text("timeZone", "Time zone", "the session's", ["UTC"]),
      {
        name: "decimalSeparator",
        label: "Decimal separator",
        unset: "detected",
        choices: [".", ","],
      },
      text("maxRecordSize", "Longest record", "16777216"),
    ],
  },
  {
    title: "Files",
    options: [
      text("pathGlobFilter", "File name pattern", "*"),
      flag("recursiveFileLookup", "Read subfolders", "true"),
      text("modifiedAfter", "Modified after", "any time"),
      text("modifiedBefore", "Modified before", "any time"),
      text("partitionColumns", "Partition columns", "all", ["''"]),
    ],
  },
  {
    title: "Schema and rescue",
    options: [
      text("schema", "Whole schema", "detected"),
      flag("mergeSchema", "Merge the files' columns", "true"),
      text("rescuedDataColumn", "Rescued data column", "_rescued_data"),
      {
        name: "schemaEvolutionMode",
        label: "Rescue",
        unset: "rescue",
        choices: ["rescue", "none"],
      },
      {
        name: "mode",
        label: "Broken rows",
        unset: "PERMISSIVE",
        choices: ["PERMISSIVE", "FAILFAST"],
      },
    ],
  },
];

export type Values = Partial<Record<string, string>>;

export function sectionsFor(format = ""): Section[] {
  return SECTIONS.filter(({ formats }) => !format || !formats || formats.includes(format));
}

/** The options to pass. An empty field means the default, so two quotes stand for no text. */
export function chosenOptions(values: Values): Map<string, string> {
  const names = sectionsFor(values.format).flatMap(({ options }) =>
    options.map(({ name }) => name),
  );
  return new Map(
    ["format", ...names].flatMap((name) => {
      const value = values[name];
      return value ? [[name, value === "''" ? "" : value]] : [];
    }),
  );
}
