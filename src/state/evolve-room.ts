import { MAIN } from "../protocol/ids.ts";
import type { Handlers } from "./evolve.ts";
import { callsOwnedBy, executorNamed, parentOf } from "./queries.ts";
import { newExecutor } from "./room-state.ts";

export const evolveRoom = {
  opened(state, { workspace, models, tools, instructions, settings }): void {
    state.opening = { workspace, models, tools, instructions, settings };
    Object.assign(state.settings, settings);
    executorNamed(state, MAIN).workspace = workspace;
    for (const executor of state.executors.values()) executor.errand = undefined;
  },

  configured(state, { settings }): void {
    Object.assign(state.settings, settings);
  },

  "models-changed"(state, { models, contextWindow }): void {
    state.opening &&= { ...state.opening, models };
    state.settings.contextWindow = contextWindow;
  },

  equipped(state, { tools }): void {
    state.opening &&= { ...state.opening, tools };
  },

  seated(state, { executor }): void {
    state.seat = executor;
  },

  hired(state, { executor: name, serves }): void {
    const executor = { ...newExecutor(name), serves };
    const parent = parentOf(state, executor);
    state.executors.set(name, {
      ...executor,
      workspace: parent?.workspace,
      prohibitions: [...(parent?.prohibitions ?? [])],
    });
  },

  placing(state, { executor }): void {
    executorNamed(state, executor).errand = "placing";
    state.idle = false;
  },

  placed(state, { executor, workspace, worktree }): void {
    Object.assign(executorNamed(state, executor), { workspace, worktree, errand: undefined });
  },

  collected(state, { executor }): void {
    executorNamed(state, executor).errand = undefined;
  },

  undoing(state, { executor }): void {
    executorNamed(state, executor).errand = "undoing";
  },

  undone(state, { executor: name }): void {
    const executor = executorNamed(state, name);
    executor.edits.pop();
    executor.errand = executor.worktree && "collecting";
  },

  /** A subagent's jobs outlive it, and pass to its parent. */
  retired(state, { executor: name }): void {
    const executor = executorNamed(state, name);
    const heir = parentOf(state, executor)?.name ?? MAIN;
    for (const call of callsOwnedBy(state, executor)) call.executor = heir;
    state.executors.delete(name);
    if (state.seat === name) state.seat = undefined;
  },

  stopping(state, { remark, scope, steps }): void {
    state.stops.push({ remark, scope, steps });
  },

  stopped(state): void {
    state.stops.shift();
  },

  announced(): void {},

  idle(state): void {
    state.idle = true;
  },
} satisfies Partial<Handlers>;
