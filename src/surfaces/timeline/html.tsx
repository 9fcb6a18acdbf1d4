import { createHash } from "node:crypto";
import { render } from "preact-render-to-string";
import { TIMELINE_WORDS } from "../../views/timeline/words.ts";
import { DATA_ID, OUTPUTS_ID, type RoomTimeline, timelineJson, withoutOutputs } from "./json.ts";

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

/** With no "<" in it, nothing in the data can end its element. */
function holding(id: string, json: string): string {
  return `<script type="application/json" id="${id}">${json.replaceAll("<", "\\u003c")}</script>`;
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
  const marks = withinBudget(timeline.marks);
  const data = holding(DATA_ID, timelineJson({ ...timeline, spans: withoutOutputs(timeline.spans), marks }));
  const outputs = holding(OUTPUTS_ID, JSON.stringify(withinBudget(timeline.spans).map(({ text }) => text ?? "")));
  return `<!doctype html>
<html lang="${timeline.language}">
<head>${head}<style>${style}</style></head>
<body>${data}<script>${script}</script>${outputs}</body>
</html>
`;
}
