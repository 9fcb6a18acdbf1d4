import { tokensOf } from "../../src/state/usage.ts";
import { TimelineFold } from "../../src/views/timeline/fold.ts";
import type { Timeline } from "../../src/views/timeline/model.ts";
import type { Tokens } from "./scripted-model.ts";
import type { Stage } from "./stage.ts";

/** Times are in milliseconds, and are absent where the thing never happened. */
export interface Figures {
  firstResponse?: number;
  effect?: number;
  discarded?: number;
  /** How long the suite went on after the user had called it off. */
  unwanted?: number;
  wall: number;
  longestSilence: number;
  tokens: number;
  receptionTokens: number;
}

/** The timeline as the client saw it: a remark counts from its sending, and any other event from its arrival. */
export function timelineSeen({ posy, said }: Stage): Timeline {
  const fold = new TimelineFold();
  const sent = new Map(said.map(({ id, at }) => [id, at]));
  const stamped = posy.events.map((event) => ({
    event,
    at: (event.type === "accepted" && sent.get(event.remark)) || event.arrived,
  }));
  // An event that was on its way when the user spoke must not put off the start of the remark's clock.
  for (const { event, at } of stamped.sort((a, b) => a.at - b.at)) {
    if ("at" in event) fold.add({ ...event, at });
    else if (fold.timeline.figures.events > 0) fold.addSign(at);
  }
  return fold.timeline;
}

export function measure(stage: Stage, timeline: Timeline, restAt: number, counted?: Tokens): Figures {
  const { measured, said } = stage;
  const remark = timeline.remarks.find(({ id }) => id === measured?.id)?.figures;
  const { usage, longestSilenceMs } = timeline.figures;
  const { executor, reception } = counted ?? {
    executor: tokensOf(usage.executor),
    reception: tokensOf(usage.reception),
  };
  return {
    firstResponse: remark?.firstResponseMs,
    effect: remark?.effectMs,
    discarded: remark?.discardedMs,
    unwanted: unwantedWork(stage),
    wall: restAt - (said[0]?.at ?? restAt),
    longestSilence: longestSilenceMs,
    tokens: executor + reception,
    receptionTokens: reception,
  };
}

function unwantedWork(stage: Stage): number | undefined {
  const { at = 0, means: { drops } = {} } = stage.measured ?? {};
  if (drops === "all" || !drops?.includes("integration")) return undefined;
  const traces = stage.traces("integration");
  return Math.max(0, (traces.at(-1)?.at ?? 0) - Math.max(at, traces[0]?.at ?? 0));
}
