import type { RemarkId, StepId } from "../../protocol/ids.ts";
import type { Snapshot } from "../../state/room.ts";
import { type Activity, type Phase, type StepActivity, taskTree } from "../../views/activity.ts";
import { unreadRemarks } from "../../views/queue.ts";
import { receiptOf } from "../../views/receipt.ts";
import { formatAge } from "../../views/status.ts";
import { VIEW_WORDS, type ViewWords } from "../../views/words.ts";
import type { Keys } from "./keys.ts";
import { clean, joinToFit, oneLine, spread } from "./text.ts";
import { accent, bad, bold, dim, warn } from "./theme.ts";
import { TUI_WORDS } from "./words.ts";

export const FRAME_MS = 100;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const QUEUE_ROWS = 3;
const STILL: Partial<Record<Phase, string>> = {
  idle: dim("·"),
  approval: "?",
  question: "?",
  frozen: "‖",
  holding: "‖",
  paused: "‖",
  stopped: "■",
  interrupted: "■",
  failed: "✗",
};

/**
 * Each executor's step, age and progress, the background jobs, and the queue, in at most `rows` lines.
 * `inSight` are the remarks and the approval that stand just above it, which are not shown twice.
 */
export function drawStrip(
  snapshot: Snapshot,
  keys: Keys,
  inSight: (RemarkId | StepId)[],
  width: number,
  rows: number,
): string[] {
  const { state } = snapshot;
  const { language } = state.settings;
  const words = TUI_WORDS[language];
  const clip = (lines: string[], most: number): string[] =>
    lines.length <= most ? lines : [...lines.slice(0, most - 1), dim(`   … ${words.more(lines.length - most + 1)}`)];

  const work = taskTree(snapshot)
    .filter((node) => node.jobs.length > 0 || !inSight.includes(node.step?.id ?? ""))
    .flatMap((node) => drawNode(node, " ", snapshot.now, VIEW_WORDS[language], width - 1));
  const unread = unreadRemarks(state);
  const isPlain = unread.every(
    ({ id, number }, index) => inSight.includes(id) && number > (unread[index - 1]?.number ?? 0),
  );
  const queue = (isPlain ? [] : unread)
    .slice(0, QUEUE_ROWS)
    .map((remark) =>
      spread(`   ${accent("↳")} ${oneLine(remark.text, width)}`, dim(clean(receiptOf(remark, state))), width - 1),
    );
  const hints = [
    VIEW_WORDS[language].waiting(unread.length),
    keys.hint("recall", words.does.recall),
    keys.hint("sendNow", words.does.sendNow),
    keys.hint("queue", words.does.queue),
  ];
  if (unread.length > 0) queue.push(dim(`   ${joinToFit(hints, width - 4)}`));
  return [...clip(work, Math.max(2, rows - queue.length)), ...queue].slice(0, rows);
}

function drawNode(node: Activity, indent: string, now: number, words: ViewWords, width: number): string[] {
  const { name, phase, step, trouble, jobs, subagents } = node;
  if (phase === "idle" && jobs.length + subagents.length === 0) return [];
  const still = STILL[phase];
  const mark = still
    ? (phase === "failed" ? bad : warn)(still)
    : accent(SPINNER.charAt((now / FRAME_MS) % SPINNER.length));
  const isTiming = step !== undefined && phase !== "approval" && phase !== "question";
  const doing = [
    phase !== "running" && (still && phase !== "idle" ? warn : dim)(words.phase[phase]),
    isTiming && step.title && oneLine(step.title, width),
    trouble && warn(oneLine(trouble, width)),
    !step && !trouble && still && node.task && dim(oneLine(node.task, width)),
  ].filter(Boolean);
  return [
    spread(
      `${indent}${mark} ${bold(clean(name))}  ${doing.join(dim(" · "))}`,
      isTiming ? figures(step, width) : "",
      width,
    ),
    ...jobs.map((job) =>
      spread(
        `${indent}  ${dim(`◦ ${words.job} ${job.id}`)}  ${oneLine(job.title ?? "", width)}`,
        figures(job, width),
        width,
      ),
    ),
    ...subagents.flatMap((subagent) => drawNode(subagent, `${indent}  `, now, words, width)),
  ];
}

function figures({ progress, ageMs }: StepActivity, width: number): string {
  const age = dim(formatAge(ageMs).padStart(5));
  if (progress === undefined) return age;
  const cells = width < 80 ? 8 : 16;
  const filled = Math.round(Math.min(1, Math.max(0, progress)) * cells);
  const percent = `${Math.floor(progress * 100)}%`.padStart(4);
  return `${accent("━".repeat(filled))}${dim("─".repeat(cells - filled))} ${percent}  ${age}`;
}
