import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Decision } from "../../../protocol/tool.ts";
import { titleOf } from "../../../state/queries.ts";
import type { Call } from "../../../state/room-state.ts";
import { reasonOf } from "../../../views/words.ts";
import { spelledOut } from "../../printable.ts";
import { Button } from "./icon.tsx";
import { Diff } from "./text.tsx";
import type { Visit } from "./visit.ts";

/** A click that was on its way to something else, or the second half of a double click, must not answer. */
const SEEN_MS = 500;
const DIFF_LINES = 500;

/** The oldest approval that waits. It never takes the focus, and no key in the draft answers it. */
export function Approval({ visit, call }: { visit: Visit; call: Call }): JSX.Element {
  const { words } = visit;
  const { consent } = call.traits ?? {};
  const { grants = [], preview } = consent ?? {};
  const reason = consent ? reasonOf(consent, visit.language) : "";
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSeen(true), SEEN_MS);
    return () => clearTimeout(timer);
  }, []);
  const answered = visit.room.unconfirmed.some((command) => command.type === "approve" && command.id === call.id);
  const answer = (decision: Decision, label: string, look?: string): JSX.Element => (
    <Button
      label={label}
      class={look}
      disabled={!seen || answered}
      onClick={() => visit.send({ type: "approve", id: call.id, decision })}
    />
  );

  return (
    <section class="approval" aria-label={words.approval.label}>
      <p role="alert">{spelledOut(words.approval.title(call.executor, reason))}</p>
      <div class="approval-body">
        <pre>{spelledOut(titleOf(call))}</pre>
        {preview && <Diff diff={preview} lines={DIFF_LINES} words={words} />}
      </div>
      <div class="buttons">
        {answer("once", words.approval.once, "primary")}
        {answer("deny", words.approval.deny)}
        {grants.length > 0 && answer("always", spelledOut(words.approval.always(grants)))}
      </div>
    </section>
  );
}
