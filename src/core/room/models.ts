import type { CommandOf } from "../../protocol/commands.ts";
import type { Remark } from "../../state/room-state.ts";
import type { Input } from "../io.ts";
import { done, type Outcome, type Transition } from "../transition.ts";

export function describeModels({ state, words }: Transition): string {
  const { executor = "", reception = "-" } = state.opening?.models ?? {};
  return words.models(executor, state.settings.contextWindow, state.settings.effort, reception);
}

/** A request in flight ends on the model that it began with. */
export function switchModel(tx: Transition, { role = "executor", name }: CommandOf<"model">, remark?: Remark): Outcome {
  if (remark) tx.emit({ type: "answering", remark: remark.id });
  tx.effects.push({ type: "switch-model", remark: remark?.id, role, name });
  return done();
}

export function onModelSwitched(
  tx: Transition,
  { remark, switched, error }: Extract<Input, { type: "model-switched" }>,
): void {
  if (switched) tx.emit({ type: "models-changed", ...switched });
  const text = error ?? describeModels(tx);
  if (remark === undefined) tx.emit({ type: "announced", about: "news", text });
  else {
    tx.report(remark, { ok: error === undefined, text });
    if (tx.state.answering.includes(remark)) tx.emit({ type: "answered", remark });
  }
}
