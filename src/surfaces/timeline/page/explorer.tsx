import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Language } from "../../../protocol/settings.ts";
import { roomFigures } from "../../../views/timeline/describe.ts";
import type { Timeline } from "../../../views/timeline/model.ts";
import type { Pick } from "../../../views/timeline/picture/shapes.ts";
import { TIMELINE_WORDS } from "../../../views/timeline/words.ts";
import { useCamera } from "./camera.ts";
import { Chart } from "./chart.tsx";
import { Details } from "./details.tsx";
import { useLabels } from "./labels.ts";
import { lookUp, neighbour } from "./picking.ts";
import { RemarkList } from "./remark-list.tsx";
import "./timeline.css";
import "./panels.css";

const KEY_PAN = 0.15;
const ZOOM_STEP = 1.8;

interface Props {
  /** It may grow in place between drawings. */
  timeline: Timeline;
  room: string;
  language: Language;
  /** For a running room. `now` is set while it works. */
  live?: { now?: number };
  outputOf?(span: number): Promise<string | undefined>;
}

/** The figures, the chart, the list of remarks and the details of what is picked. */
export function Explorer({ timeline, room, language, live, outputOf }: Props): JSX.Element {
  const words = TIMELINE_WORDS[language];
  const camera = useCamera(timeline, live);
  const labels = useLabels(room, timeline);
  const [pick, setPick] = useState<Pick>();
  const picked = pick && lookUp(timeline, pick);
  const figures = useMemo(() => roomFigures(timeline, language), [timeline.figures.events, language]);

  const goTo = (next?: Pick): void => {
    if (!next) return;
    setPick(next);
    camera.reveal(lookUp(timeline, next).stretch.start);
  };
  const step = (list: "remarks" | "spans", direction: 1 | -1) => (): void => {
    const edge = camera.axis.time(direction > 0 ? camera.view.from : camera.view.to);
    goTo(neighbour(timeline, list, direction, picked, edge));
  };
  const zoom = (factor: number) => (): void => {
    const { from, to } = camera.view;
    const at = picked ? (camera.axis.place(picked.stretch.start) - from) / (to - from) : -1;
    camera.zoom(factor, at >= 0 && at <= 1 ? at : live && camera.following ? 1 : 0.5);
  };
  const zoomToPick = (): void => picked && camera.frame(picked.stretch);
  const keys = {
    ArrowLeft: () => camera.pan(-KEY_PAN),
    ArrowRight: () => camera.pan(KEY_PAN),
    Home: () => camera.centre(0),
    End: camera.follow,
    "+": zoom(ZOOM_STEP),
    "=": zoom(ZOOM_STEP),
    "-": zoom(1 / ZOOM_STEP),
    "0": camera.showAll,
    n: step("remarks", 1),
    p: step("remarks", -1),
    ".": step("spans", 1),
    ",": step("spans", -1),
    Enter: zoomToPick,
    ...(pick && { Escape: () => setPick(undefined) }),
  };
  const tool = (name: string, sign: string, act: () => void): JSX.Element => (
    <button type="button" aria-label={name} title={name} onClick={act}>
      {sign}
    </button>
  );

  // Moving the camera changes nothing in the panels, so they are not drawn again for it.
  const latest = useRef({ goTo, zoomToPick });
  latest.current = { goTo, zoomToPick };
  const onPick = (next: Pick): void => latest.current.goTo(next);
  const panels = useMemo(
    () => (
      <div class="tl-below">
        <section class="tl-card tl-details" aria-label={words.details} aria-live="polite">
          {picked ? (
            <Details
              timeline={timeline}
              picked={picked}
              labels={labels}
              language={language}
              outputOf={outputOf}
              onPick={onPick}
              onZoom={() => latest.current.zoomToPick()}
            />
          ) : (
            <>
              <p class="tl-hint">{words.pickOne}</p>
              <p class="tl-hint">{words.help}</p>
            </>
          )}
        </section>
        <RemarkList
          timeline={timeline}
          picked={picked?.remark && picked.index}
          live={live !== undefined}
          labels={labels}
          language={language}
          onPick={onPick}
        />
      </div>
    ),
    [timeline.figures.events, pick, labels.acts, language],
  );

  if (timeline.remarks.length === 0 && timeline.spans.length === 0) return <p class="tl-hint">{words.nothingYet}</p>;
  return (
    <>
      <dl class="tl-figures">
        {figures.map(({ name, value, note }) => (
          <div title={note}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <section class="tl-card">
        <div class="tl-bar">
          <span class="tl-group">
            {tool(words.zoomOut, "−", keys["-"])}
            {tool(words.zoomIn, "+", keys["+"])}
            <button type="button" onClick={camera.showAll}>
              {words.showAll}
            </button>
          </span>
          <span class="tl-group">
            {tool(words.previousRemark, "‹", keys.p)}
            {tool(words.nextRemark, "›", keys.n)}
          </span>
          {live && (
            <button type="button" disabled={camera.following} onClick={camera.follow}>
              {words.follow}
            </button>
          )}
          {timeline.gaps.length > 0 && (
            <label>
              <input type="checkbox" checked={camera.folded} onChange={() => camera.setFolded(!camera.folded)} />
              {words.foldGaps}
            </label>
          )}
        </div>
        <Chart timeline={timeline} camera={camera} language={language} picked={pick} onPick={setPick} keys={keys} />
      </section>
      {panels}
    </>
  );
}
