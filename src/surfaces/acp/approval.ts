import type { AgentContext, PermissionOption, RequestPermissionRequest } from "@agentclientprotocol/sdk";
import type { Command } from "../../protocol/commands.ts";
import type { Language } from "../../protocol/settings.ts";
import type { Decision } from "../../protocol/tool.ts";
import type { Room } from "../../state/room.ts";
import type { CallItem } from "../../views/transcript.ts";
import { spelledOut } from "../printable.ts";
import { describeCall } from "./calls.ts";

const NAMES: Record<Language, Record<Decision, string>> = {
  en: { once: "Allow once", always: "Always allow", deny: "Deny" },
  zh: { once: "批准一次", always: "以后都允许", deny: "拒绝" },
};

/** Puts an approval to the editor's user, and words the answer as a command. Anything but a clear yes is a no. */
export async function askLeave(
  client: AgentContext,
  room: Room,
  item: CallItem,
  cancellationSignal: AbortSignal,
): Promise<Command> {
  const { state } = room.snapshot();
  const names = NAMES[state.settings.language];
  const grants = spelledOut(item.consent?.grants.join(", ") ?? "");
  const options: (PermissionOption & { optionId: Decision })[] = [
    { optionId: "once", kind: "allow_once", name: names.once },
    ...(grants ? [{ optionId: "always", kind: "allow_always", name: `${names.always}: ${grants}` } as const] : []),
    { optionId: "deny", kind: "reject_once", name: names.deny },
  ];
  const request: RequestPermissionRequest = { sessionId: room.name, toolCall: describeCall(item, state), options };
  const answer = await client
    .request("session/request_permission", request, { cancellationSignal })
    .catch(() => undefined);
  const outcome = answer?.outcome;
  if (outcome?.outcome === "cancelled") return { type: "stop", scope: "turn" };
  const chosen = options.find(({ optionId }) => optionId === outcome?.optionId);
  return { type: "approve", id: item.step, decision: chosen?.optionId ?? "deny" };
}
