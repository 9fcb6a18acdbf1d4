import type { IBufferCell, Terminal } from "@xterm/headless";
import { chromium } from "playwright-core";

const [CELL_WIDTH, CELL_HEIGHT, MARGIN] = [9, 20, 18];
const [PAPER, INK] = ["#1b1c23", "#dcdde4"];
const COLOURS = ["#1b1c23", "#f07f8a", "#8fcf8f", "#e8c57a", "#86aef5", "#e59ad4", "#74cdd3", INK];
/** Terminals draw these themselves, so that they join up: left, top, width and height within the cell. */
const STROKES: Record<string, number[]> = {
  "─": [0, 10, 9, 1],
  "━": [0, 9, 9, 3],
  "│": [4, 0, 1, 20],
  "┃": [3, 0, 3, 20],
  "▌": [0, 0, 4, 20],
};

function drawCell(cell: IBufferCell, column: number, row: number): string {
  const [x, y, text] = [column * CELL_WIDTH, row * CELL_HEIGHT, cell.getChars()];
  const colour = cell.isFgDefault() ? INK : (COLOURS[cell.getFgColor() % 8] ?? INK);
  const paint = `fill="${cell.isInverse() ? PAPER : colour}" opacity="${cell.isDim() ? 0.55 : 1}"`;
  const width = cell.getWidth() * CELL_WIDTH;
  const back = cell.isInverse()
    ? `<rect x="${x}" y="${y}" width="${width}" height="${CELL_HEIGHT}" fill="${colour}"/>`
    : "";
  const [left = 0, top = 0, across, down] = STROKES[text] ?? [];
  if (across) return `<rect x="${x + left}" y="${y + top}" width="${across}" height="${down}" ${paint}/>`;
  const style = [
    cell.isBold() && 'font-weight="bold"',
    cell.isItalic() && 'font-style="italic"',
    cell.isUnderline() && 'text-decoration="underline"',
    cell.isStrikethrough() && 'text-decoration="line-through"',
    cell.getWidth() === 2 && 'font-size="16.5"',
  ].filter(Boolean);
  const glyph = `<text x="${x + width / 2}" y="${y + 15}" ${paint} ${style.join(" ")}>${text.replace(/[<&]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</text>`;
  return back + (text.trim() === "" ? "" : glyph);
}

/** The emulator's screen as it is at this moment, cell for cell. */
export function screenAsSvg({ buffer: { active }, cols, rows }: Terminal): string {
  const cells = Array.from({ length: rows * cols }, (_, index) => {
    const [row, column] = [Math.floor(index / cols), index % cols];
    const cell = active.getLine(active.baseY + row)?.getCell(column);
    return cell ? drawCell(cell, column, row) : "";
  });
  const cursor = `<rect x="${active.cursorX * CELL_WIDTH}" y="${active.cursorY * CELL_HEIGHT + 1}" width="2" height="18" fill="${INK}"/>`;
  const [width, height] = [cols * CELL_WIDTH + 2 * MARGIN, rows * CELL_HEIGHT + 2 * MARGIN];
  return `<svg width="${width}" height="${height}" font-family="DejaVu Sans Mono, Noto Sans Mono CJK SC, monospace" font-size="15" text-anchor="middle">
<rect width="100%" height="100%" rx="10" fill="${PAPER}"/><g transform="translate(${MARGIN} ${MARGIN})">${cells.join("")}${cursor}</g></svg>`;
}

export async function photograph(html: string, path: string, scale = 2): Promise<void> {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  try {
    const page = await browser.newPage({ deviceScaleFactor: scale });
    await page.setContent(`<body style="margin:0"><div style="width:max-content;line-height:0">${html}</div>`);
    await page.locator("div").first().screenshot({ path, omitBackground: true });
  } finally {
    await browser.close();
  }
}
