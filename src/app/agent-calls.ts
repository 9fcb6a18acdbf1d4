import type { AgentCall } from "../protocol/agent.ts";
import type { CallTraits, Consent, Tool } from "../protocol/tool.ts";
import { UNCHECKED } from "../tools/define.ts";
import { type Bounds, consentToRead } from "../tools/files/bounds.ts";
import { consentToChange } from "../tools/files/change.ts";
import { locate } from "../tools/files/place.ts";

const STRICTEST_FIRST: Consent["kind"][] = ["command", "outside", "edit"];

interface Rules {
  bash?: Tool;
  bounds: Bounds;
}

/** Judges another agent's call by the rules of Posy's own tools. What cannot be judged asks every time. */
export async function inspectAgentCall(call: AgentCall, workspace: string, rules: Rules): Promise<CallTraits> {
  const traits = await byOwnRules(call, workspace, rules);
  if (!call.wantsPerson) return traits;
  const reasons = {
    reason: "is one that the agent's own rules ask about",
    reasonInChinese: "agent 自己的规则要求确认",
  };
  return { ...traits, consent: { kind: "command", ...reasons, grants: [], preview: call.diff } };
}

async function byOwnRules(call: AgentCall, workspace: string, { bash, bounds }: Rules): Promise<CallTraits> {
  const { title, kind, paths = [], diff: preview } = call;
  const unknown: CallTraits = {
    title,
    changes: true,
    consent: { ...UNCHECKED, preview },
  };
  try {
    if (kind === "command") return (await bash?.inspect({ command: title }, workspace)) ?? unknown;
    if (kind === "other" || paths.length === 0) return { ...unknown, changes: kind !== "read" };

    const consents = await Promise.all(
      paths.map(async (path) => {
        const place = await locate(path, workspace);
        return kind === "read"
          ? consentToRead(place.real, workspace, bounds, true)
          : consentToChange({ path }, place, workspace, bounds);
      }),
    );
    return {
      title,
      changes: kind === "edit",
      consent: together(
        consents.flatMap((one) => one ?? []),
        preview,
      ),
    };
  } catch {
    return unknown;
  }
}

function together(consents: Consent[], preview?: string): Consent | undefined {
  const [strictest] = STRICTEST_FIRST.flatMap((kind) => consents.filter((consent) => consent.kind === kind));
  const canBeGranted = consents.every(({ grants }) => grants.length > 0);
  const grants = canBeGranted ? [...new Set(consents.flatMap((consent) => consent.grants))] : [];
  return strictest && { ...strictest, grants, preview };
}
