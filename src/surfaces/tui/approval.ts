import type { StepId } from "../../protocol/ids.ts";
import type { Decision } from "../../protocol/tool.ts";
import { awaitedApprovals, titleOf } from "../../state/queries.ts";
import type { Room } from "../../state/room.ts";
import type { Call } from "../../state/room-state.ts";
import { rowsOf } from "../../views/diff.ts";
import { reasonOf } from "../../views/words.ts";
import { spelledOut } from "../printable.ts";
import { drawDiff } from "./diff.ts";
import { Gate } from "./gate.ts";
import type { Action } from "./keys.ts";
import { matchesKey } from "./kit.ts";
import type { Screen } from "./screen.ts";
import { clip, hang, spread, wrap } from "./text.ts";
import { accent, bold, dim, plain, warn } from "./theme.ts";

const DECISIONS = { allow: "once", always: "always", deny: "deny" } as const satisfies Partial<
  Record<Action, Decision>
>;
type Answer = keyof typeof DECISIONS;

function inFull(text: string): string {
  return spelledOut(text.replaceAll("\r\n", "\n")).replaceAll("\t", "    ");
}

/**
 * The oldest approval that waits. It never has the focus, and no letter or digit answers it: those belong to the draft.
 * Chords answer it, and arrows and Enter while the draft is empty, but only once it has been seen.
 */
export class ApprovalCard {
  readonly #screen: Screen;
  readonly #room: Room;
  readonly #gate: Gate;
  #shown: StepId | undefined;
  #selected = 0;
  #body = { width: 0, lines: [] as string[] };

  constructor(screen: Screen, room: Room) {
    this.#screen = screen;
    this.#room = room;
    this.#gate = new Gate(() => screen.tui.requestRender());
  }

  get #call(): Call | undefined {
    return awaitedApprovals(this.#room.snapshot().state)[0];
  }

  /** The card is out of sight, or the user's mind is on something else. */
  disarm(): void {
    this.#gate.shut();
  }

  render(width: number, rows: number, drafting: boolean): string[] {
    const call = this.#call;
    if (call?.id !== this.#shown) {
      [this.#shown, this.#selected, this.#body] = [call?.id, 0, { width: 0, lines: [] }];
      this.#gate.shut();
    }
    if (!call) return [];
    this.#gate.shown();

    const { words, keys, language } = this.#screen;
    const inner = width - 4;
    const { consent } = call.traits ?? {};
    const [reason, grants] = consent ? [reasonOf(consent, language), consent.grants] : ["", []];
    const live = this.#gate.isOpen;
    const labels = { allow: words.approval.once, always: words.approval.always(grants), deny: words.approval.deny };
    const options = answersFor(call).flatMap((answer, index) => {
      const chosen = live && !drafting && index === this.#selected;
      const [first = "", ...rest] = wrap(inFull(labels[answer]), inner - 12, chosen ? accent : live ? plain : dim);
      const line = spread(first, dim(keys.labels(answer)[0] ?? ""), Math.min(inner - 2, 70));
      return hang([rest.length > 0 || first.length > 60 ? first : line, ...rest], chosen ? accent("→ ") : "  ");
    });
    const title = wrap(inFull(words.approval.title(call.executor, reason)), inner, warn).slice(0, 3);

    if (this.#body.width !== inner) this.#body = { width: inner, lines: drawBody(call, inner) };
    const body = this.#body.lines;
    const space = Math.max(2, rows - title.length - options.length - 3);
    const hidden = `… ${words.moreLines(body.length - space + 1)} (${keys.hint("expand", words.does.expand) ?? ""})`;
    const shown = body.length <= space ? body : [...body.slice(0, space - 1), warn(hidden)];
    const help = live && !drafting ? dim(clip(words.approval.choose, inner)) : "";
    return hang([...title, ...shown, "", ...options, help], ` ${warn("▌")} `, ` ${warn("▌")} `);
  }

  /** True if the key was the card's. */
  handleInput(data: string, action: Action | undefined, drafting: boolean): boolean {
    const call = this.#call;
    if (!call || call.id !== this.#shown) return false;
    const answers = answersFor(call);
    const move = drafting ? 0 : Number(matchesKey(data, "down")) - Number(matchesKey(data, "up"));
    const answer =
      answers.find((one) => one === action) ??
      (!drafting && matchesKey(data, "enter") ? answers[this.#selected] : undefined);

    if (action === "expand") {
      this.disarm();
      void this.#screen.page((width) => hang(drawBody(call, width - 2), " "));
    } else if (move !== 0) this.#selected = (this.#selected + move + answers.length) % answers.length;
    else if (answer && this.#gate.isOpen)
      this.#room.send({ type: "approve", id: call.id, decision: DECISIONS[answer] });
    else {
      this.disarm();
      return answer !== undefined;
    }
    return true;
  }
}

function answersFor({ traits }: Call): Answer[] {
  return traits?.consent?.grants.length ? ["allow", "always", "deny"] : ["allow", "deny"];
}

function drawBody(call: Call, width: number): string[] {
  const preview = call.traits?.consent?.preview;
  return [...wrap(inFull(titleOf(call)), width, bold), ...(preview ? drawDiff(rowsOf(inFull(preview)), width) : [])];
}
