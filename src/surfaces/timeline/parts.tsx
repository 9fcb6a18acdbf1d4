import type { JSX } from "preact";
import type { Mark, Span } from "../../views/timeline/model.ts";
import type { Bar, Crowd, Flag, Glyph, Wire } from "../../views/timeline/picture/shapes.ts";
import { widthOf } from "../../views/timeline/picture/text.ts";
import { type Colour, MONO, type Palette } from "./palette.ts";

interface Props<Shape> {
  shape: Shape;
  palette: Palette;
  picked?: boolean;
}

const HATCH = "posy-hatch";
const FLAG_HEIGHT = 20;
const FILLS: Record<Span["kind"], Colour> = {
  turn: "dim",
  request: "request",
  compaction: "request",
  call: "call",
  job: "job",
  approval: "holdTint",
  hold: "holdTint",
  startup: "rule",
  triage: "holdTint",
  answer: "request",
};

/** Each is drawn around 0,0. A badge is a disc with its sign cut out. */
const SIGNS: Record<Mark["kind"], { path: string; colour: Colour; badge?: boolean; solid?: boolean }> = {
  verdict: { path: "M0-5.5 5.5 0 0 5.5-5.5 0z", colour: "other", solid: true },
  reply: { path: "M-4.5-4h9v6h-5l-3 3v-3h-1z", colour: "dim", solid: true },
  news: { path: "M-4.5-4h9v6h-5l-3 3v-3h-1z", colour: "dim" },
  reopened: { path: "M-3-4.5v9l7-4.5z", colour: "dim" },
  notice: { path: "M-5-3.5h10v7h-10zl5 4 5-4", colour: "dim" },
  skipped: { path: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0M-2.5 2.5l5-5", colour: "dim" },
  abort: { path: "M-2.5-2.5l5 5M2.5-2.5l-5 5", colour: "stop", badge: true },
  hold: { path: "M-1.7-2.8v5.6M1.7-2.8v5.6", colour: "hold", badge: true },
  guard: { path: "M-3 .2l2.2 2.3 3.8-4.6", colour: "supplement", badge: true },
  background: { path: "M0-3v6M-2.7.5 0 3l2.7-2.5", colour: "call", badge: true },
};

export function px(value: number): number {
  return Math.round(value * 10) / 10;
}

export function Hatch({ palette }: { palette: Palette }): JSX.Element {
  return (
    <pattern id={HATCH} width="7" height="7" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
      <rect width="7" height="7" fill={palette.discarded} />
      <rect width="2" height="7" fill={palette.hatch} />
    </pattern>
  );
}

export function BarPart({ shape, palette, picked }: Props<Bar>): JSX.Element {
  const { kind, y, height, state, label, tip, pick } = shape;
  const [x, width] = [px(shape.x), px(shape.width > 4 ? shape.width - 1 : shape.width)];
  const discarded = state === "discarded";
  const shaded = width > 8 ? `url(#${HATCH})` : palette.stop;
  const edge = picked ? "ink" : discarded || state === "failed" ? "stop" : kind === "hold" ? "hold" : undefined;
  const ink = kind === "turn" ? "dim" : kind === "call" && !discarded ? "onCall" : "ink";
  return (
    <g data-pick={pick} data-kind={kind} data-state={state}>
      <title>{tip}</title>
      {kind === "turn" ? (
        <>
          <rect x={x} y={y} width={width} height={height} fill-opacity="0" />
          <path
            d={`M${x} ${y + height + 2}v-3h${width}${state === "open" ? "" : "v3"}`}
            fill="none"
            stroke={palette[picked ? "ink" : "dim"]}
            stroke-opacity={picked ? 1 : 0.55}
          />
        </>
      ) : (
        <rect
          x={x}
          y={y}
          width={width}
          height={height}
          rx={width > 8 ? 4 : 1}
          fill={discarded ? shaded : palette[FILLS[kind]]}
          fill-opacity={kind === "hold" ? 0.92 : undefined}
          stroke={edge && palette[edge]}
          stroke-width={picked || state === "failed" ? 2 : undefined}
        />
      )}
      {label && (
        <text
          x={x + 9}
          y={y + height / 2 + (kind === "turn" ? 3 : 4)}
          fill={palette[ink]}
          font-size={kind === "turn" ? 11 : undefined}
          font-family={kind === "call" || kind === "job" ? MONO : undefined}
        >
          {label}
        </text>
      )}
    </g>
  );
}

export function CrowdPart({ shape: { kind, discarded, y, height, runs, tip }, palette }: Props<Crowd>): JSX.Element {
  // Turns and holds keep to the edges of the row of steps, which they would hide.
  const [top, depth] = kind === "turn" ? [y + height - 1, 1] : kind === "hold" ? [y - 1, 3] : [y, height];
  return (
    <path
      data-crowd={kind}
      d={runs.map(({ x, width }) => `M${px(x)} ${top}v${depth}h${px(width)}v${-depth}z`).join("")}
      fill={palette[discarded ? "stop" : kind === "hold" ? "hold" : FILLS[kind]]}
    >
      <title>{tip}</title>
    </path>
  );
}

export function GlyphPart({ shape, palette, picked }: Props<Glyph>): JSX.Element {
  const { kind, x, y, tone, label, tip, pick } = shape;
  const { path, badge, solid, colour: own } = SIGNS[kind];
  const colour = palette[(solid && tone) || own];
  return (
    <g data-pick={pick} data-kind={kind} transform={`translate(${px(x)} ${y})`}>
      <title>{tip}</title>
      <circle r="10" fill-opacity="0" stroke={picked ? palette.ink : undefined} stroke-width="1.5" />
      {badge && <circle r="7" fill={colour} stroke={palette.paper} stroke-width="1.5" />}
      <path
        d={path}
        fill={badge ? "none" : solid ? colour : palette.paper}
        stroke={badge ? palette.paper : colour}
        stroke-width={badge ? 1.6 : 1.2}
        stroke-linecap="round"
        stroke-linejoin="round"
      />
      {label && (
        <text x="11" y="4" font-size="11.5" fill={kind === "verdict" ? colour : palette.dim}>
          {label}
        </text>
      )}
    </g>
  );
}

export function FlagPart({ shape: { x, y, tone, box, label, tip, pick }, palette, picked }: Props<Flag>): JSX.Element {
  const frame = box && { x: px(box.x), y, width: px(box.width), height: FLAG_HEIGHT, rx: 5 };
  return (
    <g data-pick={pick} data-kind="remark">
      <title>{tip}</title>
      {frame ? (
        <>
          <rect {...frame} fill={palette.paper} />
          <rect
            {...frame}
            fill={palette[tone]}
            fill-opacity={picked ? 0.26 : 0.11}
            stroke={palette[tone]}
            stroke-width={picked ? 2 : 1}
          />
          <text x={frame.x + 9} y={y + 14} fill={palette.ink}>
            {label}
          </text>
        </>
      ) : (
        <circle cx={px(x)} cy={y} r={picked ? 6 : 4} fill={palette[tone]} stroke={palette[picked ? "ink" : "paper"]} />
      )}
    </g>
  );
}

export function WirePart({ shape, palette }: Props<Wire>): JSX.Element {
  const { kind, tone, y, toY, arrived, label, picked } = shape;
  const [x, toX] = [px(shape.x), px(shape.toX)];
  const bend = px(Math.min(6, (toX - x) / 2));
  const turn = (side: number): string => `q${side ? bend : 0} ${side ? 0 : bend} ${bend} ${bend}`;
  const tipY = toY + 10;
  const course =
    kind === "look"
      ? `M${x} ${y}V${toY}`
      : `M${x} ${y}V${toY - bend}${turn(0)}${arrived ? `H${px(toX - bend)}${turn(1)}V${tipY - 3}` : `H${toX}`}`;
  const colour = palette[tone];
  const labelWidth = widthOf(label) + 4;
  return (
    <g data-kind={kind} pointer-events="none">
      <path
        d={course}
        fill="none"
        stroke={colour}
        stroke-width={picked ? 2.4 : 1.4}
        stroke-dasharray={kind === "look" ? "1.5 3" : arrived ? undefined : "5 4"}
      />
      {kind === "look" && <circle cx={x} cy={toY} r="3.2" fill={palette.paper} stroke={colour} stroke-width="1.5" />}
      {kind !== "look" && arrived && <path d={`M${toX} ${tipY}l-3.8-6h7.6z`} fill={colour} />}
      {label && (
        <g transform={`translate(${px((x + toX) / 2)} ${toY})`}>
          <rect x={px(-labelWidth / 2)} y="-7" width={px(labelWidth)} height="14" rx="7" fill={palette.paper} />
          <text y="4" font-size="11" text-anchor="middle" fill={colour}>
            {label}
          </text>
        </g>
      )}
    </g>
  );
}
