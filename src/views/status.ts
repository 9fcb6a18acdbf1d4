import type { ExecutorName } from "../protocol/ids.ts";
import { headline } from "../protocol/text.ts";
import { lastWords } from "../state/queries.ts";
import type { Snapshot } from "../state/room.ts";
import { type Activity, activityOf, flatten, type Phase, type StepActivity, taskTree } from "./activity.ts";
import { VIEW_WORDS, type ViewWords } from "./words.ts";

const LINE_CHARACTERS = 160;
const AT_REST: Phase[] = ["idle", "approval", "question", "paused", "stopped", "failed", "interrupted"];

export function formatAge(ms: number): string {
  if (ms < 60_000) return `${(Math.max(0, ms) / 1000).toFixed(ms < 10_000 ? 1 : 0)} s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60
    ? `${minutes} min ${Math.floor(ms / 1000) % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function lastLines(text: string, count: number): string[] {
  return text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .slice(-count);
}

/** The step, its age, its progress and its latest output, for one executor or for all. No model is needed. */
export function statusReport(snapshot: Snapshot, target?: ExecutorName, tailLines = 3): string {
  const { state } = snapshot;
  const words = VIEW_WORDS[state.settings.language];
  const named = target === undefined ? undefined : state.executors.get(target);
  const tree = named ? [activityOf(snapshot, named)] : taskTree(snapshot);
  const active = tree.filter((node) => node.phase !== "idle" || node.jobs.length + node.subagents.length > 0);
  if (active.length > 0) return active.flatMap((node) => describe(node, words, tailLines)).join("\n");

  const last = named ?? state.executors.get(state.lastOrder?.executor ?? "");
  const said = last && headline(lastWords(last), LINE_CHARACTERS);
  return said ? `${words.nothingRunning} ${words.lastSaid(last.name)}: ${said}` : words.nothingRunning;
}

/** One line on all that the user is waiting for, or undefined if there is nothing. Background jobs do not count. */
export function statusLine(snapshot: Snapshot): string | undefined {
  const { settings, calls, pending, answering } = snapshot.state;
  const words = VIEW_WORDS[settings.language];
  const nodes = flatten(taskTree(snapshot));
  const usersOwn = nodes.flatMap(({ jobs }) => jobs).filter(({ id }) => calls.get(id)?.remark !== undefined);
  const parts = [
    ...nodes.filter(({ phase }) => !AT_REST.includes(phase)).map((node) => summarise(node, words)),
    ...usersOwn.map((command) => `!${describeStep(command)}`),
  ];
  if (parts.length > 0 || pending.length + answering.length === 0) return parts.join("; ") || undefined;
  return `${words.reception}: ${words.phase.thinking}`;
}

function summarise({ name, phase, step }: Activity, words: ViewWords): string {
  return `${name}: ${words.phase[phase]}${step ? ` ${describeStep(step)}` : ""}`;
}

function describeStep({ title, ageMs, progress }: StepActivity): string {
  const figures = [formatAge(ageMs), ...(progress === undefined ? [] : [`${Math.floor(progress * 100)}%`])].join(", ");
  return `${title === undefined ? "" : `${headline(title, LINE_CHARACTERS)} `}(${figures})`;
}

function describe(node: Activity, words: ViewWords, tailLines: number): string[] {
  const tail = (step: StepActivity | undefined, count: number): string[] =>
    lastLines(step?.tail ?? "", count).map((line) => `│ ${headline(line, LINE_CHARACTERS)}`);
  const details = [
    ...tail(node.step, tailLines),
    ...(node.mute && !node.step?.tail ? [words.mute] : []),
    ...(node.trouble ? [node.trouble] : []),
    ...(node.task ? [`${words.task}: ${headline(node.task, LINE_CHARACTERS)}`] : []),
    ...(node.unread > 0 ? [words.waiting(node.unread)] : []),
    ...node.jobs.flatMap((job) => [
      `${words.job} ${job.id}: ${describeStep(job)}`,
      ...tail(job, Math.ceil(tailLines / 3)),
    ]),
    ...node.subagents.flatMap((subagent) => describe(subagent, words, tailLines)),
  ];
  return [summarise(node, words), ...details.map((line) => `  ${line}`)];
}
