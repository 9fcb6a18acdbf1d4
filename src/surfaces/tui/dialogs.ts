import { spelledOut } from "../printable.ts";
import { PASTE_END, PASTE_START, pastedIn } from "./bursts.ts";
import { Gate } from "./gate.ts";
import { type Component, CURSOR_MARKER, fuzzyFilter, getKeybindings, Input, matchesKey, SelectList } from "./kit.ts";
import { clean, clip, hang, oneLine, spread, wrap } from "./text.ts";
import { accent, bad, bold, dim, LIST_THEME } from "./theme.ts";
import type { Choice, Heading, PickHeading } from "./ui.ts";
import type { TuiWords } from "./words.ts";

const LIST_ROWS = 10;

/** What a dialog needs of the screen that shows it. */
export interface Stage<Result> {
  words: TuiWords;
  rows(): number;
  redraw(): void;
  toDraft(data: string): void;
  close(result?: Result): void;
}

function isCancel(data: string): boolean {
  return getKeybindings().matches(data, "tui.select.cancel");
}

function framed({ title, detail = [], trouble }: Heading, body: string[], help: string, width: number): string[] {
  const lines = [
    ...wrap(clean(title), width - 2, bold),
    ...detail.flatMap((line) => wrap(spelledOut(line), width - 2)),
    ...(trouble ? wrap(clean(trouble), width - 2, bad) : []),
    ...(body.length > 0 ? ["", ...body] : []),
  ];
  const rule = dim("─".repeat(width));
  return [rule, ...hang(lines, " "), rule, dim(clip(` ${help}`, width))];
}

function newInput(): Input {
  return Object.assign(new Input({ prompt: accent("› ") }), { focused: true });
}

export function picker<Value>(heading: PickHeading<Value>, choices: Choice<Value>[], stage: Stage<Value>): Component {
  const filter = newInput();
  const gate = heading.wary ? new Gate(stage.redraw) : undefined;
  const items = choices.map(({ label, description }, index) => ({
    value: String(index),
    label: oneLine(label, 200),
    description: description && oneLine(description, 200),
  }));
  const listOf = (): SelectList => {
    const matches = fuzzyFilter(items, filter.getValue(), ({ label, description = "" }) => `${label} ${description}`);
    const theme = { ...LIST_THEME, noMatch: () => dim(stage.words.noMatch) };
    const rows = Math.max(3, Math.min(LIST_ROWS, stage.rows() - 12));
    const made = new SelectList(matches, rows, theme, { minPrimaryColumnWidth: 12, maxPrimaryColumnWidth: 44 });
    made.onSelect = ({ value }) => stage.close(choices[Number(value)]?.value);
    return made;
  };
  let list = listOf();
  list.setSelectedIndex(choices.findIndex(({ current }) => current));

  return {
    invalidate(): void {},
    render(width): string[] {
      gate?.shown();
      const query = filter.getValue() === "" ? [] : filter.render(width - 2);
      const help = gate && !gate.isOpen ? "" : stage.words.pickHelp;
      return framed(heading, [...query, ...list.render(width - 2)], help, width);
    },
    handleInput(data): void {
      const forList = (["up", "down", "pageUp", "pageDown", "confirm"] as const).some((name) =>
        getKeybindings().matches(data, `tui.select.${name}`),
      );
      if (gate && !gate.isOpen) {
        gate.shut();
        stage.toDraft(data);
      } else if (isCancel(data)) stage.close();
      else if (heading.pasted && data.startsWith(PASTE_START)) stage.close(heading.pasted(pastedIn(data)));
      else if (forList) list.handleInput(data);
      else {
        filter.handleInput(data);
        list = listOf();
      }
    },
  };
}

export function question(heading: Heading & { secret?: boolean; initial?: string }, stage: Stage<string>): Component {
  const input = newInput();
  input.handleInput(PASTE_START + clean(heading.initial ?? "") + PASTE_END);
  input.onSubmit = (value) => stage.close(value.trim());
  input.onEscape = () => stage.close();
  const masked = (width: number): string =>
    accent("› ") + "•".repeat(Math.min(input.getValue().length, width - 6)) + CURSOR_MARKER;
  return {
    invalidate(): void {},
    render: (width) =>
      framed(heading, heading.secret ? [masked(width)] : input.render(width - 2), stage.words.askHelp, width),
    handleInput: (data) => input.handleInput(data),
  };
}

export function waiting(title: string, stage: Stage<never>): Component {
  return {
    invalidate(): void {},
    render: (width) => framed({ title }, [], stage.words.waitHelp, width),
    handleInput: (data) => isCancel(data) && stage.close(),
  };
}

/** Scrolls through lines that are safe already. */
export function pager(draw: (width: number) => string[], stage: Stage<never>): Component {
  let top = 0;
  let drawn = { width: 0, lines: [] as string[] };
  const page = (): number => Math.max(1, stage.rows() - 2);
  return {
    invalidate(): void {},
    render(width): string[] {
      if (drawn.width !== width) drawn = { width, lines: draw(width) };
      const { lines } = drawn;
      top = Math.max(0, Math.min(top, lines.length - page()));
      const place = `${Math.min(lines.length, top + page())}/${lines.length}`;
      return [
        ...Array.from({ length: page() }, (_, row) => lines[top + row] ?? ""),
        dim("─".repeat(width)),
        dim(spread(` ${stage.words.pagerHelp}`, place, width - 1)),
      ];
    },
    handleInput(data): void {
      const far = drawn.lines.length;
      const moves = { up: -1, down: 1, pageUp: -page(), pageDown: page(), space: page(), home: -far, end: far };
      if (isCancel(data) || matchesKey(data, "q")) stage.close();
      for (const key of Object.keys(moves) as (keyof typeof moves)[]) if (matchesKey(data, key)) top += moves[key];
    },
    handleMouse({ wheelDelta }): { handled: true } | undefined {
      top += wheelDelta ?? 0;
      return wheelDelta ? { handled: true } : undefined;
    },
  };
}
