import { MAIN } from "../../protocol/ids.ts";
import { isShellCommand } from "../../protocol/slash.ts";
import { runningCall } from "../../state/queries.ts";
import type { Preview } from "../../state/room.ts";
import type { Executor, RoomState } from "../../state/room-state.ts";
import { tokensOf } from "../../state/usage.ts";
import { describePreview } from "../../views/preview.ts";
import { isWorking } from "../../views/prompt.ts";
import { likelyOverruling } from "../../views/queue.ts";
import { nameTaking } from "../../views/receipt.ts";
import { VIEW_WORDS } from "../../views/words.ts";
import type { Keys } from "./keys.ts";
import { visibleWidth } from "./kit.ts";
import { clean, clip, joinToFit, spread } from "./text.ts";
import { accent, dim, warn } from "./theme.ts";
import { TUI_WORDS } from "./words.ts";

const CROWDED_PERCENT = 80;

export interface FooterFacts {
  state: RoomState;
  keys: Keys;
  draft: string;
  images: { name: string }[];
  preview?: Preview;
  isStale: boolean;
  /** An answer to a key, which lasts until the next. */
  flash?: string;
}

export function detachableExecutor(state: RoomState): Executor | undefined {
  return [...state.executors.values()].find((executor) => {
    const call = runningCall(state, executor);
    return call?.traits?.detachable && call.startedAt !== undefined && !executor.latch;
  });
}

/** What the keys would do just now, and then the model, its context and what has been spent. */
export function drawFooter(facts: FooterFacts, width: number): string[] {
  const inner = width - 2;
  const hints = facts.flash ? warn(clip(clean(facts.flash), inner)) : drawHints(facts, inner);
  return [` ${hints}`, ` ${drawFigures(facts.state, inner)}`];
}

function drawHints({ state, keys, draft, images, preview, isStale }: FooterFacts, width: number): string {
  const { language } = state.settings;
  const { does, attached } = TUI_WORDS[language];
  const working = isWorking(state);
  if (draft !== "") {
    const effect = preview ? describePreview(preview, state) : isShellCommand(draft) ? does.runsInShell : undefined;
    const enter = effect ? clip(`⏎ ${clean(effect)}`, width) : "";
    const others =
      working && !/^[/!]/.test(draft) ? [keys.hint("followUp", does.followUp), keys.hint("sendNow", does.sendNow)] : [];
    const along = images.length > 0 && attached(images.map(({ name }) => clean(name)));
    const rest = joinToFit([enter, along, ...others], width).slice(enter.length);
    return (isStale && preview ? dim : accent)(enter) + dim(rest);
  }
  const last = state.remarks.get(state.lastRemark ?? "");
  const other = last && likelyOverruling(state, last);
  const overrule = other && keys.hint("overrule", does.overrule(nameTaking(other, VIEW_WORDS[language])));
  const hints = working
    ? [keys.hint("stop", does.stop), overrule, detachableExecutor(state) && keys.hint("background", does.background)]
    : [state.calls.size > 0 && does.endJobs, overrule, does.commands, does.files, does.shell, "/help"];
  return dim(joinToFit(hints, width));
}

function drawFigures(state: RoomState, width: number): string {
  const { settings, usage, seat, executors, opening } = state;
  const words = TUI_WORDS[settings.language];
  const { agent, contextTokens = 0 } = executors.get(seat ?? MAIN) ?? {};
  const percent = agent ? 0 : Math.round((100 * contextTokens) / settings.contextWindow);
  const tokens = tokensOf(usage.executor) + tokensOf(usage.reception);
  const cost = usage.executor.cost + usage.reception.cost;
  const spent = joinToFit(
    [
      !agent && words.context(percent),
      cost > 0 && `$${cost.toFixed(cost < 1 ? 3 : 2)}`,
      tokens > 0 && words.tokens(abridged(tokens)),
    ],
    width - 16,
  );
  const setup = [
    seat && words.direct(seat),
    agent?.name ?? opening?.models.executor,
    settings.effort !== "auto" && `effort ${settings.effort}`,
    settings.approve !== "edits" && `approve ${settings.approve}`,
    settings.mode !== "triage" && `mode ${settings.mode}`,
  ].map((part) => part && clean(part));
  const left = dim(joinToFit(setup, width - visibleWidth(spent) - 2));
  return spread(left, (percent >= CROWDED_PERCENT ? warn : dim)(spent), width);
}

function abridged(count: number): string {
  if (count < 1000) return String(count);
  return count < 1e6 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(2)}M`;
}
