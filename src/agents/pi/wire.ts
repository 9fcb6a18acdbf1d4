import type { AnyMessage } from "@agentclientprotocol/sdk";
import type { Usage } from "../../protocol/model.ts";
import type { Surroundings } from "../driver.ts";
import { refused } from "../failures.ts";

export type Content = string | { text?: string }[];

export interface PiCall {
  toolCallId: string;
  toolName: string;
  args: Record<string, unknown>;
}

export interface PiMessage {
  role: string;
  content: Content;
  stopReason?: string;
  errorMessage?: string;
  usage?: Omit<Usage, "cost"> & { cost: { total: number } };
}

/** The records of Pi's RPC mode that Posy reads. */
export type PiEvent =
  | { type: "message_update"; assistantMessageEvent: { type: string; delta: string } }
  | { type: "message_end"; message: PiMessage }
  | { type: "tool_execution_update"; toolCallId: string; partialResult?: { content: Content } }
  | { type: "tool_execution_end"; toolCallId: string; isError: boolean; result?: { content: Content } }
  | { type: "extension_ui_request"; id: string; method: string; title?: string; message: string }
  | { type: "agent_start" | "agent_settled" };

interface Response {
  type: "response";
  id?: string;
  success: boolean;
  error: string;
  data: unknown;
}

export interface Wire {
  send(record: object): void;
  /** Rejects with Pi's refusal in plain words. If Pi ends instead, it never settles. */
  request<Data>(type: string, fields?: object): Promise<Data>;
}

export function openWire({ agent, launch }: Surroundings, onEvent: (event: PiEvent) => void): Wire {
  const writer = agent.stream.writable.getWriter();
  const waiting = new Map<string | undefined, (response: Response) => void>();
  let serial = 0;

  const receive = (record: PiEvent | Response): void => {
    if (record.type !== "response") onEvent(record);
    else waiting.get(record.id)?.(record);
  };
  const lost = (cause?: unknown): void => agent.disconnected(cause);
  const records = agent.stream.readable as ReadableStream<unknown> as ReadableStream<PiEvent | Response>;
  records.pipeTo(new WritableStream({ write: receive })).then(lost, lost);

  const send = (record: object): void => void writer.write(record as AnyMessage).catch(() => {});
  return {
    send,
    async request<Data>(type: string, fields?: object): Promise<Data> {
      const id = `${++serial}`;
      send({ id, type, ...fields });
      const response = await new Promise<Response>((resolve) => waiting.set(id, resolve));
      waiting.delete(id);
      if (!response.success) throw refused(launch, response.error);
      return response.data as Data;
    },
  };
}

export function textIn(content: Content = ""): string {
  return typeof content === "string" ? content : content.flatMap((part) => part.text ?? []).join("\n");
}
