import { type ContentBlock, RequestError } from "@agentclientprotocol/sdk";
import * as z from "zod/mini";
import { act, type Command, type CommandOf, flag } from "../../protocol/commands.ts";
import { fields } from "../../protocol/fields.ts";
import { checkCommand, faultsIn } from "../parse-command.ts";
import { remarkOf } from "./prompt.ts";

const text = z.string();
const mimeType = z.nullish(text);

/** The SDK checks only the methods of the protocol proper, and does not export its parsers. */
const block: z.ZodMiniType<ContentBlock> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text }),
  z.object({ type: z.literal("image"), data: text, mimeType: text }),
  z.object({ type: z.literal("audio"), data: text, mimeType: text }),
  z.object({ type: z.literal("resource_link"), uri: text, name: text }),
  z.object({
    type: z.literal("resource"),
    resource: z.union([z.object({ uri: text, text }), z.object({ uri: text, blob: text, mimeType })]),
  }),
]);

const steering = z.object({
  sessionId: text,
  prompt: z.array(block),
  _meta: z.nullish(z.looseObject({ steering: z.optional(z.object({ idleBehavior: z.optional(text) })) })),
});

const manner = z.object({ posy: z.nullish(fields({ as: z.optional(act), now: flag })) });

export function parseSteering(params: unknown): z.infer<typeof steering> {
  return fitting(steering, params);
}

function fitting<Value>(schema: z.ZodMiniType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw RequestError.invalidParams(undefined, faultsIn(parsed.error));
}

type Meta = Record<string, unknown> | null | undefined;

/** What a client that knows Posy put under `_meta.posy`. */
export function ownMeta(meta: Meta): Record<string, unknown> {
  return Object(meta?.posy);
}

export function checked(command: object): Command {
  const parsed = checkCommand(command);
  if ("error" in parsed) throw RequestError.invalidParams(undefined, parsed.error.message);
  return parsed.command;
}

/** A client that has read the remark already names its act in `_meta.posy.as`, and triage is bypassed. */
export function wordsOf({ prompt, _meta }: { prompt: ContentBlock[]; _meta?: Meta }): Omit<CommandOf<"say">, "type"> {
  const { as, now } = fitting(manner, _meta ?? {}).posy ?? {};
  const remark = remarkOf(prompt);
  // Nor is any of it then taken for a command or an address.
  return { ...remark, now, ...(as && { as, pasted: remark.text ? [remark.text] : [] }) };
}
