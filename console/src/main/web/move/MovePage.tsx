import { Alert, Anchor, Button, Checkbox, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useState } from "react";
import { ConfirmDialog } from "../parts/Dialogs";
import { Facts } from "../parts/Facts";
import { Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { Problem } from "../parts/Problem";
import { Working } from "../parts/Working";
import { go, href } from "../route";
import { records, useChange, useSql } from "../sql/hooks";
import { useRunning } from "../sql/statements";
import { folder } from "../urls";
import { MoveProgress, StateBadge, useMoves } from "./MoveStatus";
import { Plan, type PlanLine, total } from "./Plan";
import { type Ends, STEPS, type Step, forwardSql, linkToMove } from "./moves";

export function MovePage({ ends }: { ends: Ends }) {
  const change = useChange();
  const [asking, setAsking] = useState<Step>();
  // Found in the log, so that a step that began before a reload is shown too.
  const statement = useRunning((sql) => STEPS.some((step) => step.sql(ends) === sql));
  const runningSql = change.running ?? statement?.sql;

  const moves = useMoves(runningSql !== undefined);
  const move = moves.data?.find(
    ({ source, target }) =>
      folder(source) === folder(ends.from) && folder(target) === folder(ends.to),
  );
  const state = move?.state ?? "NONE";
  const running = runningSql !== undefined || move?.running === "true";
  const offered = STEPS.filter((step) => step.from.includes(state));

  const warning = change.result && records<{ warning: string | null }>(change.result)[0]?.warning;

  const plannable = !["MOVED", "FINALIZING", "ROLLING_BACK"].includes(state);
  const plan = useSql(forwardSql(ends, " DRY RUN"), records<PlanLine>, {
    enabled: plannable && !running && !moves.busy,
  });
  const clear = !plan.error && plan.data?.length && !plan.data.some(({ blocker }) => blocker);
  // Half-way through a cutover, running it again is the way out, whatever a plan says.
  const needsPlan = plannable && state !== "CUTTING_OVER";

  return (
    <Page
      title="Move storage"
      above={
        <Text size="sm" mb={6}>
          <Anchor href={href("move")}>Moves</Anchor>
        </Text>
      }
      badges={moves.data && <StateBadge move={move} />}
      actions={
        !(moves.busy && !moves.data) &&
        offered.map((step) => (
          <Button
            key={step.verb}
            variant={step.verb === "Cut over" ? "filled" : "default"}
            disabled={running || moves.busy || (step.planned && needsPlan && !clear)}
            onClick={() => setAsking(step)}
          >
            {step.verb}
          </Button>
        ))
      }
    >
      <Paper withBorder p="md">
        <Stack>
          <Facts
            facts={{
              From: <span className="url">{ends.from}</span>,
              To: <span className="url">{ends.to}</span>,
              "Started by": move?.started_by,
            }}
          />
          {move && state !== "ROLLED_BACK" && (
            <MoveProgress
              move={move}
              running={running}
              plannedBytes={total(plan.data ?? [], "bytes")}
            />
          )}
          {runningSql && (
            <Working
              sql={runningSql}
              label={[...offered, ...STEPS].find((step) => step.sql(ends) === runningSql)?.doing}
            />
          )}
          {state === "MOVED" && !running && (
            <Text size="sm">
              Everything is read from the new place. Restart your streams and check your jobs, then
              finalize or roll back.
            </Text>
          )}
        </Stack>
      </Paper>
      {warning && (
        <Alert color="yellow" title="Warning" style={{ whiteSpace: "pre-line" }}>
          {warning}
        </Alert>
      )}
      {change.error && <Problem error={change.error} />}
      {moves.error && <Problem error={moves.error} retry={moves.reload} />}
      {plannable && (plan.data ?? !running) && (
        <>
          <Group mt="xs">
            <Title order={2} fz="lg" mr="auto">
              Plan
            </Title>
            <Checkbox
              label="Leave history behind"
              title="Copies only the files that each table's current version needs"
              disabled={running}
              checked={ends.withoutHistory}
              onChange={() => go(linkToMove({ ...ends, withoutHistory: !ends.withoutHistory }))}
            />
            <Button
              size="xs"
              variant="default"
              disabled={running}
              loading={plan.busy}
              onClick={plan.reload}
            >
              Plan again
            </Button>
          </Group>
          <Loaded query={plan} label="Planning">
            {(lines) => <Plan lines={lines} />}
          </Loaded>
        </>
      )}
      {asking && (
        <ConfirmDialog
          title={asking.question}
          verb={asking.verb}
          danger={asking.danger}
          sql={asking.sql(ends)}
          onClose={() => setAsking(undefined)}
          onConfirm={(sql) => {
            setAsking(undefined);
            void change.run(sql, async () => asking.check?.(ends));
          }}
        >
          <Text size="sm">{asking.effect}</Text>
          {asking.planned && ends.withoutHistory && (
            <Text size="sm" fw={600}>
              Without history, earlier versions of the moved tables cannot be read.
            </Text>
          )}
        </ConfirmDialog>
      )}
    </Page>
  );
}
