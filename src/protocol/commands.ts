import * as z from "zod/mini";
import { fields } from "./fields.ts";
import { LIMITS } from "./limits.ts";
import { APPROVE_LEVELS, DELIVERIES, EFFORTS, MODES, ROLES } from "./settings.ts";
import { DECISIONS } from "./tool.ts";
import { ACT_KINDS, STOP_SCOPES } from "./verdict.ts";

const id = z.string().check(z.minLength(1), z.maxLength(LIMITS.idCharacters));
const target = z.optional(id);
export const flag = z.optional(z.boolean());
export const scope = z.optional(z.enum(STOP_SCOPES));
export const act = fields({ kind: z.enum(ACT_KINDS), scope, target, afterwards: flag, forbidding: flag });
/** The parts of `text` that were pasted. Triage does not take them for the user's own words. */
const pasted = z.optional(z.array(z.string().check(z.minLength(1))).check(z.maxLength(LIMITS.pastes)));
/** `data` is base64. The room tells the format from it. */
const image = fields({ data: z.string(), name: z.optional(id) });

/** For a command that needs no id. An error comes back with it, so some clients give every command one. */
const tag = { id: z.optional(id) };

export const commandSchema = z.discriminatedUnion("type", [
  /** `as` bypasses triage. `now` sends the remark without waiting for the running step. */
  fields({
    type: z.literal("say"),
    id: z.optional(id),
    text: z.string(),
    pasted,
    images: z.optional(z.array(image)),
    as: z.optional(act),
    now: flag,
  }),
  fields({ type: z.literal("withdraw"), id }),
  fields({ type: z.literal("edit"), id, text: z.string(), pasted }),
  /** Puts an unread remark before another, or first. */
  fields({ type: z.literal("reorder"), id, before: z.optional(id) }),
  fields({ type: z.literal("promote"), id }),
  fields({ type: z.literal("overrule"), id, as: act }),
  fields({ type: z.literal("stop"), ...tag, scope, target }),
  fields({ type: z.literal("continue"), ...tag, target }),
  fields({ type: z.literal("background"), ...tag, target }),
  fields({ type: z.literal("compact"), ...tag, target }),
  /** `id` is the step of the `approval-asked` event. */
  fields({ type: z.literal("approve"), id, decision: z.enum(DECISIONS) }),
  fields({ type: z.literal("notify"), ...tag, source: id, text: z.string(), wake: flag }),
  /** `agent` is a known agent's name, a command that speaks ACP, or "posy". */
  fields({ type: z.literal("hire"), ...tag, name: id, agent: z.optional(z.string().check(z.minLength(1))) }),
  /** With no target, reception takes the seat back. */
  fields({ type: z.literal("seat"), ...tag, target }),
  fields({
    type: z.literal("configure"),
    ...tag,
    approve: z.optional(z.enum(APPROVE_LEVELS)),
    mode: z.optional(z.enum(MODES)),
    delivery: z.optional(z.enum(DELIVERIES)),
    guard: flag,
    effort: z.optional(z.enum(EFFORTS)),
  }),
  fields({ type: z.literal("model"), ...tag, role: z.optional(z.enum(ROLES)), name: id }),
]);

/** All that a surface can ask of a room. */
export type Command = z.infer<typeof commandSchema>;
export type CommandOf<Type extends Command["type"]> = Extract<Command, { type: Type }>;
export type Draft = Pick<CommandOf<"say">, "text" | "pasted">;
