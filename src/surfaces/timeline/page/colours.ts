import { COLOURS, paletteOf } from "../palette.ts";

/** Set on the timeline's root. Each follows the `color-scheme` of the page around it. */
export const COLOUR_VARIABLES: Record<string, string> = Object.fromEntries(
  Object.entries(COLOURS).map(([name, [light, dark]]) => [`--tl-${name}`, `light-dark(${light}, ${dark})`]),
);

export const PALETTE = paletteOf((name) => `var(--tl-${name})`);
