import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Language } from "../../../protocol/settings.ts";
import { nameTakings } from "../../../views/receipt.ts";
import { clockOf, durationOf } from "../../../views/timeline/axis.ts";
import { nameDelay } from "../../../views/timeline/describe.ts";
import type { Timeline } from "../../../views/timeline/model.ts";
import type { Pick } from "../../../views/timeline/picture/shapes.ts";
import { oneLine } from "../../../views/timeline/picture/text.ts";
import { TIMELINE_WORDS } from "../../../views/timeline/words.ts";
import { VIEW_WORDS } from "../../../views/words.ts";
import { Verdict } from "./details.tsx";
import type { Labels } from "./labels.ts";

const PAGE = 12;

interface Props {
  timeline: Timeline;
  /** The picked remark's place in the list. */
  picked?: number;
  /** Until a page is chosen, it shows the newest. */
  live: boolean;
  labels: Labels;
  language: Language;
  onPick(pick: Pick): void;
}

/** The remarks with their figures, a page at a time. It is also how a screen reader reads the chart. */
export function RemarkList({ timeline, picked, live, labels, language, onPick }: Props): JSX.Element {
  const words = TIMELINE_WORDS[language];
  const { remarks } = timeline;
  const lastPage = Math.floor(Math.max(0, remarks.length - 1) / PAGE) * PAGE;
  const [turnedTo, setFirst] = useState<number>();
  const first = turnedTo ?? (live ? lastPage : 0);
  useLayoutEffect(() => {
    if (picked !== undefined) setFirst(picked - (picked % PAGE));
  }, [picked]);
  const last = Math.min(remarks.length, first + PAGE);

  return (
    <section class="tl-card tl-remarks" aria-label={words.remarks}>
      <div class="tl-bar">
        <h2>
          {words.remarks}{" "}
          <small>{remarks.length > PAGE ? `${first + 1}–${last} / ${remarks.length}` : remarks.length}</small>
        </h2>
        {remarks.length > PAGE && (
          <span class="tl-group">
            <button
              type="button"
              aria-label={words.previousPage}
              disabled={first === 0}
              onClick={() => setFirst(first - PAGE)}
            >
              ‹
            </button>
            <button
              type="button"
              aria-label={words.nextPage}
              disabled={last === remarks.length}
              onClick={() => setFirst(last)}
            >
              ›
            </button>
          </span>
        )}
        {labels.acts.size > 0 && (
          <button type="button" class="tl-primary" onClick={labels.download}>
            {words.exportLabels(labels.acts.size)}
          </button>
        )}
      </div>
      <table>
        <thead>
          <tr>
            <th class="tl-wide">{words.at}</th>
            <th>{words.remark}</th>
            <th>{words.takenFor}</th>
            <th class="tl-number tl-wide">{words.firstResponse}</th>
            <th class="tl-number">{words.effect}</th>
            <th class="tl-number tl-wide">{words.workDiscarded}</th>
          </tr>
        </thead>
        <tbody>
          {remarks.slice(first, last).map((remark, offset) => {
            const { firstResponseMs, effectMs, discardedMs, discardedSteps } = remark.figures;
            const label = labels.acts.get(remark.id);
            return (
              <tr
                key={remark.id}
                aria-current={first + offset === picked}
                onClick={() => onPick(`remarks:${first + offset}`)}
              >
                <td class="tl-time tl-wide">{clockOf(remark.at - timeline.start, 100)}</td>
                <td class="tl-words">
                  <button type="button">{oneLine(remark.text)}</button>
                </td>
                <td>
                  <Verdict remark={remark} language={language} />
                  {label && <small>{`${words.labelled}: ${nameTakings(label, VIEW_WORDS[language])}`}</small>}
                </td>
                <td class="tl-number tl-wide">{nameDelay(firstResponseMs, language)}</td>
                <td class="tl-number">{nameDelay(effectMs, language)}</td>
                <td class="tl-number tl-wide">{discardedSteps > 0 ? durationOf(discardedMs) : "–"}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
