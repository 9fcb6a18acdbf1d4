const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const PLUMBING = /^(index |Index: |(new|deleted) file mode |={10}|--- |\+\+\+ |\\ )/;

export interface DiffRow {
  kind: "+" | "-" | " " | "file" | "gap" | "other";
  number?: number;
  text: string;
}

/** Numbers the lines of a unified diff. It may have been cut short, or have other text around it, and all is kept. */
export function rowsOf(diff: string): DiffRow[] {
  const rows: DiffRow[] = [];
  let [before, after, leftBefore, leftAfter] = [0, 0, 0, 0];
  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const hunk = HUNK.exec(line);
    const kind = line[0];
    if (hunk) {
      [before, leftBefore, after, leftAfter] = [
        Number(hunk[1]),
        Number(hunk[2] ?? 1),
        Number(hunk[3]),
        Number(hunk[4] ?? 1),
      ];
      if (rows.at(-1)?.number !== undefined) rows.push({ kind: "gap", text: "" });
    } else if (leftBefore + leftAfter > 0 && (kind === "+" || kind === "-" || kind === " ")) {
      rows.push({ kind, number: kind === "-" ? before : after, text: line.slice(1) });
      if (kind !== "+") [before, leftBefore] = [before + 1, leftBefore - 1];
      if (kind !== "-") [after, leftAfter] = [after + 1, leftAfter - 1];
    } else if (line.startsWith("diff --git ")) rows.push({ kind: "file", text: line.replace(/^.* "?b\//, "") });
    else if (!PLUMBING.test(line)) rows.push({ kind: "other", text: line });
  }
  return rows;
}
