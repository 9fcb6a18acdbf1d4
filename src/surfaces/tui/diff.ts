import type { DiffRow } from "../../views/diff.ts";
import { hang, wrap } from "./text.ts";
import { bad, bold, dim, good, type Paint, plain } from "./theme.ts";

function paintOf(mark: string | undefined): Paint {
  return mark === "+" ? good : mark === "-" ? bad : plain;
}

export function drawDiffLine(line: string): string {
  return paintOf(line[0])(line);
}

export function diffStat(rows: DiffRow[]): string {
  const count = (mark: string): number => rows.filter(({ kind }) => kind === mark).length;
  return [count("+") > 0 && good(`+${count("+")}`), count("-") > 0 && bad(`−${count("-")}`)].filter(Boolean).join(" ");
}

/** The rows' text must be safe already. */
export function drawDiff(rows: DiffRow[], width: number): string[] {
  const digits = String(rows.reduce((most, { number = 0 }) => Math.max(most, number), 0)).length;
  return rows.flatMap(({ kind, number, text }, index) => {
    if (kind === "file") return [...(index > 0 ? [""] : []), ...wrap(text, width, bold)];
    if (kind === "gap") return [dim("⋮".padStart(digits))];
    if (kind === "other") return wrap(text, width, dim);
    const paint = kind === " " ? dim : paintOf(kind);
    return hang(wrap(text, width - digits - 3, paint), `${dim(String(number).padStart(digits))} ${paint(kind)} `);
  });
}
