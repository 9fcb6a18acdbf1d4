import { render } from "preact-render-to-string";
import { axisOf, wholeOf } from "../../views/timeline/axis.ts";
import { legible, roomFigures } from "../../views/timeline/describe.ts";
import { pictureOf } from "../../views/timeline/picture/index.ts";
import { fitted } from "../../views/timeline/picture/text.ts";
import { TIMELINE_WORDS } from "../../views/timeline/words.ts";
import { Drawing, keyOf } from "./drawing.tsx";
import type { RoomTimeline } from "./json.ts";
import { COLOURS, paletteOf, SANS } from "./palette.ts";

const WIDTH = 1080;
const HEAD = 62;
const MARGIN = 14;
const FIGURE_WIDTH = 142;
const MOST_FLAG_ROWS = 8;

/** Plain attributes suit every viewer, and those that know the reader's theme repaint them by value. */
const LIGHT = paletteOf((_name, light) => light);
const DARK_RULES = Object.values(COLOURS)
  .map(([light, dark]) => `[fill='${light}']{fill:${dark}}[stroke='${light}']{stroke:${dark}}`)
  .join("");

export function timelineSvg(timeline: RoomTimeline): string {
  const { language } = timeline;
  const axis = axisOf(timeline);
  const framing = { axis, view: wholeOf(axis), width: WIDTH, language };
  // A file cannot be zoomed, so it gives the remarks as many rows as they fill.
  const { flags } = pictureOf(timeline, { ...framing, flagRows: MOST_FLAG_ROWS });
  const flagRows = new Set(flags.flatMap(({ box, y }) => (box ? [y] : []))).size;
  const picture = pictureOf(timeline, { ...framing, flagRows });
  const { key, height: keyHeight } = keyOf(WIDTH - 2 * MARGIN, LIGHT, language);
  const height = HEAD + picture.height + keyHeight + 16;
  const room = legible(timeline.room);
  const figures = roomFigures(timeline, language);
  const figuresX = WIDTH - figures.length * FIGURE_WIDTH;
  const svg = (
    <svg xmlns="http://www.w3.org/2000/svg" width={WIDTH} height={height} viewBox={`0 0 ${WIDTH} ${height}`} role="img">
      <title>{`${TIMELINE_WORDS[language].timeline}: ${room}`}</title>
      <style>{`@media (prefers-color-scheme:dark){${DARK_RULES}}`}</style>
      <rect width={WIDTH} height={height} rx="10" fill={LIGHT.paper} />
      <g font-family={SANS} font-size="11" fill={LIGHT.dim}>
        {[
          { name: TIMELINE_WORDS[language].timeline, value: fitted(room, (figuresX - 2 * MARGIN) * 0.68) },
          ...figures,
        ].map(({ name, value }, index) => (
          <g transform={`translate(${index === 0 ? MARGIN : figuresX + (index - 1) * FIGURE_WIDTH} 24)`}>
            <text>{name}</text>
            <text y="21" font-size="16" font-weight="600" fill={LIGHT.ink}>
              {value}
            </text>
          </g>
        ))}
      </g>
      <g transform={`translate(0 ${HEAD})`}>
        <Drawing picture={picture} palette={LIGHT} />
      </g>
      <path d={`M0 ${HEAD + picture.height}H${WIDTH}`} stroke={LIGHT.rule} />
      <g transform={`translate(${MARGIN} ${HEAD + picture.height + 8})`}>{key}</g>
      <rect x="0.5" y="0.5" width={WIDTH - 1} height={height - 1} rx="10" fill="none" stroke={LIGHT.rule} />
    </svg>
  );
  // The renderer escapes for HTML, where this may stand in text. In XML it may not.
  return `${render(svg).replaceAll("]]>", "]]&gt;")}\n`;
}
