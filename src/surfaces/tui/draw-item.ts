import type { RoomState } from "../../state/room-state.ts";
import { isLook, outputOf } from "../../views/call.ts";
import { type DiffRow, rowsOf } from "../../views/diff.ts";
import { receiptOf } from "../../views/receipt.ts";
import { formatAge, lastLines } from "../../views/status.ts";
import type { CallItem, Item, NoteItem, ProseItem, RemarkItem } from "../../views/transcript.ts";
import { VIEW_WORDS } from "../../views/words.ts";
import { diffStat, drawDiff } from "./diff.ts";
import type { Keys } from "./keys.ts";
import { visibleWidth } from "./kit.ts";
import { clean, clip, hang, oneLine, spread, wrap } from "./text.ts";
import { accent, bad, bold, dim, good, type Paint, plain, reception, struck, warn } from "./theme.ts";
import { TUI_WORDS } from "./words.ts";

/** Lines shown while output is folded, and while it is not. */
const SHOWN = { remark: 12, result: 3, failure: 8, running: 5, diff: 24, askedDiff: 400, verbatim: 60, unfolded: 2000 };
const LINE_CHARACTERS = 4000;

const MARKS: Record<CallItem["state"], [string, Paint]> = {
  approval: ["?", warn],
  running: ["▸", accent],
  backgrounded: ["◦", accent],
  done: ["✓", good],
  failed: ["✗", bad],
  interrupted: ["■", warn],
  denied: ["⊘", warn],
  "not-started": ["·", dim],
};

export interface Pen {
  state: RoomState;
  keys: Keys;
  width: number;
  unfolded: boolean;
  /** `slot` tells apart the texts of one item. */
  markdown(text: string, width: number, slot: number): readonly string[];
}

export function drawItem(item: Item, pen: Pen): string[] {
  switch (item.kind) {
    case "remark":
      return [...drawSaid(item, pen), ...drawAnswers(item, pen)];
    case "prose":
      return drawProse(item, pen);
    case "call":
      return drawCall(item, pen);
    case "note":
      return drawNote(item, pen);
  }
}

function foldMark(hidden: number, { state, keys, unfolded }: Pen): string[] {
  const words = TUI_WORDS[state.settings.language];
  const how = unfolded ? undefined : keys.hint("expand", words.does.expand);
  return hidden > 0 ? [dim(`… ${words.moreLines(hidden)}${how ? ` (${how})` : ""}`)] : [];
}

/** A fold that would hide a single line shows it instead. */
function shownOf(total: number, limit: number, { unfolded }: Pen): number {
  const most = unfolded ? SHOWN.unfolded : limit;
  return total <= most + 1 ? total : most;
}

function head(text: string, limit: number, width: number, pen: Pen, paint: Paint = plain): string[] {
  const lines = text.split("\n");
  const kept = lines.slice(0, shownOf(lines.length, limit, pen));
  const wrapped = kept.flatMap((line) =>
    wrap(clean(line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS)}…` : line), width),
  );
  const shown = wrapped.slice(0, shownOf(wrapped.length, limit, pen));
  return [...shown.map(paint), ...foldMark(lines.length - kept.length + wrapped.length - shown.length, pen)];
}

function drawSaid(item: RemarkItem, pen: Pen): string[] {
  const { state, width } = pen;
  const remark = state.remarks.get(item.id);
  const lines = hang(head(item.text, SHOWN.remark, width - 2, pen, remark?.withdrawn ? struck : bold), accent("› "));
  if (!remark || remark.takenFor?.[0]?.kind === "command") return lines;
  const receipt = dim(clean(receiptOf(remark, state)));
  const last = lines.at(-1) ?? "";
  return visibleWidth(last) + 3 + visibleWidth(receipt) <= width
    ? [...lines.slice(0, -1), spread(last, receipt, width)]
    : [...lines, " ".repeat(Math.max(0, width - visibleWidth(receipt))) + receipt];
}

export function drawAnswers({ answers, answering, output }: RemarkItem, pen: Pen): string[] {
  const width = pen.width - 4;
  const parts = answers.map((answer, slot) => drawAnswer(answer, width, slot, pen));
  if (answering !== undefined)
    parts.push(answering === "" ? [dim("…")] : pen.markdown(clean(answering), width, answers.length));
  if (output) parts.push(lastLines(output, SHOWN.running).map((line) => oneLine(line, width)));
  const isVerbatim = output !== undefined || answers.some(({ format }) => format !== undefined);
  const bar = `  ${isVerbatim ? dim("│") : reception("┃")} `;
  return hang(parts.flat(), bar, bar);
}

function drawAnswer(
  { text, by, format }: RemarkItem["answers"][number],
  width: number,
  slot: number,
  pen: Pen,
): readonly string[] {
  if (by === "model") return pen.markdown(clean(text), width, slot);
  if (format === "diff") return foldedDiff(rowsOf(clean(text)), SHOWN.askedDiff, width, pen);
  if (format === "output") return head(text.trimEnd(), SHOWN.verbatim, width, pen);
  // A status report indents its details under each executor's line.
  return text.split(/\n(?! )/).flatMap((part) => {
    const [first = "", ...details] = part.split("\n");
    return [
      ...head(first, SHOWN.verbatim, width, pen, reception),
      ...details.map((line) => dim(clip(clean(line.replace(/^ {2}(│ )?/, "")), width))),
    ];
  });
}

function foldedDiff(rows: DiffRow[], limit: number, width: number, pen: Pen): string[] {
  const shown = rows.slice(0, shownOf(rows.length, limit, pen));
  return [...drawDiff(shown, width), ...foldMark(rows.length - shown.length, pen)];
}

/** Names are noise while `main` works alone. */
function nameOf(executor: string, { state }: Pen): string {
  return state.executors.size > 1 || !state.executors.has(executor) ? clean(executor) : "";
}

function drawProse(item: ProseItem, pen: Pen): string[] {
  const text = clean(item.text).trim();
  if (text === "") return [];
  const name = nameOf(item.executor, pen);
  const cutOff = item.state === "dropped" ? [dim(`■ ${TUI_WORDS[pen.state.settings.language].cutOff}`)] : [];
  return hang([...(name ? [bold(name)] : []), ...pen.markdown(text, pen.width - 2, 0), ...cutOff], "● ");
}

function drawCall(item: CallItem, pen: Pen): string[] {
  const { language } = pen.state.settings;
  const { state, startedAt, endedAt = 0 } = item;
  const width = pen.width - 4;
  const [mark, paint] = MARKS[state];
  const rows = item.diff ? rowsOf(clean(item.diff)) : undefined;
  const tookMs = startedAt === undefined ? 0 : endedAt - startedAt;
  const facts = [
    rows && diffStat(rows),
    state !== "done" && state !== "running" && state !== "approval" && paint(VIEW_WORDS[language].outcome[state]),
    tookMs >= 1000 && dim(formatAge(tookMs)),
  ].filter(Boolean);
  const after = facts.length > 0 ? `  ${facts.join(dim(" · "))}` : "";
  const name = nameOf(item.executor, pen);
  const before = name && dim(`${name}: `);
  const title = pen.unfolded
    ? wrap(before + clean(item.title) + after, width)
    : [before + (isLook(item) ? dim : plain)(oneLine(item.title, width - visibleWidth(before + after))) + after];

  const body = rows
    ? foldedDiff(rows, SHOWN.diff, width, pen)
    : isLook(item) && !pen.unfolded
      ? []
      : drawOutput(item, width, pen);
  return hang([...title, ...body], `  ${paint(mark)} `);
}

function drawOutput(item: CallItem, width: number, pen: Pen): string[] {
  const { state } = item;
  const output = outputOf(item);
  if (output === "" || (state === "denied" && !pen.unfolded)) return [];
  const lines = output.split("\n");
  const isLive = state === "running" || state === "backgrounded";
  const limit = state === "failed" ? SHOWN.failure : state === "running" ? SHOWN.running : SHOWN.result;
  const count = isLive && !pen.unfolded ? limit : shownOf(lines.length, limit, pen);
  const shown = lines.slice(-count).flatMap((line) => {
    if (pen.unfolded || state === "failed")
      return wrap(clean(line.slice(0, pen.unfolded ? undefined : width * 4)), width - 2);
    return clip(clean(line.slice(0, width * 4)), width - 2);
  });
  return [...(isLive ? [] : foldMark(lines.length - count, pen)), ...shown.map((line) => dim(`│ ${line}`))];
}

function drawNote({ about, text, executor = "" }: NoteItem, pen: Pen): string[] {
  const words = TUI_WORDS[pen.state.settings.language];
  const lines = (paint: Paint, said = text): string[] => head(said, SHOWN.verbatim, pen.width - 2, pen, paint);
  switch (about) {
    case "finished":
      return hang(lines(dim), dim("✿ "));
    case "news":
      return hang(lines(reception), reception("✿ "));
    case "needs-you":
      return hang(lines(warn), warn("✿ "));
    case "failed":
    case "error":
      return hang(lines(bad), bad("✗ "));
    case "question":
      return hang(pen.markdown(clean(text), pen.width - 2, 0), warn("? "));
    case "notice":
      return hang(head(`${words.notice} · ${text}`, SHOWN.result, pen.width - 2, pen, dim), dim("◦ "));
    case "taken-up": {
      const lead = `${words.takesUp(clean(executor))} `;
      return [`${accent("↳")} ${dim(lead)}${bold(oneLine(text, pen.width - 2 - visibleWidth(lead)))}`];
    }
  }
}
