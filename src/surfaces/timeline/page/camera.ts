import { useMemo, useState } from "preact/hooks";
import { type Axis, axisOf, confined, padded, type View, wholeOf } from "../../../views/timeline/axis.ts";
import type { Stretch, Timeline } from "../../../views/timeline/model.ts";

/** How much of a live room is shown at first. */
const FOLLOWED_MS = 120_000;

/** With no `to` it keeps to the room's end as that moves, and with no `length` it takes in the whole room. */
interface Aim {
  length?: number;
  to?: number;
}

export interface Camera {
  axis: Axis;
  view: View;
  folded: boolean;
  following: boolean;
  /** By a share of the view. */
  pan(share: number): void;
  /** Around the point that lies this far across the view. Above 1 is closer. */
  zoom(factor: number, anchor?: number): void;
  centre(place: number): void;
  showAll(): void;
  follow(): void;
  frame(stretch: Stretch): void;
  /** Pans to a time, unless it is in view. */
  reveal(time: number): void;
  setFolded(folded: boolean): void;
}

export function useCamera(timeline: Timeline, live?: { now?: number }): Camera {
  const [folded, setFolded] = useState(true);
  const [aim, setAim] = useState<Aim>(live ? { length: FOLLOWED_MS } : {});
  const now = live?.now;
  const axis = useMemo(() => axisOf(timeline, { folded, now }), [timeline, timeline.figures.events, folded, now]);
  const whole = wholeOf(axis);

  const viewOf = ({ length, to }: Aim): View => {
    if (length === undefined) return whole;
    const end = to ?? Math.min(whole.to, padded({ from: axis.length - length, to: axis.length }).to);
    return confined(axis, { from: end - length, to: end });
  };
  const aimAt = (wanted: View, on = axis): Aim => {
    const { from, to } = confined(on, wanted);
    const { from: first, to: last } = wholeOf(on);
    if (to - from >= (last - first) * 0.9999) return {};
    return { length: to - from, to: live && to >= on.length ? undefined : to };
  };
  // Several moves may come before the next drawing, so each starts from the one before.
  const move = (change: (view: View, length: number) => View): void =>
    setAim((last) => {
      const view = viewOf(last);
      return aimAt(change(view, view.to - view.from));
    });
  const view = viewOf(aim);
  const centre = (place: number): void => move((_, length) => ({ from: place - length / 2, to: place + length / 2 }));

  return {
    axis,
    view,
    folded,
    following: aim.to === undefined,
    pan: (share) => move(({ from, to }, length) => ({ from: from + share * length, to: to + share * length })),
    zoom: (factor, anchor = 0.5) =>
      move(({ from }, length) => {
        const closer = confined(axis, { from: 0, to: length / factor });
        const start = from + anchor * (length - (closer.to - closer.from));
        return { from: start, to: start + closer.to - closer.from };
      }),
    centre,
    showAll: () => setAim({}),
    follow: () => setAim(({ length }) => ({ length })),
    frame: ({ start, end }) => move(() => padded({ from: axis.place(start), to: axis.place(end) }, 0.35)),
    reveal(time): void {
      const place = axis.place(time);
      if (place < view.from || place > view.to) centre(place);
    },
    setFolded(next): void {
      const other = axisOf(timeline, { folded: next, now });
      const same = { from: other.place(axis.time(view.from)), to: other.place(axis.time(view.to)) };
      if (aim.length !== undefined) setAim(aimAt(same, other));
      setFolded(next);
    },
  };
}
