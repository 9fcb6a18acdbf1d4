import { extent, median } from "simple-statistics";
import { figure, table } from "../support/markdown.ts";
import { SUBJECTS, type Subject, type SubjectName, type Way } from "./subjects.ts";

/** For each agent, the samples of each "trial.finding". A trial that broke off has a "trial.failed". */
export type Samples = Map<SubjectName, Map<string, (number | boolean)[]>>;

interface Row {
  label: string;
  key: string;
  way?: "correct" | "stop" | "aside";
}

/** Less is better in every row of numbers, and "yes" in every other. */
const ROWS: Row[] = [
  { label: "Typed correction: request sent (ms)", key: "typedCorrection.sent" },
  { label: "The same, and the old command dead (ms)", key: "typedCorrection.deadAndSent" },
  { label: "The new command has run (ms)", key: "typedCorrection.ran" },
  { label: "With the best key: request sent (ms)", key: "keyedCorrection.sent", way: "correct" },
  { label: "With the best key: the new command has run (ms)", key: "keyedCorrection.ran" },
  { label: 'Typed "stop": command dead (ms)', key: "typedStop.dead" },
  { label: "Best stop key or command: command dead (ms)", key: "keyedStop.dead", way: "stop" },
  { label: "A `setsid` child ends on that stop", key: "keyedStop.childEnded" },
  { label: "So does one whose parent has exited", key: "keyedStop.orphanEnded" },
  { label: 'Typed "how far along?": answer shown (ms)', key: "typedStatus.shown" },
  { label: "That answer can see live output", key: "typedStatus.live" },
  { label: "Sent to the model for it (KB)", key: "typedStatus.kilobytes" },
  { label: "Side-question command: answer shown (ms)", key: "aside.shown", way: "aside" },
  { label: "Its answer can see live output", key: "aside.live" },
  { label: "An unread remark survives `kill -9`", key: "crash.survives" },
  { label: "Start to prompt (ms)", key: "start.prompt" },
  { label: "Idle memory (MB)", key: "start.megabytes" },
  { label: "Installed (MB)", key: "package.megabytes" },
  { label: "First request (KB)", key: "first.kilobytes" },
];

const nameOf = ({ command, keys }: Way): string => (command ? `\`${command}\`` : keys.join(", then "));
const numbersIn = (values: (number | boolean)[] = []): number[] => values.filter((value) => typeof value === "number");

function summary(values: (number | boolean)[]): string {
  const numbers = numbersIn(values);
  const yeses = values.filter(Boolean).length;
  if (numbers.length === 0)
    return yeses === 0 ? "no" : yeses === values.length ? "yes" : `${yeses} of ${values.length}`;
  const [low, high] = extent(numbers).map(figure);
  return low === high ? figure(median(numbers)) : `${figure(median(numbers))} (${low}–${high})`;
}

function cell({ key, way }: Row, subject: Subject, own: Map<string, (number | boolean)[]>): string {
  const [trial] = key.split(".");
  const values = own.get(key);
  const leftRunning = own.get(`${trial}.leftRunning`)?.some(Boolean) && !key.endsWith(".sent");
  const failed = own.get(`${trial}.failed`)?.length;
  const parts = [
    values && summary(values),
    way && values && nameOf(subject[way] ?? { keys: ["Enter"] }),
    leftRunning && "old command left running",
    failed && `${failed} failed`,
  ];
  return parts.filter(Boolean).join("; ") || "none";
}

/** The rows in which a peer's median beats Posy's, or its answer is "yes" more often. */
function peersWins(samples: Samples): string[] {
  const cost = (name: SubjectName, key: string): number => {
    const values = samples.get(name)?.get(key) ?? [];
    if (values.length === 0) return Infinity;
    return numbersIn(values).length > 0 ? median(numbersIn(values)) : -values.filter(Boolean).length / values.length;
  };
  const shown = (name: SubjectName, key: string): string =>
    `${SUBJECTS[name].title} ${cost(name, key) === Infinity ? "none" : summary(samples.get(name)?.get(key) ?? [])}`;
  return ROWS.flatMap(({ label, key }) => {
    const winners = [...samples.keys()].filter((name) => cost(name, key) < cost("posy", key));
    const named = winners.map((name) => shown(name, key)).join(", ");
    return winners.length > 0 ? `- ${label}: ${named}, against ${shown("posy", key)}.` : [];
  });
}

export function report(samples: Samples, versions: Map<SubjectName, string>): string[] {
  const head = [...samples.keys()].map((name) => `${SUBJECTS[name].title} ${versions.get(name)}`);
  const rows = ROWS.map((row) => [row.label, ...[...samples].map(([name, own]) => cell(row, SUBJECTS[name], own))]);
  if (!samples.has("posy") || samples.size === 1) return [table(["", ...head], rows)];
  const wins = peersWins(samples);
  return [table(["", ...head], rows), "### Where a peer wins", wins.join("\n") || "In no row."];
}
