import { queryOptions, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { type About, type Rows, server } from "./server";
import { run } from "./statements";

export interface Query<T> {
  sql: string;
  data: T | undefined;
  error: Error | null;
  busy: boolean;
  reload: () => void;
}

interface Options {
  enabled?: boolean;
  /** Cancels the statement once nothing shows its result. */
  abandon?: boolean;
  refetchInterval?: (query: { state: { data: Rows | undefined } }) => number | false;
}

export function sqlOptions(sql: string, abandon = false) {
  return queryOptions({
    queryKey: ["sql", sql],
    queryFn: (context) => run(sql, abandon ? context.signal : undefined),
    // Comparing 100,000 rows with the old ones costs more than drawing a page of them.
    structuralSharing: false,
  });
}

/** `select` must be the same function at each render, or it runs at each render. */
export function useSql<T>(sql: string, select: (rows: Rows) => T, options: Options = {}): Query<T> {
  const { abandon, ...others } = options;
  const { data, error, isFetching, refetch } = useQuery({
    ...sqlOptions(sql, abandon),
    ...others,
    select,
  });
  return { sql, data, error, busy: isFetching, reload: () => void refetch() };
}

export function asIs(rows: Rows): Rows {
  return rows;
}

/** The rows as objects. The caller names the statement's columns in T. */
export function records<T>({ columns, rows }: Rows): T[] {
  return rows.map(
    (row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])) as T,
  );
}

export interface Change {
  running?: string;
  error?: Error;
  /** What the last statement returned, if it succeeded. */
  result?: Rows;
  /** Resolves to whether the statement succeeded. It does not run if `check` rejects. */
  run: (sql: string, check?: () => Promise<void>) => Promise<boolean>;
}

/** For a statement that changes something. All that is shown is read again, even if it fails. */
export function useChange(): Change {
  const queries = useQueryClient();
  const [state, setState] = useState<Omit<Change, "run">>({});
  return {
    ...state,
    run: async (sql, check = () => Promise.resolve()) => {
      setState({ running: sql });
      const outcome: Omit<Change, "run"> = await check()
        .then(() => run(sql))
        .then(
          (result) => ({ result }),
          (failure: unknown) => ({ error: failure as Error }),
        );
      setState(outcome);
      void queries.invalidateQueries({ queryKey: ["sql"] });
      return outcome.error === undefined;
    },
  };
}

export function useAbout(): About | undefined {
  return useQuery({ queryKey: ["about"], queryFn: server.about, staleTime: Infinity }).data;
}
