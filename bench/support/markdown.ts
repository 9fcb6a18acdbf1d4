import { cpus } from "node:os";

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replace(/\s+/g, " ").replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

/** A whole number, or one decimal place below 10. */
export function figure(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 });
}

export function machine(): string {
  return `${cpus().length} cores of ${cpus()[0]?.model.trim()}, Node ${process.versions.node}`;
}
