import { Box, Checkbox, Mark, Stack, Text, TextInput } from "@mantine/core";
import { Grid, type GridColumn } from "../parts/Grid";
import { LazyInput } from "../parts/LazyInput";
import { Value } from "../parts/Value";
import type { Column, Rows } from "../sql/server";
import type { Edit, Edits } from "./load";

const TYPES = [
  "STRING",
  "BIGINT",
  "INT",
  "DOUBLE",
  "DECIMAL(18,2)",
  "BOOLEAN",
  "DATE",
  "TIMESTAMP",
  "TIMESTAMP_NTZ",
  "BINARY",
];

interface Props {
  /** As detected. They stay while the rows fail, so that a bad type can be put right. */
  columns: Column[];
  result: Rows | undefined;
  rescued: string | undefined;
  edits: Edits;
  typesFixed: boolean;
  onEdit: (column: string, edit: Edit) => void;
}

export function PreviewGrid({ columns, result, rescued, edits, typesFixed, onEdit }: Props) {
  const places = new Map(result?.columns.map(({ name }, index) => [name, index]));
  const rows = (result?.rows ?? []).map((cells) => {
    const get = (name = "") => cells[places.get(name) ?? -1];
    return { get, misfits: misfits(get(rescued)) };
  });
  return (
    <Grid
      label="Preview"
      rows={rows}
      lined
      maxHeight="max(300px, 100dvh - 420px)"
      pending={!result}
      columns={columns.map((column): GridColumn<(typeof rows)[number]> => {
        const edit = edits.get(column.name) ?? {};
        return {
          title:
            column.name === rescued ? (
              <Box miw={150} pt={6}>
                {column.name}
                <Text size="xs" c="dimmed" mt={12}>
                  Values that do not fit
                </Text>
              </Box>
            ) : (
              <Heading
                column={column}
                edit={edit}
                typeFixed={typesFixed}
                onEdit={(change) => onEdit(column.name, { ...edit, ...change })}
              />
            ),
          cell: ({ get, misfits }) => (
            <Box opacity={edit.leftOut ? 0.35 : 1}>
              {misfits.has(column.name) ? (
                <Mark
                  color="orange"
                  display="block"
                  w="fit-content"
                  px={4}
                  title="Does not fit the type, and would be rescued"
                >
                  <div className="cell">{misfits.get(column.name)}</div>
                </Mark>
              ) : (
                <Value value={get(column.name)} />
              )}
            </Box>
          ),
        };
      })}
    />
  );
}

/** The rescued values by column. A file may bring a column of that name that is not JSON. */
function misfits(json: string | null | undefined): Map<string, string> {
  try {
    const pairs = Object.entries(JSON.parse(json ?? "{}") as Record<string, unknown>);
    return new Map(
      pairs.map(([name, value]) => [
        name,
        typeof value === "string" ? value : JSON.stringify(value),
      ]),
    );
  } catch {
    return new Map();
  }
}

interface HeadingProps {
  column: Column;
  edit: Edit;
  typeFixed: boolean;
  onEdit: (edit: Edit) => void;
}

function Heading({ column, edit, typeFixed, onEdit }: HeadingProps) {
  return (
    <Stack gap={4} miw={132}>
      <TextInput
        size="xs"
        aria-label={`Name of ${column.name}`}
        styles={{ input: { fontWeight: 600 } }}
        rightSection={
          <Checkbox
            size="xs"
            aria-label={`Include ${column.name}`}
            checked={!edit.leftOut}
            onChange={() => onEdit({ leftOut: !edit.leftOut })}
          />
        }
        value={edit.name ?? column.name}
        onChange={(event) => onEdit({ name: event.target.value })}
      />
      <LazyInput
        size="xs"
        aria-label={`Type of ${column.name}`}
        classNames={{ input: "url" }}
        disabled={typeFixed}
        data={[...new Set([column.type, ...TYPES])]}
        filter={({ options }) => options}
        value={(typeFixed ? undefined : edit.type) ?? column.type}
        onCommit={(type) =>
          onEdit({ type: ["", column.type].includes(type.trim()) ? undefined : type.trim() })
        }
      />
    </Stack>
  );
}
