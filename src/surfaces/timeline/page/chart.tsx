import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Language } from "../../../protocol/settings.ts";
import { wholeOf } from "../../../views/timeline/axis.ts";
import { toneOf } from "../../../views/timeline/describe.ts";
import type { Timeline } from "../../../views/timeline/model.ts";
import { pictureOf } from "../../../views/timeline/picture/index.ts";
import type { Pick } from "../../../views/timeline/picture/shapes.ts";
import { TIMELINE_WORDS } from "../../../views/timeline/words.ts";
import { Drawing, keyOf } from "../drawing.tsx";
import type { Camera } from "./camera.ts";
import { PALETTE } from "./colours.ts";
import { useGestures } from "./gestures.ts";

const OVERVIEW_HEIGHT = 26;
const KEY_MARGIN = 12;

interface Props {
  timeline: Timeline;
  camera: Camera;
  language: Language;
  picked?: Pick;
  onPick(pick?: Pick): void;
  /** What each key does. */
  keys: Record<string, () => void>;
}

export function Chart({ timeline, camera, language, picked, onPick, keys }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(frame.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, []);

  const words = TIMELINE_WORDS[language];
  const gestures = useGestures(camera, width, onPick);
  const { key, height: keyHeight } = useMemo(() => keyOf(width - 2 * KEY_MARGIN, PALETTE, language), [width, language]);
  const { axis, view } = camera;
  const picture = width > 0 ? pictureOf(timeline, { axis, view, width, language, picked }) : undefined;
  const onKeyDown = (event: KeyboardEvent): void => {
    const act = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  };

  return (
    <div ref={frame}>
      <div
        {...gestures}
        class="tl-chart"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it is steered by keyboard
        tabIndex={0}
        aria-label={words.timeline}
        aria-description={words.help}
        onKeyDown={onKeyDown}
      >
        {picture && (
          <svg width={width} height={picture.height} aria-hidden="true">
            <Drawing picture={picture} palette={PALETTE} picked={picked} />
          </svg>
        )}
      </div>
      {picture && <Overview timeline={timeline} camera={camera} width={width} />}
      {picture && (
        <svg class="tl-key" width={width - 2 * KEY_MARGIN} height={keyHeight} aria-hidden="true">
          {key}
        </svg>
      )}
    </div>
  );
}

/** The whole room in one strip, with a tick for each remark and a window on the part in view. */
function Overview({ timeline, camera, width }: { timeline: Timeline; camera: Camera; width: number }): JSX.Element {
  const { axis, view } = camera;
  const whole = wholeOf(axis);
  const x = (place: number): number => ((place - whole.from) / (whole.to - whole.from)) * width;
  const ticks = useMemo(() => {
    const tones = new Map(timeline.remarks.map((story) => [Math.round(x(axis.place(story.at)) / 4), toneOf(story)]));
    return (
      <g>
        {[...tones].map(([slot, tone]) => (
          <rect x={slot * 4 - 1} y="8" width="2" height="10" rx="1" fill={PALETTE[tone]} />
        ))}
      </g>
    );
  }, [axis, width]);
  const goTo = ({ clientX, currentTarget, pointerId, buttons }: PointerEvent & { currentTarget: Element }): void => {
    if (buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const share = (clientX - currentTarget.getBoundingClientRect().left) / width;
    camera.centre(whole.from + share * (whole.to - whole.from));
  };
  const length = Math.max(8, x(view.to) - x(view.from));
  return (
    <svg
      class="tl-overview"
      width={width}
      height={OVERVIEW_HEIGHT}
      aria-hidden="true"
      onPointerDown={goTo}
      onPointerMove={goTo}
    >
      {ticks}
      <rect
        class="tl-window"
        x={(x(view.from) + x(view.to) - length) / 2 + 1}
        y="3"
        width={length - 2}
        height="20"
        rx="4"
      />
    </svg>
  );
}
