import * as z from "zod/mini";
import { messageOf } from "../protocol/errors.ts";
import type { Model, ModelOutcome } from "../protocol/model.ts";
import { NO_USAGE } from "../state/usage.ts";
import { check, words } from "./check.ts";
import type { Model as OwnModel } from "./options.ts";

const part = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["text", "thinking"]), text: z.string() }),
  z.object({ type: z.literal("call"), id: words, tool: words, args: z.record(z.string(), z.unknown()) }),
]);

const outcomeSchema = z.discriminatedUnion("ok", [
  z.object({
    ok: z.literal(true),
    message: z.object({ role: z.literal("assistant"), parts: z.array(part) }),
    usage: z.optional(z.record(z.string(), z.number())),
  }),
  z.object({
    ok: z.literal(false),
    failure: z.object({
      kind: z.enum(["transient", "unreachable", "overflow", "images", "fatal"]),
      message: z.string(),
    }),
  }),
]);

/** The room counts on a model never to reject, and journals its answer. A program's own is held to both. */
export function guarded(model: OwnModel): Model {
  return {
    name: model.name,
    contextWindow: model.contextWindow,
    async complete(request, options): Promise<ModelOutcome> {
      try {
        const outcome = await model.complete(request, options);
        check("complete: outcome", outcomeSchema, outcome);
        const stored: ModelOutcome = JSON.parse(JSON.stringify(outcome));
        return stored.ok ? { ...stored, usage: { ...NO_USAGE, ...stored.usage } } : stored;
      } catch (error) {
        return { ok: false, failure: { kind: "fatal", message: `${model.name}: ${messageOf(error)}` } };
      }
    },
  };
}
