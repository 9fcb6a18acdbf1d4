import type { Language } from "../../protocol/settings.ts";

export interface Choice<Value> {
  value: Value;
  label: string;
  description?: string;
  /** The list opens on it. */
  current?: boolean;
}

export interface Heading {
  title: string;
  /** Lines shown under the title. */
  detail?: string[];
  /** What went wrong last time. */
  trouble?: string;
}

export interface PickHeading<Value> extends Heading {
  /** The user did not ask for it, so keys go on to the draft until it has been on the screen long enough to be seen. */
  wary?: boolean;
  /** Makes a paste an answer, where it would otherwise filter the list. */
  pasted?(text: string): Value;
}

/** What a local command, or the first run, may do on the screen. Each resolves with undefined if the user backs out. */
export interface Ui {
  readonly language: Language;
  /** The user has typed something that no room has yet. */
  readonly isDrafting: boolean;
  /** Adds a note to the conversation. It is not stored. */
  print(text: string): void;
  pick<Value>(heading: PickHeading<Value>, choices: Choice<Value>[]): Promise<Value | undefined>;
  ask(heading: Heading & { secret?: boolean; initial?: string }): Promise<string | undefined>;
  wait<Result>(title: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined>;
  /** Gives the whole screen to lines that are safe already, until the user closes it. */
  page(draw: (width: number) => string[]): Promise<void>;
  /** Ends the conversation on this screen. */
  leave(): void;
}

/** A slash command that the terminal runs by itself. */
export interface LocalCommand {
  name: string;
  /** What users of other agents type for it. */
  aliases?: string[];
  args?: string;
  help: Record<Language, string>;
  /** It only gives a screen to the room's command of that name: with arguments, the words go to the room. */
  bareOnly?: boolean;
  /** Without it, the words go to an executor as a task: that is how a skill is called. */
  run?(rest: string, ui: Ui): void | Promise<void>;
}
