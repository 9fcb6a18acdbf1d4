import { createHash } from "node:crypto";
import { render } from "preact-render-to-string";
import { TIMELINE_WORDS } from "../../views/timeline/words.ts";
import { DATA_ID, type RoomTimeline, timelineJson } from "./json.ts";

/** Outputs share this many characters, so that the page of a large room still opens at once. */
const OUTPUT_BUDGET = 2_000_000;
const SHORTEST_OUTPUT = 80;

function withinBudget<Item extends { text?: string }>(items: Item[]): Item[] {
  const texts = items.flatMap(({ text }) => text ?? []);
  if (texts.reduce((sum, { length }) => sum + length, 0) <= OUTPUT_BUDGET) return items;
  const limit = Math.max(SHORTEST_OUTPUT, Math.floor(OUTPUT_BUDGET / texts.length));
  return items.map((item) =>
    item.text && item.text.length > limit ? { ...item, text: `…${item.text.slice(-limit)}`.toWellFormed() } : item,
  );
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** One file that holds the page's bundled script and style, and the data. Its policy lets it load nothing else. */
export function timelineHtml(timeline: RoomTimeline, { script, style }: { script: string; style: string }): string {
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  const head = render(
    <>
      <meta charset="utf-8" />
      <meta http-equiv="Content-Security-Policy" content={policy} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <link rel="icon" href="data:," />
      <title>{`${timeline.room} · ${TIMELINE_WORDS[timeline.language].timeline}`}</title>
    </>,
  );
  const [spans, marks] = [withinBudget(timeline.spans), withinBudget(timeline.marks)];
  // With no "<" in it, nothing in the data can end its element.
  const data = timelineJson({ ...timeline, spans, marks }).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="${timeline.language}">
<head>${head}<style>${style}</style></head>
<body><script type="application/json" id="${DATA_ID}">${data}</script><script>${script}</script></body>
</html>
`;
}
