import { PLACEHOLDERS } from "../../views/prompt.ts";
import type { Outgoing } from "./prompt.ts";
import type { Screen } from "./screen.ts";
import { clean, clip, hang, oneLine, shortPath, wrap } from "./text.ts";
import { accent, bold, dim } from "./theme.ts";

/** The top of every conversation. */
export function drawBanner(workspace: string, lines: readonly string[], width: number): string[] {
  return [
    "",
    clip(` ${accent("✿")} ${bold("Posy")}  ${dim(shortPath(workspace))}`, width),
    ...lines.flatMap((line) => hang(wrap(clean(line), width - 4, dim), "   ")),
  ];
}

/** The screen while no room is open. The editor is live already, and what is said here is said to the next room. */
export class Lobby {
  readonly notes: string[] = [];
  readonly said: Outgoing[] = [];
  readonly #screen: Screen;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  handleInput(data: string): void {
    const { prompt, keys } = this.#screen;
    const action = keys.actionOf(data);
    prompt.onSubmit = (text) => text !== "" && this.said.push(prompt.outgoing(text));
    if (action === "stop") for (const draft of this.said.splice(0).reverse()) prompt.prepend(draft);
    else if (action === "clear" && !prompt.isEmpty) prompt.setText("");
    else if ((action === "clear" || action === "quit") && prompt.isEmpty) this.leave();
    else prompt.handleInput(data);
  }

  /** A room may be half open, and whoever opens it closes it on this signal. */
  leave(): void {
    process.kill(process.pid, "SIGINT");
  }

  draw(width: number, dialog?: readonly string[]): string[] {
    const { prompt, words, language } = this.#screen;
    const waiting = [...this.said.map(({ text }) => text), ...(dialog && !prompt.isEmpty ? [prompt.getText()] : [])];
    const above = [
      ...drawBanner(process.cwd(), [words.tagline], width),
      ...this.notes.flatMap((note) => ["", ...hang(wrap(clean(note), width - 4), "   ")]),
      ...waiting.flatMap((text) => ["", ` ${accent("›")} ${bold(oneLine(text, width - 4))}`]),
      "",
    ];
    // The editor stands where the room will have it. A question stands under the banner, where the eye is.
    const below = dialog ?? [...prompt.draw(width, PLACEHOLDERS[language].idle), "", ""];
    const space = Math.max(0, this.#screen.rows() - below.length);
    const gap = dialog ? [] : Array.from({ length: space - above.length }, () => "");
    return [...above.slice(Math.max(0, above.length - space)), ...gap, ...below];
  }
}
