import { href } from "../route";
import { literal } from "../sql/quote";
import { run } from "../sql/statements";

export interface Ends {
  from: string;
  to: string;
  withoutHistory: boolean;
}

/** A row of SHOW STORAGE MOVES. */
export interface Move {
  source: string;
  target: string;
  state: string;
  running: "true" | "false";
  without_history: "true" | "false";
  started_by: string | null;
  updated_at: string;
  objects: string;
  synced_objects: string;
  files: string;
  bytes: string;
  copied_files: string;
  copied_bytes: string;
  longest_pause_ms: string;
}

export function linkToMove({ from, to, withoutHistory }: Ends): string {
  return href("move", { from, to, history: withoutHistory ? "without" : [] });
}

function moveSql({ from, to }: Ends, ending = ""): string {
  return `MOVE STORAGE FROM ${literal(from)} TO ${literal(to)}${ending}`;
}

export function forwardSql(ends: Ends, ending = ""): string {
  return moveSql(ends, (ends.withoutHistory ? " WITHOUT HISTORY" : "") + ending);
}

export interface Step {
  verb: string;
  doing: string;
  question: string;
  effect: string;
  danger?: boolean;
  /** Whether the plan must be free of blockers. */
  planned?: boolean;
  /** The states in which the step makes sense. NONE is a move that has not begun. */
  from: string[];
  sql: (ends: Ends) => string;
  check?: (ends: Ends) => Promise<void>;
}

/** Catching up is the cutover's statement, which would also move whatever is under the old URL. */
async function requireNothingToMove(ends: Ends): Promise<void> {
  if ((await run(forwardSql(ends, " DRY RUN"))).rows.length > 0) {
    throw new Error(
      `Nothing was done: there are objects under the old URL that this would cut over. To see them, run ${forwardSql(ends, " DRY RUN")}.`,
    );
  }
}

const BEFORE_CUTOVER = ["NONE", "ROLLED_BACK", "FINALIZED", "SYNCING", "SYNCED"];

export const STEPS: Step[] = [
  {
    verb: "Sync",
    doing: "Copying",
    question: "Copy the files now?",
    effect:
      "Files are copied to the new place while writers go on. Nobody's tables change, and you can sync again.",
    planned: true,
    from: BEFORE_CUTOVER,
    sql: (ends) => forwardSql(ends, " SYNC"),
  },
  {
    verb: "Cut over",
    doing: "Cutting over",
    question: "Cut over to the new storage?",
    effect:
      "After a last sync, tables are closed for a moment and then read from the new place. Running streams must be restarted. The old files stay, so you can roll back until something is written.",
    planned: true,
    from: [...BEFORE_CUTOVER, "CUTTING_OVER"],
    sql: forwardSql,
  },
  {
    verb: "Catch up",
    doing: "Catching up",
    question: "Carry late files over?",
    effect:
      "Files that reached the old place after the cutover, in a volume or a table that is not Delta, are copied to the new place.",
    from: ["MOVED"],
    sql: forwardSql,
    check: requireNothingToMove,
  },
  {
    verb: "Roll back",
    doing: "Rolling back",
    question: "Roll the move back?",
    effect:
      "Everything goes back to the old place. This is refused if data or definitions changed after the cutover.",
    danger: true,
    from: ["SYNCING", "SYNCED", "CUTTING_OVER", "MOVED", "ROLLING_BACK"],
    sql: (ends) => moveSql(ends, " ROLLBACK"),
  },
  {
    verb: "Finalize",
    doing: "Finalizing",
    question: "Finalize the move?",
    effect:
      "What was kept for a rollback is dropped, and the server deletes the old managed files. This cannot be undone. With volumes or tables that are not Delta, it is refused until the keys to the old place have expired, an hour after the cutover.",
    danger: true,
    from: ["MOVED", "FINALIZING"],
    sql: (ends) => moveSql(ends, " FINALIZE"),
  },
];
