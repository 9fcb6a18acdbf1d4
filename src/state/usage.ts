import type { Usage } from "../protocol/model.ts";

export const NO_USAGE: Readonly<Usage> = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };

/** Providers scale a large image down to about this. */
export const IMAGE_TOKENS = 1600;

export function addUsage(total: Usage, more: Usage): void {
  total.input += more.input;
  total.output += more.output;
  total.cacheRead += more.cacheRead;
  total.cacheWrite += more.cacheWrite;
  total.cost += more.cost;
}

export function tokensOf(usage: Usage): number {
  return usage.input + usage.output + usage.cacheRead + usage.cacheWrite;
}

/** A stand-in until the provider counts: code runs to about three characters a token. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / 3);
}
