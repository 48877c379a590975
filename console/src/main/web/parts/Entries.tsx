import { Anchor, Group } from "@mantine/core";
import {
  IconBook2,
  IconCloud,
  IconDatabase,
  IconEye,
  IconFolders,
  IconKey,
  IconTable,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import { words } from "../format";
import { type Entry, dotted, isView, linkTo } from "../sql/objects";
import { Grid, type GridColumn } from "./Grid";
import { Url } from "./Value";

const ICONS = {
  catalog: { Icon: IconBook2, color: "indigo" },
  schema: { Icon: IconDatabase, color: "gray" },
  table: { Icon: IconTable, color: "lake" },
  view: { Icon: IconEye, color: "grape" },
  volume: { Icon: IconFolders, color: "orange" },
  external_location: { Icon: IconCloud, color: "lake" },
  storage_credential: { Icon: IconKey, color: "orange" },
};

export function EntryIcon({ entry, size = 16 }: { entry: Entry; size?: number }) {
  const { Icon, color } = ICONS[isView(entry) ? "view" : entry.kind];
  return (
    <Icon
      size={size}
      stroke={1.7}
      color={`var(--mantine-color-${color}-6)`}
      style={{ flex: "none" }}
    />
  );
}

/** Such as "Managed table", "View" or "Schema". */
export function describeKind(entry: Entry): string {
  const type = entry.row.table_type ?? entry.row.volume_type;
  return words(type && /VIEW|TABLE/.test(type) ? type : `${type ?? ""} ${entry.kind}`.trim());
}

function EntryLink({ entry, full }: { entry: Entry; full?: boolean }) {
  return (
    <Group gap={8} wrap="nowrap">
      <EntryIcon entry={entry} />
      <Anchor href={linkTo(entry)} fw={500}>
        {full ? dotted(entry) : entry.name}
      </Anchor>
    </Group>
  );
}

const ENTRY_COLUMNS = {
  name: { title: "Name", cell: (entry) => <EntryLink entry={entry} /> },
  fullName: { title: "Name", cell: (entry) => <EntryLink entry={entry} full /> },
  kind: { title: "Type", cell: describeKind, width: 150 },
  owner: { title: "Owner", cell: ({ owner }) => owner },
  comment: { title: "Comment", cell: ({ row }) => row.comment },
  url: { title: "URL", cell: ({ url }) => <Url url={url} /> },
} satisfies Record<string, GridColumn<Entry>>;

interface Props {
  label: string;
  entries: Entry[];
  columns: (keyof typeof ENTRY_COLUMNS | GridColumn<Entry>)[];
  empty?: ReactNode;
}

export function Entries({ label, entries, columns, empty }: Props) {
  return (
    <Grid
      label={label}
      rows={entries}
      searched={dotted}
      empty={empty}
      columns={columns.map((column) =>
        typeof column === "string" ? ENTRY_COLUMNS[column] : column,
      )}
    />
  );
}
