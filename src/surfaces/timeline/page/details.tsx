import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../protocol/errors.ts";
import type { Language } from "../../../protocol/settings.ts";
import { clipMiddle } from "../../../protocol/text.ts";
import { tokensOf } from "../../../state/usage.ts";
import { clockOf, durationOf } from "../../../views/timeline/axis.ts";
import { legible, nameDelay, nameLane, nameOutcome, nameVerdict, toneOf } from "../../../views/timeline/describe.ts";
import type { RemarkStory, Span, Timeline } from "../../../views/timeline/model.ts";
import type { Pick } from "../../../views/timeline/picture/shapes.ts";
import { oneLine } from "../../../views/timeline/picture/text.ts";
import { TIMELINE_WORDS } from "../../../views/timeline/words.ts";
import { VIEW_WORDS } from "../../../views/words.ts";
import { PALETTE } from "./colours.ts";
import type { Labels } from "./labels.ts";
import type { Picked } from "./picking.ts";
import { Relabel } from "./relabel.tsx";

const SHOWN_CHARACTERS = 4000;

type Row = [name: string, value: string | JSX.Element | undefined];

interface Props {
  timeline: Timeline;
  picked: Picked;
  labels: Labels;
  language: Language;
  onPick(pick: Pick): void;
  onZoom(): void;
  outputOf?(span: number): Promise<string | undefined>;
}

function remarkRows({ verdict, figures, context, edited }: RemarkStory, language: Language): Row[] {
  const words = TIMELINE_WORDS[language];
  const confidence = verdict?.confidence === undefined ? "" : ` · ${Math.round(verdict.confidence * 100)}%`;
  const doubt = verdict?.sure === false ? ` · ${VIEW_WORDS[language].doubtful}` : "";
  const running = context?.executors.flatMap(({ name, running }) => (running ? `${name}: ${running}` : []));
  return [
    [words.edited, edited && oneLine(edited, SHOWN_CHARACTERS)],
    [words.wasRunning, running && legible(running.join("\n"))],
    [words.judgedBy, verdict && words.by[verdict.by] + confidence + doubt],
    [words.firstResponse, nameDelay(figures.firstResponseMs, language)],
    [words.read, figures.readMs === undefined ? undefined : nameDelay(figures.readMs, language)],
    [words.effect, nameDelay(figures.effectMs, language)],
    [words.workDiscarded, figures.discardedSteps > 0 ? durationOf(figures.discardedMs) : undefined],
    [words.stepsWhileUnread, figures.stepsWhileUnread > 0 ? String(figures.stepsWhileUnread) : undefined],
  ];
}

function spanRows(span: Span, language: Language): Row[] {
  const words = TIMELINE_WORDS[language];
  const { start, end, discardedMs, usage } = span;
  const cost = usage?.cost ? ` · $${usage.cost.toFixed(4)}` : "";
  return [
    [words.lasted, end === undefined ? undefined : durationOf(end - start)],
    [words.outcome, nameOutcome(span, language)],
    [words.workDiscarded, discardedMs === undefined ? undefined : durationOf(discardedMs)],
    [words.tokens, usage && tokensOf(usage).toLocaleString(language) + cost],
  ];
}

export function Verdict({ remark, language }: { remark: RemarkStory; language: Language }): JSX.Element {
  return (
    <span class="tl-verdict" style={{ color: PALETTE[toneOf(remark)] }}>
      {nameVerdict(remark, language)}
    </span>
  );
}

export function Details({ timeline, picked, labels, language, onPick, onZoom, outputOf }: Props): JSX.Element {
  const words = TIMELINE_WORDS[language];
  const { remark, span, mark, stretch } = picked;
  const item = span ?? mark;
  const [fetched, setFetched] = useState<{ span: Span; text?: string }>();
  useEffect(() => {
    if (!span || span.text !== undefined) return undefined;
    let wanted = true;
    outputOf?.(picked.index).then(
      (text) => wanted && setFetched({ span, text }),
      (error) => wanted && setFetched({ span, text: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [span]);
  const output = item?.text ?? (fetched?.span === span ? fetched?.text : undefined);
  const causeIndex = item?.remark === undefined ? -1 : timeline.remarks.findIndex(({ id }) => id === item.remark);
  const cause = timeline.remarks[causeIndex];
  const title = remark?.text ?? item?.title;
  const rows: Row[] = [
    [words.at, `${clockOf(stretch.start - timeline.start, 1)} · ${new Date(stretch.start).toLocaleString(language)}`],
    [words.lane, item && nameLane(item.lane, language)],
    ...(remark ? remarkRows(remark, language) : span ? spanRows(span, language) : []),
    [
      words.remark,
      cause && (
        <button type="button" class="tl-link" onClick={() => onPick(`remarks:${causeIndex}`)}>
          {oneLine(cause.text, 80)}
        </button>
      ),
    ],
  ];

  return (
    <>
      <div class="tl-bar">
        <h2>
          {remark && <Verdict remark={remark} language={language} />}
          {span && words.span[span.kind]}
          {mark && words.mark[mark.kind]}
        </h2>
        <button type="button" onClick={onZoom}>
          {words.zoomHere}
        </button>
      </div>
      {title && <p class={remark ? "tl-said" : "tl-said tl-code"}>{legible(clipMiddle(title, SHOWN_CHARACTERS))}</p>}
      <dl>
        {rows.map(
          ([name, value]) =>
            value && (
              <div>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      {(remark?.replies ?? [output]).map((text) => text && <pre>{legible(text)}</pre>)}
      {remark && <Relabel remark={remark} labels={labels} language={language} />}
    </>
  );
}
