import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RemarkId } from "../../../protocol/ids.ts";
import { headline } from "../../../protocol/text.ts";
import type { Remark } from "../../../state/room-state.ts";
import { unreadRemarks } from "../../../views/queue.ts";
import { receiptOf } from "../../../views/receipt.ts";
import { printable } from "../../printable.ts";
import { Button } from "./icon.tsx";
import { isComposing, isSubmit } from "./keys.ts";
import type { Visit } from "./visit.ts";

/** The room's unread remarks, in the order that they will be read. */
export function Queue({ visit }: { visit: Visit }): JSX.Element | null {
  const { state, words } = visit;
  const [editing, setEditing] = useState<RemarkId>();
  const unread = unreadRemarks(state);
  // An edit under way stays on the screen even once its remark has been read, so that no typing is lost.
  const edited = state.remarks.get(editing ?? "");
  const rows = edited && !unread.includes(edited) ? [edited, ...unread] : unread;
  if (rows.length === 0) return null;

  return (
    <ol class="queue" aria-label={words.queue.title}>
      {rows.map((remark, index) => {
        const { id, text, holders } = remark;
        const before = rows
          .slice(0, index)
          .findLast((other) => other.holders.some((name) => holders.includes(name)))?.id;
        return id === editing ? (
          <Editor key={id} visit={visit} remark={remark} onDone={() => setEditing(undefined)} />
        ) : (
          <li key={id}>
            <span class="queued">{printable(headline(text, 200))}</span>
            <span class="quiet">{receiptOf(remark, state)}</span>
            <Button label={words.now} icon="now" bare onClick={() => visit.send({ type: "promote", id })} />
            <Button
              label={words.queue.up}
              icon="up"
              bare
              disabled={!before}
              onClick={() => visit.send({ type: "reorder", id, before })}
            />
            <Button
              label={words.queue.edit}
              icon="edit"
              bare
              disabled={editing !== undefined}
              onClick={() => setEditing(id)}
            />
            <Button
              label={words.queue.withdraw}
              icon="close"
              bare
              onClick={() => visit.send({ type: "withdraw", id })}
            />
          </li>
        );
      })}
    </ol>
  );
}

function Editor({ visit, remark, onDone }: { visit: Visit; remark: Remark; onDone(): void }): JSX.Element {
  const { queue } = visit.words;
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(remark.text);
  useLayoutEffect(() => box.current?.focus(), []);

  const finish = (save: boolean): void => {
    if (save && text !== remark.text) visit.edit(remark.id, text);
    onDone();
    document.getElementById("draft")?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event) || (!isSubmit(event) && event.key !== "Escape")) return;
    event.preventDefault();
    finish(event.key !== "Escape");
  };
  return (
    <li class="editing">
      <textarea
        ref={box}
        rows={1}
        aria-label={queue.edit}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <Button label={queue.save} class="primary" onClick={() => finish(true)} />
      <Button label={queue.cancel} onClick={() => finish(false)} />
    </li>
  );
}
