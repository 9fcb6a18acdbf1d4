import { useState } from "preact/hooks";
import type { RemarkId } from "../../../protocol/ids.ts";
import type { Act, TriageCase } from "../../../protocol/verdict.ts";
import type { Timeline } from "../../../views/timeline/model.ts";

/** What the reader says that remarks should have been taken for. */
export interface Labels {
  acts: ReadonlyMap<RemarkId, Act[]>;
  set(remark: RemarkId, acts: Act[] | undefined): void;
  /** Saves them as a case file. */
  download(): void;
}

/** A browser may refuse a page its storage. The labels then last until the page is closed. */
function ifAllowed<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** They are kept in the browser, so that a reload or a later export of the same room has them still. */
export function useLabels(room: string, timeline: Timeline): Labels {
  const key = `posy-labels:${room}:${timeline.start}`;
  const stored = (): Map<RemarkId, Act[]> | undefined =>
    ifAllowed(() => new Map(JSON.parse(localStorage.getItem(key) ?? "")));
  const [acts, setActs] = useState(() => stored() ?? new Map<RemarkId, Act[]>());

  return {
    acts,
    set(remark, label): void {
      // Another tab may have added some.
      const next = new Map([...acts, ...(stored() ?? [])]);
      if (label) next.set(remark, label);
      else next.delete(remark);
      setActs(next);
      ifAllowed(() => localStorage.setItem(key, JSON.stringify([...next])));
    },
    download(): void {
      const cases = timeline.remarks.flatMap(({ id, text, context }): TriageCase[] => {
        const label = acts.get(id);
        return label && context ? [{ text, context, acts: label }] : [];
      });
      const lines = cases.map((labelled) => `${JSON.stringify(labelled)}\n`);
      const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
      Object.assign(document.createElement("a"), { href, download: `${room}.cases.jsonl` }).click();
      URL.revokeObjectURL(href);
    },
  };
}
