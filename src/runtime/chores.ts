import type { Effect, Input } from "../core/io.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Ports } from "./ports.ts";

type EffectOf<Type extends Effect["type"]> = Extract<Effect, { type: Type }>;

export function diff({ changes }: Ports, { remark, workspace, edits, base }: EffectOf<"diff">): Promise<Input> {
  return changes.diff(workspace, edits, base).then(
    (text) => ({ type: "diffed", remark, diff: text }),
    (error) => ({ type: "diffed", remark, error: messageOf(error) }),
  );
}

export async function undo(
  { changes }: Ports,
  { remark, executor, workspace, edits }: EffectOf<"undo">,
): Promise<Input> {
  return { type: "undone", remark, executor, files: await changes.undo(workspace, edits) };
}

export async function switchModel(ports: Ports, { remark, role, name }: EffectOf<"switch-model">): Promise<Input> {
  try {
    if (!ports.catalog) throw new Error("This room's models are fixed.");
    const model = await ports.catalog.find(role, name);
    ports.models = { ...ports.models, [role]: model };
  } catch (error) {
    return { type: "model-switched", remark, error: messageOf(error) };
  }
  const { executor, reception } = ports.models;
  const models = { executor: executor.name, reception: reception?.name };
  const switched = { role, server: ports.catalog.server, models, contextWindow: executor.contextWindow };
  return { type: "model-switched", remark, switched };
}
