import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { leftOf } from "../../../views/timeline/picture/index.ts";
import type { Pick } from "../../../views/timeline/picture/shapes.ts";
import type { Camera } from "./camera.ts";

/** A press that moves less than this is a tap. */
const SLOP_PX = 6;
const WHEEL_LINE_PX = 16;

/** Dragging, pinching, the wheel and taps, by mouse, pen or finger alike. */
export function useGestures(
  camera: Camera,
  width: number,
  onPick: (pick?: Pick) => void,
): JSX.IntrinsicElements["div"] {
  const pointers = useRef(new Map<number, number>()).current;
  const press = useRef<{ x: number; target: Element | null; moved: boolean }>({ x: 0, target: null, moved: true });
  const left = leftOf(width);
  const across = (chart: Element, x: number): number =>
    (x - chart.getBoundingClientRect().left - left) / (width - left);

  return {
    onPointerDown({ pointerId, clientX, button, target, currentTarget }): void {
      if (button !== 0) return;
      pointers.set(pointerId, clientX);
      press.current = { x: clientX, target: target as Element, moved: pointers.size > 1 };
      currentTarget.setPointerCapture(pointerId);
    },

    onPointerMove({ pointerId, clientX, currentTarget }): void {
      const before = pointers.get(pointerId);
      if (before === undefined) return;
      press.current.moved ||= Math.abs(clientX - press.current.x) > SLOP_PX;
      if (!press.current.moved) return;
      pointers.set(pointerId, clientX);
      const [, other] = [...pointers].find(([id]) => id !== pointerId) ?? [];
      if (other === undefined) camera.pan((before - clientX) / (width - left));
      else {
        const spread = (x: number): number => Math.max(SLOP_PX * 4, Math.abs(x - other));
        camera.zoom(spread(clientX) / spread(before), across(currentTarget, other));
      }
    },

    onPointerUp({ pointerId, clientX, currentTarget }): void {
      if (!pointers.delete(pointerId) || press.current.moved) return;
      const { target } = press.current;
      if (target?.closest("[data-crowd]")) camera.zoom(4, across(currentTarget, clientX));
      else onPick(target?.closest<SVGElement>("[data-pick]")?.dataset.pick as Pick | undefined);
    },

    onPointerCancel: ({ pointerId }) => pointers.delete(pointerId),

    onDblClick: ({ clientX, currentTarget }) => camera.zoom(2, across(currentTarget, clientX)),

    // A plain scroll is left to the page. A pinch on a trackpad arrives as a scroll with Ctrl held.
    onWheel(event): void {
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
      const [x, y] = [event.deltaX * unit, event.deltaY * unit];
      if (event.ctrlKey || event.metaKey)
        camera.zoom(2 ** Math.max(-0.7, Math.min(0.7, -y / 70)), across(event.currentTarget, event.clientX));
      else if (event.shiftKey || Math.abs(x) > Math.abs(y)) camera.pan((x || y) / (width - left));
      else return;
      event.preventDefault();
    },
  };
}
