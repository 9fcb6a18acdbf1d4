import type { Command } from "../../protocol/commands.ts";
import { APPROVE_LEVELS, DELIVERIES, EFFORTS, MODES, ROLES } from "../../protocol/settings.ts";
import { readsAsProse, SLASH_COMMANDS, type SlashName, TERMINAL_COMMANDS } from "../../protocol/slash.ts";
import { headline } from "../../protocol/text.ts";
import type { Decision } from "../../protocol/tool.ts";
import { ACT_KINDS, type Act, STOP_SCOPES } from "../../protocol/verdict.ts";
import { awaitedApprovals, titleOf } from "../../state/queries.ts";
import type { Remark } from "../../state/room-state.ts";
import { done, type Outcome, refused, type Transition } from "../transition.ts";
import { diff, undo } from "./changes.ts";
import { perform, withExecutor } from "./commands.ts";
import { describeModels } from "./models.ts";
import { findExecutor } from "./names.ts";
import { noSuchExecutor } from "./stop.ts";

interface Slash {
  name: SlashName | (typeof TERMINAL_COMMANDS)[number];
  /** All that follows the name. */
  rest: string;
}

/** Only a known name makes a command, so `/usr/bin/env is missing` stays a remark. */
export function slashCommandOf(text: string): Slash | undefined {
  const [whole, name = ""] = /^\s*\/([a-z]{1,20})(?:\s+|$)/.exec(text) ?? [];
  if (!whole) return undefined;
  const rest = text.slice(whole.length).trim();
  if (isOfTheRoom(name)) return { name, rest };
  const terminal = readsAsProse(rest) ? undefined : oneOf(TERMINAL_COMMANDS, name);
  return terminal && { name: terminal, rest };
}

function isOfTheRoom(name: string): name is SlashName {
  return Object.hasOwn(SLASH_COMMANDS, name);
}

export function runSlashCommand(tx: Transition, remark: Remark, { name, rest }: Slash, pasted?: string[]): void {
  const parsed = isOfTheRoom(name)
    ? (parse(tx, remark, name, rest) ?? refused(tx.words.usage(`/${name} ${SLASH_COMMANDS[name].args}`)))
    : refused(tx.words.terminalOnly(name));
  const outcome =
    "type" in parsed ? perform(tx, parsed.type === "edit" ? { ...parsed, pasted } : parsed, remark) : parsed;
  tx.report(remark.id, outcome);
}

function oneOf<Option extends string>(options: readonly Option[], word?: string): Option | undefined {
  return options.find((option) => option === word);
}

function actNamed(word?: string): Act | undefined {
  if (word === "afterwards" || word === "forbidding") return { kind: "supplement", [word]: true };
  const [kind, scope] = [oneOf(ACT_KINDS, word), oneOf(STOP_SCOPES, word)];
  return kind ? { kind } : scope && { kind: "stop", scope };
}

/** A word too many is refused and not dropped: "/stop bob turn" must not end bob's jobs. */
function mostWords(name: SlashName, first?: string): number {
  if (name === "edit" || name === "hire") return Number.POSITIVE_INFINITY;
  if (name === "stop" || name === "model") return oneOf(name === "stop" ? STOP_SCOPES : ROLES, first) ? 2 : 1;
  return SLASH_COMMANDS[name].args.split(" ").filter(Boolean).length;
}

/** The command that the words stand for, or the answer itself. Undefined if they do not fit the command's form. */
function parse(
  tx: Transition,
  remark: Remark,
  name: SlashName,
  rest: string,
): Exclude<Command, { type: "say" }> | Outcome | undefined {
  const { state, words } = tx;
  const given = rest === "" ? [] : rest.split(/\s+/, 3);
  const [first, second] = given;
  if (given.length > mostWords(name, first)) return undefined;
  const executor = (word?: string): string | undefined => word && (findExecutor(state, word) ?? word);
  const id = first ?? state.lastRemark;

  switch (name) {
    case "stop": {
      if (first && state.calls.has(first)) return { type: "stop", scope: "step", target: first };
      const scope = oneOf(STOP_SCOPES, first);
      return {
        type: "stop",
        scope: scope ?? (state.seat ? "turn" : "session"),
        target: executor(scope ? second : first) ?? state.seat,
      };
    }
    case "pause":
      return { type: "stop", scope: "pause", target: executor(first) ?? state.seat };
    case "continue":
    case "background":
    case "compact":
      return { type: name, target: executor(first) };
    case "hire":
      return first
        ? { type: "hire", name: first.replace(/^@/, ""), agent: rest.slice(first.length).trim() || undefined }
        : undefined;
    case "direct":
      return { type: "seat", target: executor(first) ?? remark.scene.focus };
    case "reception":
      return { type: "seat" };
    case "allow":
    case "always":
    case "deny":
      return approval(tx, name === "allow" ? "once" : name, first);
    case "withdraw":
      return id === undefined ? undefined : { type: "withdraw", id };
    case "now":
      return id === undefined ? undefined : { type: "promote", id };
    case "move":
      return first === undefined ? undefined : { type: "reorder", id: first, before: second };
    case "edit":
      return first && second ? { type: "edit", id: first, text: rest.slice(first.length).trim() } : undefined;
    case "as": {
      const [as, of = state.lastRemark] = [actNamed(first), second];
      return as && of ? { type: "overrule", id: of, as } : undefined;
    }
    case "approve": {
      const approve = oneOf(APPROVE_LEVELS, first);
      return first && !approve ? undefined : { type: "configure", approve };
    }
    case "mode":
      return first && !oneOf(MODES, first) ? undefined : { type: "configure", mode: oneOf(MODES, first) };
    case "delivery":
      return first && !oneOf(DELIVERIES, first) ? undefined : { type: "configure", delivery: oneOf(DELIVERIES, first) };
    case "guard":
      return oneOf(["on", "off"], first) && { type: "configure", guard: first === "on" };
    case "effort": {
      const effort = oneOf(EFFORTS, first);
      return first ? effort && { type: "configure", effort } : done(describeModels(tx));
    }
    case "model": {
      const role = oneOf(ROLES, first);
      const model = rest.slice(role?.length).trim();
      return model === "" ? done(describeModels(tx)) : { type: "model", role, name: model };
    }
    case "diff":
      return withExecutor(tx, executor(first), (_, subject) => diff(tx, subject, remark));
    case "undo":
      return withExecutor(tx, executor(first), (_, subject) => undo(tx, subject, remark));
    case "queue": {
      const lines = [...state.executors.values()].flatMap((holder) =>
        holder.inbox
          .filter(({ source }) => source === "user")
          .map((entry) => `${entry.id} → ${holder.name} (${entry.timing}): ${headline(entry.text, 80)}`),
      );
      return done(lines.join("\n") || words.emptyQueue);
    }
    case "status":
      if (first && !findExecutor(state, first)) return noSuchExecutor(tx, first);
      tx.emit({ type: "answering", remark: remark.id });
      tx.effects.push({
        type: "answer",
        question: { remark: remark.id, text: remark.text, status: true, needsModel: false, target: executor(first) },
      });
      return done();
    case "cost":
      return done(
        Object.entries(state.usage)
          .map(([role, usage]) => words.cost(role, usage))
          .join("\n"),
      );
    case "help":
      return done(
        Object.entries(SLASH_COMMANDS)
          .map(([command, form]) => `${`/${command} ${form.args}`.trim()}: ${form[state.settings.language]}`)
          .join("\n"),
      );
  }
}

/** The id is required: a line typed ahead must not approve a call that the user has yet to see. */
function approval(
  { state, words }: Transition,
  decision: Decision,
  id?: string,
): (Command & { type: "approve" }) | Outcome {
  if (id !== undefined) return { type: "approve", id, decision };
  const waiting = awaitedApprovals(state).map((call) => `${call.id} (${headline(titleOf(call), 60)})`);
  return refused(waiting.length > 0 ? words.whichApproval(waiting) : words.noSuchApproval);
}
