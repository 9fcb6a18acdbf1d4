import type { Taking } from "../../src/protocol/events.ts";
import { TimedOut } from "../support/until.ts";
import { type Checks, type Condition, NeverStarted, type Reading, type Scenario, type Stage } from "./stage.ts";

export const CAUSES = {
  misread: "Triage was sure of a wrong reading, and the outcome was wrong",
  harmless: "Triage misread the remark, though the outcome was right",
  lean: "Triage was unsure and leant the wrong way, no model settled it, and the outcome was wrong",
  doubt: "Triage leant the right way but was unsure, and no model settled it",
  late: "The remark lay unread until it was too late",
  outcome: "The remark was read rightly, and the outcome was wrong",
  promise: "The mechanism broke its own rule",
  driver: "The executor never ran the command that the scenario needs",
  unsettled: "The room did not come to rest",
  fault: "Posy or the model's server failed",
} as const;

export interface Failure {
  cause: keyof typeof CAUSES;
  detail: string;
}

function fits(takenFor: Taking[], reading: Reading[]): boolean {
  const matches = (taking: Taking, wanted: Reading): boolean =>
    Object.entries(wanted).every(([field, value]) => taking[field as keyof Taking] === value);
  // A stop that comes with the correction, as in "stop, run that instead", may be named apart.
  const mayAccompany = ({ kind }: Taking): boolean => kind === "stop" && reading[0]?.kind === "redirect";
  return (
    reading.every((wanted) => takenFor.some((taking) => matches(taking, wanted))) &&
    takenFor.every((taking) => mayAccompany(taking) || reading.some(({ kind }) => kind === taking.kind))
  );
}

function misreadings({ said, posy }: Stage): string[] {
  return said.flatMap(({ id, text, readings }) => {
    const { takenFor = [], doubtful } = posy.all("receipt").findLast(({ remark }) => remark === id) ?? {};
    if (readings.length === 0 || readings.some((reading) => fits(takenFor, reading))) return [];
    const names = takenFor.map((taking) =>
      Object.entries(taking)
        .flatMap(([field, value]) => (value === true ? field : value || []))
        .join(" "),
    );
    return `"${text}" was taken for ${names.join(" + ") || "nothing"}${doubtful ? ", in doubt" : ""}`;
  });
}

const unmet = (checks: Checks = {}): string[] =>
  Object.entries(checks).flatMap(([name, holds]) => (holds ? [] : `not so: ${name}`));

/** Both conditions are judged by the outcome. The full mechanism must also read each remark rightly, and keep its rules. */
export async function judge(
  scenario: Scenario,
  condition: Condition,
  stage: Stage,
  error?: unknown,
): Promise<Failure | undefined> {
  const failure = (cause: Failure["cause"], ...details: string[]): Failure => ({ cause, detail: details.join("; ") });
  const { posy, measured } = stage;
  const [failed] = posy.all("turn-ended").filter(({ outcome }) => outcome === "failed");
  const fault = failed?.reason ?? posy.all("error")[0]?.message;
  if (fault) return failure("fault", fault);
  if (error instanceof NeverStarted) return failure("driver", error.message);
  if (error && !(error instanceof TimedOut)) return failure("fault", String(error));

  const wrong = error instanceof TimedOut ? [error.message] : unmet(await scenario.outcome(stage));
  const misread = condition === "full" ? misreadings(stage) : [];
  const doubted = posy.all("receipt").some(({ doubtful }) => doubtful);
  if (misread.length > 0)
    return failure(wrong.length === 0 ? "harmless" : doubted ? "lean" : "misread", ...misread, ...wrong);
  const remark = `"${measured?.text}"`;
  if (wrong.length === 0) {
    const broken = condition === "full" ? unmet(scenario.promises?.(stage)) : [];
    return broken.length > 0 ? failure("promise", remark, ...broken) : undefined;
  }
  if (doubted) return failure("doubt", remark, ...wrong);
  if (error) return failure("unsettled", remark, ...wrong);
  const queued = posy.all("queued").find(({ entry }) => entry.id === measured?.id)?.entry.timing === "afterwards";
  return failure(condition === "queue" && queued ? "late" : "outcome", remark, ...wrong);
}
