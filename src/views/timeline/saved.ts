import type { Ledger } from "./ledger.ts";
import type { Timeline } from "./model.ts";

const LISTS = ["lanes", "spans", "marks", "links", "remarks"] as const;

/** A fold part of the way through a journal, as plain data, so that another process can carry it on. */
export interface SavedFold {
  timeline: Timeline;
  /** The rest of the ledger as JSON, in which each of the timeline's items is named by its place. */
  open: string;
  lastSign: number;
}

export function saveLedger({ timeline, lanes, busy, steps, remarks, stops }: Ledger): string {
  const places = new Map<unknown, [string, number]>();
  for (const list of LISTS) for (const [index, item] of timeline[list].entries()) places.set(item, [list, index]);
  const stepIds = new Map([...steps].map(([id, step]) => [step, id]));
  const open = {
    ...{ lanes, steps, remarks, stops },
    busy: [...busy].map(({ lane }) => lane.id),
    served: [...lanes].map(([id, { serves }]) => [id, serves && stepIds.get(serves)]),
  };
  return JSON.stringify(open, (_, value) =>
    value instanceof Map ? { $map: [...value] } : places.has(value) ? { $item: places.get(value) } : value,
  );
}

export function restoreLedger(ledger: Ledger, { timeline, open }: SavedFold): void {
  const { busy, served, ...rest } = JSON.parse(open, (_, value) => {
    if (value?.$map) return new Map(value.$map);
    return value?.$item ? timeline[value.$item[0] as (typeof LISTS)[number]][value.$item[1]] : value;
  });
  Object.assign(ledger, { timeline, ...rest });
  for (const id of busy) ledger.busy.add(ledger.lane(id));
  // A subagent's lane and the call that it serves share one object.
  for (const [id, step] of served) if (step !== null) ledger.lane(id).serves = ledger.step(step);
}
