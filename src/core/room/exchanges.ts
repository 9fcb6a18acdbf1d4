import type { Exchange } from "../../protocol/inbox.ts";
import type { Remark, RoomState } from "../../state/room-state.ts";

const MOST_EXCHANGES = 3;
const POINTS_BACK =
  /\b(?:that|this|it|those|these|them|so|then|yes|yeah|ok|okay|sure|ahead|option|way|first|second|third|last|latter|former|both|you|your)\b|[那这這它按照刚剛你就好行第]|上面|可以|前者|后者|後者|方案|建议|建議/i;
const CODE_WORD = /[a-z][\w./-]{4,}/gi;

/** The side chat since the user's last order, if this one may lean on it. Sending too much costs less than too little. */
export function exchangesFor(state: RoomState, remark: Remark): Exchange[] | undefined {
  const since = state.lastOrder?.number ?? 0;
  const recent = state.exchanges
    .filter(({ number }) => number > since && number < remark.number)
    .slice(-MOST_EXCHANGES);
  const start = remark.text.slice(0, 500);
  const leans =
    remark.verdict?.cue === "continue" ||
    POINTS_BACK.test(start) ||
    start.match(CODE_WORD)?.some((word) => recent.some(({ answer }) => answer.includes(word)));
  return recent.length > 0 && leans ? recent.map(({ number, ...exchange }) => exchange) : undefined;
}
