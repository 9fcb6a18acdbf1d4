import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { isLook, outputOf } from "../../../views/call.ts";
import { OVERRULINGS } from "../../../views/queue.ts";
import { nameTaking, receiptOf } from "../../../views/receipt.ts";
import { formatAge } from "../../../views/status.ts";
import type { CallItem, Item, NoteItem, ProseItem, RemarkItem } from "../../../views/transcript.ts";
import { VIEW_WORDS } from "../../../views/words.ts";
import { printable } from "../../printable.ts";
import { Button, Icon, type IconName } from "./icon.tsx";
import { Markdown } from "./markdown.tsx";
import { Diff, Folded } from "./text.tsx";
import type { Visit } from "./visit.ts";

/** Lines shown before a fold. */
const SHOWN = { remark: 12, result: 3, failure: 8, running: 4, verbatim: 40, diff: 16 };

const MARKS: Record<CallItem["state"], IconName> = {
  approval: "ask",
  running: "ring",
  backgrounded: "ring",
  done: "check",
  failed: "close",
  interrupted: "stop",
  denied: "close",
  "not-started": "dash",
};

interface Props<Kind> {
  visit: Visit;
  item: Kind;
}

/** Returning the same node again is what spares an unchanged item from being drawn. */
export function ItemView({ visit, item }: Props<Item>): JSX.Element {
  const { language, state } = visit;
  return useMemo(() => {
    if (item.kind === "remark") return <Remark visit={visit} item={item} />;
    if (item.kind === "prose") return <Prose visit={visit} item={item} />;
    return item.kind === "call" ? <Call visit={visit} item={item} /> : <Note visit={visit} item={item} />;
  }, [item, item.version, language, state.executors.size]);
}

function Remark({ visit, item }: Props<RemarkItem>): JSX.Element {
  const { state, language, words } = visit;
  const { id, answers, answering, output } = item;
  const [choosing, setChoosing] = useState(false);
  const remark = state.remarks.get(id);
  const kind = remark?.takenFor?.[0]?.kind;

  return (
    <div class="remark" data-kind={kind} data-withdrawn={remark?.withdrawn}>
      <Folded class="said" text={item.text} lines={SHOWN.remark} words={words} />
      {visit.images.get(id)?.map(({ mediaType, data, name }, index) => (
        <img key={index} class="picture" src={`data:${mediaType};base64,${data}`} alt={name ?? words.image} />
      ))}
      {remark && kind !== "command" && (
        <button
          type="button"
          class="receipt"
          title={words.takeAs}
          disabled={remark.withdrawn}
          aria-expanded={choosing}
          onClick={() => setChoosing(!choosing)}
        >
          {receiptOf(remark, state)}
        </button>
      )}
      {choosing && (
        <div class="overrulings">
          <span>{words.takeAs}</span>
          {OVERRULINGS.map((as, index) => (
            <Button
              key={index}
              label={nameTaking(as, VIEW_WORDS[language])}
              onClick={() => {
                visit.send({ type: "overrule", id, as });
                setChoosing(false);
              }}
            />
          ))}
        </div>
      )}
      {(answers.length > 0 || answering !== undefined || output) && (
        <div class="answers">
          {kind !== "command" && <span class="who">{VIEW_WORDS[language].reception}</span>}
          {answers.map(({ text, by, format }, index) => {
            if (by === "model") return <Markdown key={index} text={text} words={words} />;
            if (format === "diff") return <Diff key={index} diff={text} lines={SHOWN.verbatim} words={words} />;
            const look = format || text.includes("\n") ? "verbatim" : undefined;
            return <Folded key={index} class={look} text={text} lines={SHOWN.verbatim} words={words} />;
          })}
          {output && <Folded class="verbatim" text={output.trimEnd()} lines={SHOWN.failure} tail words={words} />}
          {answering !== undefined && <Markdown text={answering || "…"} words={words} />}
        </div>
      )}
    </div>
  );
}

/** Names are noise while `main` works alone. */
function Who({ visit: { state }, name }: { visit: Visit; name: string }): JSX.Element | null {
  return state.executors.size > 1 || !state.executors.has(name) ? <span class="who">{name}</span> : null;
}

function Prose({ visit, item }: Props<ProseItem>): JSX.Element {
  return (
    <div class="prose" data-state={item.state}>
      <Who visit={visit} name={item.executor} />
      <Markdown text={item.text} words={visit.words} />
      {item.state === "dropped" && <span class="tag">{visit.words.cutOff}</span>}
    </div>
  );
}

function Call({ visit, item }: Props<CallItem>): JSX.Element {
  const { words, language } = visit;
  const { state, startedAt, endedAt = 0, progress, diff } = item;
  const [open, setOpen] = useState(false);
  const tookMs = startedAt === undefined ? 0 : endedAt - startedAt;
  const isBrief = !open && (isLook(item) || state === "denied");
  const output = isBrief || diff ? "" : outputOf(item);
  const lines = open
    ? SHOWN.verbatim
    : state === "failed"
      ? SHOWN.failure
      : state === "running"
        ? SHOWN.running
        : SHOWN.result;

  return (
    <div class="call" data-state={state} data-brief={isBrief || undefined}>
      <button type="button" class="call-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={MARKS[state]} />
        <Who visit={visit} name={item.executor} />
        <code>{printable(item.title)}</code>
        {state !== "done" && state !== "running" && state !== "approval" && (
          <span class="tag">{VIEW_WORDS[language].outcome[state]}</span>
        )}
        {tookMs >= 1000 && <span class="quiet">{formatAge(tookMs)}</span>}
      </button>
      {progress !== undefined && item.endedAt === undefined && <progress value={progress} />}
      {diff && <Diff diff={diff} lines={SHOWN.diff} words={words} />}
      {output !== "" && <Folded class="verbatim" text={output} lines={lines} tail words={words} />}
    </div>
  );
}

function Note({ visit: { words }, item: { about, text, executor = "" } }: Props<NoteItem>): JSX.Element {
  const lead = about === "notice" ? words.notice : about === "taken-up" ? words.takesUp(executor) : undefined;
  return (
    <div class="note" data-about={about}>
      {lead && <span class="tag">{lead}</span>}
      {about === "question" ? (
        <Markdown text={text} words={words} />
      ) : (
        <Folded text={text} lines={lead ? SHOWN.result : SHOWN.verbatim} words={words} />
      )}
    </div>
  );
}
