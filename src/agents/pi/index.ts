import type { AgentMessage } from "../../protocol/agent.ts";
import type { Usage } from "../../protocol/model.ts";
import type { Driver, Surroundings } from "../driver.ts";
import { refused } from "../failures.ts";
import { serversFor } from "../servers.ts";
import { describe } from "./describe.ts";
import { GATE_TITLE } from "./gate.ts";
import { openWire, type PiEvent, type PiMessage, textIn } from "./wire.ts";

const DIALOGS = ["select", "confirm", "input", "editor"];
const BETWEEN = "\n\n";

interface Turn {
  /** In the order sent, which is the order in which Pi takes them. */
  unread: AgentMessage[];
  /** The steering that is on its way. */
  sending: Promise<unknown>;
  usage: Usage;
  /** Of the latest answer. Pi tries again by itself, so only the last one counts. */
  error?: string;
  settle(): void;
}

/** Drives Pi through its own RPC mode, which says when a message is read. */
export async function connectPi(around: Surroundings): Promise<Driver> {
  const { launch, context, calls } = around;
  let turn: Turn | undefined;
  const wire = openWire(around, hear);
  const order = (type: string): Promise<unknown> => wire.request(type).catch(() => {});

  function hear(event: PiEvent): void {
    if (event.type === "extension_ui_request") void answer(event);
    else if (!turn) {
      // An extension has woken it. Work that nobody can see or steer is not let run.
      if (event.type === "agent_start") abort();
    } else if (event.type === "message_update") {
      const { type, delta } = event.assistantMessageEvent;
      if (type === "text_delta") context.report({ type: "text", text: delta });
    } else if (event.type === "message_end") record(event.message, turn);
    else if (event.type === "tool_execution_update") {
      calls.output(event.toolCallId, textIn(event.partialResult?.content), true);
    } else if (event.type === "tool_execution_end") {
      calls.finish(event.toolCallId, { failed: event.isError, text: textIn(event.result?.content) });
    } else if (event.type === "agent_settled") turn.settle();
    // A cancel that came while it was getting ready had nothing to abort.
    else if (event.type === "agent_start" && calls.cancelled) abort();
  }

  async function answer({ id, method, title, message }: Extract<PiEvent, { method: string }>): Promise<void> {
    if (!DIALOGS.includes(method)) return;
    const isGate = turn && title === GATE_TITLE;
    const reply = isGate
      ? { confirmed: await calls.ask(describe(JSON.parse(message), context.workspace)) }
      : { cancelled: true };
    wire.send({ type: "extension_ui_response", id, ...reply });
  }

  function record({ role, content, usage, stopReason, errorMessage }: PiMessage, current: Turn): void {
    if (role === "user") for (const message of takeOut(current.unread, [textIn(content)])) message.read();
    if (role !== "assistant") return;
    current.error = stopReason === "error" ? (errorMessage ?? "its model gave an error") : undefined;
    for (const kind of ["input", "output", "cacheRead", "cacheWrite"] as const)
      current.usage[kind] += usage?.[kind] ?? 0;
    current.usage.cost += usage?.cost.total ?? 0;
  }

  /** Resolves with whether an extension has dealt with it instead. */
  async function send(type: "prompt" | "steer", messages: AgentMessage[], current: Turn): Promise<boolean> {
    current.unread.push(...messages);
    const message = messages.map(({ text }) => text).join(BETWEEN);
    const images = messages
      .flatMap((one) => one.images ?? [])
      .map(({ mediaType, data }) => ({ type: "image", mimeType: mediaType, data }));
    const taken = await wire.request<{ disposition: string } | undefined>(type, { message, images });
    if (taken?.disposition !== "handled") return false;
    for (const one of takeOut(current.unread, [message])) one.read();
    return true;
  }

  async function takeBack(current: Turn): Promise<AgentMessage[]> {
    if (current.unread.length === 0) return [];
    return takeOut(current.unread, (await wire.request<{ steering: string[] }>("clear_queue")).steering);
  }

  /** Pi reads one message at each boundary, and to change that would change the user's settings. So they go as one. */
  function steer(message: AgentMessage, current: Turn): void {
    const merge = async (): Promise<unknown> => {
      const waiting = await takeBack(current);
      return turn === current && !calls.cancelled && send("steer", [...waiting, message], current);
    };
    current.sending = current.sending.then(merge).catch(() => {});
  }

  async function run(message: AgentMessage): Promise<Usage> {
    const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };
    const current: Turn = { unread: [], sending: Promise.resolve(), usage, settle: () => {} };
    const settled = new Promise<void>((resolve) => (current.settle = resolve));
    turn = current;
    try {
      if (!(await send("prompt", [message], current))) await settled;
    } finally {
      turn = undefined;
    }
    // A steer that came too late would wait there for the next turn, and Posy sends it again.
    await current.sending;
    await takeBack(current);
    // One that is neither read nor left was changed on its way in, as a template is.
    if (!calls.cancelled) for (const one of current.unread) one.unsure();
    if (current.error) throw refused(launch, current.error);
    return usage;
  }

  function abort(): void {
    // In this order, or else the abort would go on with what is queued.
    void order("clear_queue");
    void order("abort");
  }

  serversFor(around, () => false);
  const state = (): Promise<{ sessionId: string; messageCount: number }> => wire.request("get_state");
  let { sessionId, messageCount } = await state();
  if (context.resume && messageCount === 0) {
    // Pi makes an empty session of an id that it has lost. Another id tells Posy to retell the work so far.
    await wire.request("new_session");
    ({ sessionId } = await state());
  }
  return {
    id: sessionId,
    liveOutput: true,
    run,
    abort,
    steer: (message) => turn && steer(message, turn),
    ping: () => void order("get_state"),
  };
}

/** Removes and returns the messages that these texts were made of. The same words twice are two messages. */
function takeOut(unread: AgentMessage[], texts: string[]): AgentMessage[] {
  let rest = texts.join(BETWEEN);
  const taken = unread.filter(({ text }) => {
    const at = rest.indexOf(text);
    if (at >= 0) rest = rest.slice(at + text.length);
    return at >= 0;
  });
  unread.splice(0, unread.length, ...unread.filter((message) => !taken.includes(message)));
  return taken;
}
