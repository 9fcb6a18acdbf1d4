import type { WebSocket } from "ws";
import * as z from "zod/mini";
import type { Preview } from "../../../state/room.ts";
import { checkCommand } from "../../parse-command.ts";
import { unpackCommand } from "../packed-command.ts";
import { COMMANDS_IN_FLIGHT, PREVIEW_CHARACTERS, type Refusal } from "../wire.ts";
import { Feed } from "./feed.ts";
import type { HostedRoom } from "./hosted-room.ts";
import { allowance, SERVER_LIMITS } from "./limits.ts";

const REMEMBERED_CLIENTS = 10_000;
const PROTOCOL_ERROR = 1002;
const TOO_FAST = `More than ${SERVER_LIMITS.commands.perSecond} commands a second were sent. This one was not taken: send it again.`;

const count = z.coerce.number().check(z.int(), z.minimum(0));
/** `from` is how many journal events the client has, and `taken` the last of its commands that it knows was taken. */
export const joiningSchema = z.object({ client: z.string().check(z.regex(/^\w{8,64}$/)), from: count, taken: count });

const short = z.string().check(z.minLength(1), z.maxLength(PREVIEW_CHARACTERS));
const messageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("command"), number: z.int(), command: z.unknown() }),
  z.object({
    type: z.literal("preview"),
    number: z.int(),
    draft: z.object({ text: short, pasted: z.optional(z.array(short)) }),
  }),
]);

/** What outlasts a client's connection, so that a command sent twice is taken once and no refusal goes untold. */
interface Client {
  taken: number;
  refusals: { number: number; refusal: Refusal }[];
  mayCommand(): boolean;
  mayPreview(): boolean;
  socket?: WebSocket;
}

export class Clients {
  /** The one that joined last comes last. */
  readonly #clients = new Map<string, Client>();

  serve(socket: WebSocket, hosted: HostedRoom, joining: z.infer<typeof joiningSchema>): void {
    const client = this.#recall(joining.client);
    client.socket?.terminate();
    client.socket = socket;
    client.refusals = client.refusals.filter(({ number }) => number > joining.taken);

    const feed = new Feed(hosted, joining.from, (text, written) => socket.send(text, (error) => error || written()));
    feed.answer({ type: "taken", number: client.taken, refusals: client.refusals.map(({ refusal }) => refusal) });
    socket.on("close", () => {
      feed.end();
      if (client.socket === socket) client.socket = undefined;
    });
    socket.on("message", (data) => {
      if (client.socket !== socket) return;
      const message = readMessage(data.toString());
      if (!message) socket.close(PROTOCOL_ERROR, "Not a message that Posy knows.");
      else if (message.type === "preview") {
        const { number, draft } = message;
        const answer = (preview?: Preview): void => feed.answer({ type: "previewed", number, preview });
        // Typing opens a closed room, so that it is ready by the time of Enter.
        if (!client.mayPreview()) answer();
        else hosted.whenOpen(() => void Promise.resolve(hosted.room?.preview?.(draft)).then(answer, () => answer()));
      } else
        hosted.whenOpen((trouble) => {
          const { number } = message;
          // A client that has redialled meanwhile sends it again.
          if (number <= client.taken || (client.socket ?? socket) !== socket) return;
          const refusals = take(client, hosted, message.command, trouble);
          client.taken = number;
          client.refusals = [...client.refusals, ...refusals.map((refusal) => ({ number, refusal }))].slice(
            -COMMANDS_IN_FLIGHT,
          );
          feed.answer({ type: "taken", number, refusals });
        });
    });
  }

  #recall(id: string): Client {
    const client = this.#clients.get(id) ?? {
      taken: 0,
      refusals: [],
      mayCommand: allowance(SERVER_LIMITS.commands),
      mayPreview: allowance(SERVER_LIMITS.previews),
    };
    this.#clients.delete(id);
    this.#clients.set(id, client);
    const [oldest = ""] = this.#clients.keys();
    if (this.#clients.size > REMEMBERED_CLIENTS) this.#clients.delete(oldest);
    return client;
  }
}

function readMessage(json: string): z.infer<typeof messageSchema> | undefined {
  try {
    return messageSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

function take(client: Client, hosted: HostedRoom, value: unknown, trouble?: string): Refusal[] {
  const parsed = checkCommand(unpackCommand(value));
  if ("error" in parsed) return [parsed.error];
  const { command } = parsed;
  if (trouble === undefined && (command.type === "stop" || client.mayCommand())) return hosted.send(command);
  return [{ type: "error", message: trouble ?? TOO_FAST, id: "id" in command ? command.id : undefined }];
}
