import { once } from "node:events";
import { onTestFinished } from "vitest";
import { defineTool, openRoom, type RoomOptions } from "../../src/library/index.ts";
import type { Reply } from "../support/model-server.ts";
import { inTurn, sandbox } from "../support/posy.ts";

export const call = (tool: string, args = {}): Reply => ({ calls: [{ tool, args }] });

/** A room in this process, on a scripted model server whose executor gives these replies in order. */
export async function roomWith(replies: Reply[] | ((box) => Reply[]) = [], options: RoomOptions = {}) {
  let script = inTurn();
  const box = await sandbox((request) => script(request));
  script = inTurn(...(Array.isArray(replies) ? replies : replies(box)));
  const warnings: string[] = [];
  const place = { workspace: box.workspace, env: box.env, onWarning: ({ message }) => warnings.push(message) };
  const open = async (more: RoomOptions = {}) => {
    const models = typeof options.model === "object" ? {} : { baseUrl: box.model.url(), model: "scripted" };
    const room = await openRoom({ ...place, ...models, ...options, ...more });
    onTestFinished(() => room.close());
    return room;
  };
  return { box, place, warnings, open, room: await open() };
}

/** A tool that runs until the test, or its signal, ends it. */
export function heldTool(definition = {}) {
  const release = new AbortController();
  let started: (context) => void;
  const running = new Promise<{ signal; print; progress }>((resolve) => (started = resolve));
  const tool = defineTool({
    name: "migrate",
    description: "Migrates the database.",
    async run(_args, context) {
      started(context);
      await Promise.race([once(release.signal, "abort"), once(context.signal, "abort")]);
      context.signal.throwIfAborted();
      return { migrated: 3 };
    },
    ...definition,
  });
  return { tool, running, finish: () => release.abort() };
}
