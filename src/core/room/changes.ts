import type { UndoneFile } from "../../protocol/ports.ts";
import { executorNamed, familyOf } from "../../state/queries.ts";
import type { Executor, Remark } from "../../state/room-state.ts";
import type { Input } from "../io.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { queueNotice } from "../turn/inbox.ts";
import { WORDS, type Words } from "../words.ts";

export function diff(tx: Transition, { workspace, worktree, edits }: Executor, remark: Remark): Outcome {
  if (workspace === undefined) return done(tx.words.noChanges);
  tx.emit({ type: "answering", remark: remark.id });
  const all = edits.flatMap(({ files }) => files);
  tx.effects.push({ type: "diff", remark: remark.id, workspace, edits: all, base: worktree?.base });
  return done();
}

export function onDiffed(tx: Transition, { remark, diff: text, error }: Extract<Input, { type: "diffed" }>): void {
  if (!tx.state.answering.includes(remark)) return;
  if (text) tx.reply(remark, text, "diff");
  else tx.report(remark, error === undefined ? done(tx.words.noChanges) : refused(error));
  tx.emit({ type: "answered", remark });
}

/** The executor starts nothing until its files are back, so it never works on a half-undone state. */
export function undo(tx: Transition, executor: Executor, remark: Remark): Outcome {
  const { name, workspace, edits } = executor;
  const last = edits.at(-1);
  if (executor.errand || familyOf(tx.state, executor).some(({ turn }) => turn))
    return refused(tx.words.busyToUndo(name));
  if (!last || workspace === undefined) return refused(tx.words.nothingToUndo(name));
  tx.emit({ type: "undoing", executor: name });
  tx.effects.push({ type: "undo", remark: remark.id, executor: name, workspace, edits: last.files });
  return done();
}

export function onUndone(tx: Transition, { remark, executor: name, files }: Extract<Input, { type: "undone" }>): void {
  const executor = executorNamed(tx.state, name);
  const { worktree } = executor;
  tx.emit({ type: "undone", executor: name, files });
  const changed = files.filter(({ result }) => result !== "clash" && result !== "failed");
  tx.report(remark, { ok: changed.length === files.length, text: report(tx.words, files) }, "output");
  if (worktree) tx.effects.push({ type: "collect", executor: name, worktree });

  if (changed.length === 0) return;
  queueNotice(tx, executor, {
    source: "room",
    timing: "quiet",
    text: `The user undid your last edits to these files. Read them anew before you rely on them, and do not redo the edits unasked.\n${report(WORDS.en, changed)}`,
  });
}

function report(words: Words, files: UndoneFile[]): string {
  return files.map(({ path, result, detail }) => words.undone[result](path, detail)).join("\n");
}
