import type { Mark, RemarkStory, Span, Stretch, Timeline } from "../../../views/timeline/model.ts";
import type { Pick } from "../../../views/timeline/picture/shapes.ts";

export interface Picked {
  index: number;
  remark?: RemarkStory;
  span?: Span;
  mark?: Mark;
  /** The time that it takes up. For a remark: until it took effect. */
  stretch: Stretch;
}

export function lookUp(timeline: Timeline, pick: Pick): Picked {
  const [list, place] = pick.split(":");
  const index = Number(place);
  const remark = list === "remarks" ? timeline.remarks[index] : undefined;
  const span = list === "spans" ? timeline.spans[index] : undefined;
  const mark = list === "marks" ? timeline.marks[index] : undefined;
  const start = remark?.at ?? span?.start ?? mark?.at ?? timeline.start;
  const end = span ? (span.end ?? timeline.end) : start + (remark?.figures.effectMs ?? 0);
  return { index, remark, span, mark, stretch: { start, end } };
}

/** The next or the last item of a list: beside the picked one, or else beside the time. */
export function neighbour(
  timeline: Timeline,
  list: "remarks" | "spans",
  direction: 1 | -1,
  from: Picked | undefined,
  time: number,
): Pick | undefined {
  const starts = list === "remarks" ? timeline.remarks.map(({ at }) => at) : timeline.spans.map(({ start }) => start);
  const since = from?.stretch.start ?? time;
  const index = (list === "remarks" ? from?.remark : from?.span)
    ? (from?.index ?? 0) + direction
    : direction > 0
      ? starts.findIndex((start) => start >= since)
      : starts.findLastIndex((start) => start <= since);
  return index in starts ? `${list}:${index}` : undefined;
}
