import type { JSX } from "preact";
import type { Language } from "../../protocol/settings.ts";
import type { Mark, Span } from "../../views/timeline/model.ts";
import type { Pick, Picture } from "../../views/timeline/picture/shapes.ts";
import { FONT_PX, widthOf } from "../../views/timeline/picture/text.ts";
import { TIMELINE_WORDS } from "../../views/timeline/words.ts";
import { type Palette, SANS } from "./palette.ts";
import { BarPart, CrowdPart, FlagPart, GlyphPart, Hatch, px, WirePart } from "./parts.tsx";

const KEY_ROW = 22;

/** The lanes and all that is on them, as SVG elements. The page and the SVG file both put this in their `<svg>`. */
export function Drawing(props: { picture: Picture; palette: Palette; picked?: Pick }): JSX.Element {
  const { picture, palette, picked = "" } = props;
  const { width, height, left, top, bands } = picture;
  const stripes = (right: number): JSX.Element[] =>
    bands.map((band, index) => (
      <rect y={band.y} width={right} height={band.height} fill={index % 2 ? palette.band : palette.paper} />
    ));
  return (
    <g font-family={SANS} font-size={FONT_PX}>
      <defs>
        <Hatch palette={palette} />
      </defs>
      <g>{stripes(width)}</g>
      <g font-size="11" fill={palette.dim}>
        {picture.ticks.map(({ x, label }) => (
          <g data-kind="tick">
            <path d={`M${px(x)} ${top - 16}V${height}`} stroke={palette.rule} />
            {x + widthOf(label) < width && (
              <text x={px(x + 4)} y={top - 7}>
                {label}
              </text>
            )}
          </g>
        ))}
        {picture.gaps.map(({ x, width: room, label, tip }) => (
          <g data-kind="gap">
            <title>{tip}</title>
            <rect x={px(x)} y={top} width={px(room)} height={height - top} fill={palette.rule} fill-opacity="0.6" />
            <text transform={`translate(${px(x + room / 2 + 4)} ${height - 6}) rotate(-90)`}>{label}</text>
          </g>
        ))}
      </g>
      <g>
        {picture.crowds.map((shape) => (
          <CrowdPart shape={shape} palette={palette} />
        ))}
      </g>
      <g>
        {picture.bars.map((shape) => (
          <BarPart key={shape.pick} shape={shape} palette={palette} picked={shape.pick === picked} />
        ))}
      </g>
      <g>
        {picture.flags
          .filter(({ y, foot }) => foot > y)
          .map(({ x, y, foot, tone, pick }) => (
            <path d={`M${px(x)} ${y + 6}V${foot}`} stroke={palette[tone]} stroke-width={pick === picked ? 2.4 : 1.4} />
          ))}
      </g>
      <g>
        {picture.wires.map((shape) => (
          <WirePart shape={shape} palette={palette} />
        ))}
      </g>
      <g>
        {picture.glyphs.map((shape) => (
          <GlyphPart shape={shape} palette={palette} picked={shape.pick === picked && shape.kind !== "verdict"} />
        ))}
      </g>
      <g>
        {picture.flags.map((shape) => (
          <FlagPart key={shape.pick} shape={shape} palette={palette} picked={shape.pick === picked} />
        ))}
      </g>
      <g font-weight="600" fill={palette.ink}>
        {stripes(left - 2)}
        {bands.map(({ label, y }) => (
          <text x={left > 70 ? 14 : 5} y={y + 20}>
            {label}
          </text>
        ))}
      </g>
      <path d={`M0 ${top}H${width}M${left - 2} ${top}V${height}`} stroke={palette.rule} />
    </g>
  );
}

/** The key to the drawing's signs, in as many rows as the width needs. */
export function keyOf(width: number, palette: Palette, language: Language): { key: JSX.Element; height: number } {
  const words = TIMELINE_WORDS[language];
  const blank = { label: "", tip: "" };
  const bar = (kind: Span["kind"], state?: "discarded"): JSX.Element => (
    <BarPart shape={{ ...blank, kind, state, x: 0, y: -6, width: 19, height: 12 }} palette={palette} />
  );
  const wire = (kind: "delivery" | "look", toX: number, toY: number): JSX.Element => (
    <WirePart
      shape={{ kind, tone: "other", x: 16 - toX, y: -8, toX: 16, toY, arrived: true, label: "", picked: false }}
      palette={palette}
    />
  );
  const glyph = (kind: Mark["kind"]): [string, JSX.Element] => [
    words.mark[kind],
    <GlyphPart shape={{ ...blank, kind, x: 12, y: 0 }} palette={palette} />,
  ];
  const entries: [string, JSX.Element][] = [
    [words.span.request, bar("request")],
    [words.span.call, bar("call")],
    [words.span.job, bar("job")],
    [words.discarded, bar("call", "discarded")],
    [words.delivery, wire("delivery", 14, -3)],
    [words.look, wire("look", 0, 4)],
    ...(["abort", "hold", "guard", "background", "skipped"] as const).map(glyph),
  ];

  let [x, y] = [0, KEY_ROW / 2];
  const items = entries.map(([name, sign]) => {
    const room = widthOf(name) * 0.92 + 38;
    if (x + room - 12 > width) [x, y] = [0, y + KEY_ROW];
    x += room;
    return (
      <g transform={`translate(${px(x - room + 1)} ${y})`}>
        {sign}
        <text x="25" y="4" fill={palette.dim}>
          {name}
        </text>
      </g>
    );
  });
  const key = (
    <g font-family={SANS} font-size="11" pointer-events="none">
      {items}
    </g>
  );
  return { key, height: y + KEY_ROW / 2 };
}
