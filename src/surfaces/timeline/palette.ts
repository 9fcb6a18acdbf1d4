/** Light, then dark. No two light colours are the same, so that an SVG file can find each by its value. */
export const COLOURS = {
  paper: ["#fffefc", "#17181d"],
  band: ["#f7f5f1", "#1d1f26"],
  rule: ["#e4e0d9", "#2f323d"],
  ink: ["#23212b", "#eae8f0"],
  dim: ["#696675", "#9f9dad"],
  request: ["#d5dcec", "#343d57"],
  call: ["#3e568a", "#5470ad"],
  onCall: ["#ffffff", "#fdfdff"],
  job: ["#cfe3df", "#27464a"],
  hold: ["#a87400", "#e5b94f"],
  holdTint: ["#fbeec4", "#4a3e1c"],
  discarded: ["#fbe3df", "#44262b"],
  hatch: ["#eeb0a8", "#7c3b42"],
  stop: ["#c4293c", "#ff7583"],
  redirect: ["#bf5108", "#ff9d57"],
  supplement: ["#177a50", "#55cf97"],
  question: ["#7249c9", "#b79cff"],
  status: ["#0b739c", "#5bc3ee"],
  delegate: ["#aa2f86", "#f08ad1"],
  other: ["#6a6676", "#a09eae"],
} as const;

export type Colour = keyof typeof COLOURS;
export type Palette = Record<Colour, string>;

export function paletteOf(paint: (name: Colour, light: string, dark: string) => string): Palette {
  const entries = Object.entries(COLOURS).map(([name, [light, dark]]) => [name, paint(name as Colour, light, dark)]);
  return Object.fromEntries(entries);
}

export const SANS = '"Helvetica Neue", Arial, "Liberation Sans", "PingFang SC", "Noto Sans CJK SC", sans-serif';
export const MONO = 'ui-monospace, Menlo, "Liberation Mono", "DejaVu Sans Mono", monospace';
