import * as z from "zod/mini";
import { act, flag, scope } from "../protocol/commands.ts";
import { UserError } from "../protocol/errors.ts";
import type { JournalEvent, RoomEvent, TurnOutcome } from "../protocol/events.ts";
import { fields } from "../protocol/fields.ts";
import { MAIN, type RemarkId } from "../protocol/ids.ts";
import { textOf } from "../protocol/model.ts";
import type { Room as OpenRoom } from "../state/room.ts";
import { remarkIds } from "../surfaces/remark-ids.ts";
import { isDealtWith, isUsersTurn } from "../views/rest.ts";
import { statusReport } from "../views/status.ts";
import { callback, check, words } from "./check.ts";
import type { Line } from "./line.ts";
import type { Receipt, Result, Room, SayOptions } from "./room.ts";

const bytes = z.union([z.string(), z.instanceof(Uint8Array)], "must be bytes, or a string in base64");
const images = z.optional(z.array(fields({ data: bytes, name: z.optional(words) })));
const sayOptions = fields({ as: z.optional(act), now: flag, pasted: z.optional(z.array(z.string())), images });
const runOptions = fields({ executor: z.optional(words), images });
const stopOptions = fields({ scope, target: z.optional(words) });
const notifyOptions = fields({ wake: flag });

/** The room as a program holds it. No method uses `this`, so each can be passed around by itself. */
export function handleOf(room: OpenRoom, line: Line, history: JournalEvent[]): Room {
  const nextId = remarkIds(room);

  async function say(id: RemarkId, text: string, { images, pasted, ...manner }: SayOptions): Promise<Receipt> {
    const replies: string[] = [];
    let stored = false;
    const watcher = (event: RoomEvent): void => {
      if (event.type === "accepted" && event.remark === id) stored = true;
      if (event.type === "reply" && event.remark === id) replies.push(event.text);
    };
    await line.watching(watcher, async () => {
      const attached = { pasted: pasted?.filter((part) => part !== ""), images: images?.map(inBase64) };
      await line.send("say", { type: "say", id, text, ...manner, ...attached });
      await line.until((state) => stored && isDealtWith(state, id));
    });
    if (!stored) throw new UserError("The room closed before the remark could be stored.");
    const { takenFor = [], holders = [], doubtful = false } = line.state.remarks.get(id) ?? {};
    return structuredClone({ id, takenFor, holders, doubtful, reply: replies.join("\n\n") || undefined });
  }

  async function run(task: string, executor: string, images: SayOptions["images"]): Promise<Result> {
    const id = nextId();
    const seen = { read: false, text: "", outcome: undefined as TurnOutcome | undefined, denied: [] as string[] };
    let failure: string | undefined;
    const watcher = (event: RoomEvent): void => {
      if (!("executor" in event) || seen.outcome) return;
      if (event.type === "call-ended" && event.outcome === "denied" && seen.read) seen.denied.push(event.title);
      if (event.executor !== executor) return;
      if (event.type === "announced" && event.about === "failed") failure = event.text;
      if (event.type === "delivered" && event.entries.includes(id)) seen.read = true;
      if (event.type === "responded" && seen.read) seen.text = textOf(event.message) || seen.text;
      if (event.type === "turn-ended" && seen.read) {
        seen.outcome = event.outcome;
        failure = event.outcome === "failed" ? (event.reason ?? "The task failed.") : undefined;
      }
    };
    await line.watching(watcher, async () => {
      // All of it counts as pasted, so that a task which begins with "/" or "!" is still a task.
      const { reply } = await say(id, task, { as: { kind: "delegate", target: executor }, pasted: [task], images });
      if (line.state.remarks.get(id)?.holders.length === 0) throw new UserError(reply ?? "Nobody took the task.");
      await line.until((state) => seen.outcome !== undefined || isUsersTurn(state));
    });
    if (failure !== undefined) {
      // Or a program that tries again would have the task done twice.
      if (!seen.read) await line.send("run", { type: "withdraw", id }).catch(() => {});
      throw new UserError(failure);
    }
    const { question, turn, latch } = line.state.executors.get(executor) ?? {};
    const { text, denied, outcome } = seen;
    if (question && turn && !outcome) return { outcome: "question", text: question.text, denied };
    const ending = outcome ?? latch?.kind ?? "interrupted";
    return { outcome: ending === "failed" ? "interrupted" : ending, text, denied };
  }

  return {
    name: room.name,
    workspace: line.state.opening?.workspace ?? "",
    history: [...history, ...room.greeting],

    async say(text, options = {}): Promise<Receipt> {
      check("say: text", z.string(), text);
      check("say: options", sayOptions, options);
      return say(nextId(), text, options);
    },
    async run(task, options = {}): Promise<Result> {
      check("run: task", words, task);
      check("run: options", runOptions, options);
      return run(task, options.executor ?? MAIN, options.images);
    },
    idle: () => line.until(isUsersTurn),
    status: () => statusReport(room.snapshot()),

    async stop(options = {}): Promise<void> {
      check("stop: options", stopOptions, options);
      await line.send("stop", { type: "stop", ...options });
      await line.until(({ stops }) => stops.length === 0);
    },
    continue: (target) => line.send("continue", { type: "continue", target }),
    withdraw: (id) => line.send("withdraw", { type: "withdraw", id }),
    async notify(source, text, options = {}): Promise<void> {
      check("notify: options", notifyOptions, options);
      await line.send("notify", { type: "notify", source, text, ...options });
    },
    hire: (name, agent) => line.send("hire", { type: "hire", name, agent }),

    subscribe(listener): () => void {
      check("subscribe: listener", callback, listener);
      return line.listen(listener);
    },
    on(type, listener): () => void {
      check("on: type", words, type);
      check("on: listener", callback, listener);
      return line.listen(listener as (event: RoomEvent) => void, (event) => event.type === type);
    },

    close: () => line.close(),
    [Symbol.asyncDispose]: () => line.close(),
  };
}

function inBase64({ data, name }: NonNullable<SayOptions["images"]>[number]): { data: string; name?: string } {
  return { data: typeof data === "string" ? data : Buffer.from(data).toString("base64"), name };
}
