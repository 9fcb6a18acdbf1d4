import type { CommandOf } from "../../protocol/commands.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { Room } from "../../state/room.ts";
import { isWorking } from "../../views/prompt.ts";
import { ApprovalCard } from "./approval.ts";
import { Attaching } from "./attaching.ts";
import { Completion } from "./completion.ts";
import { detachableExecutor } from "./footer.ts";
import type { Action } from "./keys.ts";
import { isKeyRepeat, matchesKey } from "./kit.ts";
import { commandIn, withOwnCommands } from "./own-commands.ts";
import type { Outgoing } from "./prompt.ts";
import { Remarks } from "./remarks.ts";
import type { Screen } from "./screen.ts";
import type { LocalCommand } from "./ui.ts";

export interface ControlOptions {
  room: Room;
  commands?: LocalCommand[];
  /** Esc leaves unread remarks in the queue, where it would otherwise return them to the editor. */
  escKeepsQueue?: boolean;
  /** The room lives in another process, so leaving ends nothing. */
  hosted?: boolean;
}

/** What the keys need of the conversation around them. */
export interface Surroundings {
  toggleFolds(): void;
  fail(message: string): void;
  said(): void;
}

/** Turns keys into edits of the draft and commands to the room. */
export class Controls {
  readonly remarks: Remarks;
  readonly approval: ApprovalCard;
  /** An answer to the last key. */
  flash: string | undefined;
  readonly #screen: Screen;
  readonly #room: Room;
  readonly #around: Surroundings;
  readonly #completion: Completion;
  readonly #attaching: Attaching;
  readonly #commands: LocalCommand[];
  readonly #options: ControlOptions;
  #askedToLeave = false;

  constructor(screen: Screen, options: ControlOptions, around: Surroundings) {
    const { room, commands = [] } = options;
    this.#screen = screen;
    this.#room = room;
    this.#around = around;
    this.#options = options;
    this.#commands = withOwnCommands(commands, screen, room);
    this.#attaching = new Attaching(screen, room, (message) => {
      this.flash = message;
    });
    const { prompt } = screen;
    this.#completion = new Completion(
      () => room.snapshot().state,
      this.#commands,
      (text) => this.#attaching.fromPath(text),
    );
    prompt.setAutocompleteProvider(this.#completion);
    prompt.onPaste = (text) => this.#attaching.fromPath(text);
    prompt.onSubmit = (text) => this.submit(prompt.outgoing(text));
    this.remarks = new Remarks(room, screen);
    this.approval = new ApprovalCard(screen, room);
  }

  handleInput(data: string): void {
    const { prompt } = this.#screen;
    const confirmsLeaving = this.#askedToLeave;
    [this.flash, this.#askedToLeave] = [undefined, false];
    const action = this.#screen.keys.actionOf(data);
    // A list that lags behind quick typing would swallow the Enter.
    if (matchesKey(data, "enter") && prompt.isShowingAutocomplete() && this.#completion.lagsBehind(prompt))
      prompt.handleInput("\x1b");
    // One press has one effect: while the list of completions is open, these keys are the list's.
    if (prompt.isShowingAutocomplete() && (["escape", "tab", "up"] as const).some((key) => matchesKey(data, key)))
      prompt.handleInput(data);
    else if (this.approval.handleInput(data, action, !prompt.isEmpty)) return;
    else if (action === "stop" && isKeyRepeat(data)) return;
    else if (!action || !this.#perform(action, data, confirmsLeaving)) prompt.handleInput(data);
  }

  /** False if the action means nothing just now, which leaves its key to the editor. */
  #perform(action: Action, data: string, confirmsLeaving: boolean): boolean {
    const { remarks } = this;
    const { state } = this.#room.snapshot();
    const { prompt, words } = this.#screen;
    const atWork = !this.#options.hosted && (!state.idle || state.calls.size > 0);
    switch (action) {
      case "stop":
        this.#stop();
        return true;
      case "followUp":
        if (matchesKey(data, "tab") && (!isWorking(state) || /^[/!]/.test(prompt.getText()))) return false;
        this.#submitAs({ as: { kind: "supplement", afterwards: true } });
        return true;
      case "sendNow":
        if (!prompt.isEmpty) this.#submitAs({ as: { kind: "supplement" }, now: true });
        else if (!remarks.promoteLast()) this.flash = words.nothingUnread;
        return true;
      case "background": {
        const executor = detachableExecutor(state);
        if (executor) this.#room.send({ type: "background", target: executor.name });
        return executor !== undefined;
      }
      case "overrule":
      case "overruleAs":
        this.#attempt(async () => {
          if (!(await remarks.overrule(action === "overruleAs"))) this.flash = words.nothingToOverrule;
        });
        return true;
      case "recall":
        if (remarks.unread.length === 0 || (matchesKey(data, "up") && !prompt.isEmpty)) return false;
        remarks.recall();
        return true;
      case "queue":
        if (remarks.unread.length === 0) this.flash = words.nothingUnread;
        else this.#attempt(() => remarks.manageQueue());
        return true;
      case "expand":
        this.#around.toggleFolds();
        return true;
      case "externalEditor":
        this.#attempt(async () => {
          const { editExternally } = await import("./external-editor.ts");
          const draft = prompt.draftOf();
          prompt.replace({ ...draft, text: await editExternally(this.#screen, draft.text) });
        });
        return true;
      case "pasteImage":
        this.#attempt(() => this.#attaching.fromClipboard());
        return true;
      case "clear":
        if (!prompt.isEmpty) this.#clearDraft();
        else if (atWork && !state.idle && !confirmsLeaving) this.#stop();
        else this.#leave(confirmsLeaving, atWork);
        return true;
      case "quit":
        if (prompt.isEmpty) this.#leave(confirmsLeaving || !atWork, atWork);
        return prompt.isEmpty;
      case "suspend":
        this.#screen.suspend();
        return true;
      default:
        return false;
    }
  }

  /** The stop comes first, so that nothing unread is read while it is being taken back. */
  #stop(): void {
    const { idle, calls } = this.#room.snapshot().state;
    if (idle && calls.size === 0) return;
    if (!idle) this.#room.send({ type: "stop", scope: "turn" });
    if (!this.#options.escKeepsQueue) this.remarks.recall();
  }

  #leave(confirmed: boolean, atWork: boolean): void {
    const { words } = this.#screen;
    if (confirmed) this.#screen.leave();
    else [this.flash, this.#askedToLeave] = [atWork ? words.againToLeaveWork : words.againToLeave, true];
  }

  /** Up brings it back. */
  #clearDraft(): void {
    const { prompt } = this.#screen;
    prompt.addToHistory(prompt.getExpandedText());
    prompt.setText("");
  }

  #submitAs(how: Pick<CommandOf<"say">, "as" | "now">): void {
    const draft = this.#screen.prompt.outgoing();
    this.#screen.prompt.setText("");
    // A command is a command by whichever key it is sent.
    this.submit(draft, /^!|^\/[a-z]+(\s|$)/.test(draft.text) ? undefined : how);
  }

  submit(draft: Outgoing, how?: Pick<CommandOf<"say">, "as" | "now">): void {
    if (draft.text === "") return;
    const local = commandIn(draft, this.#commands);
    if (local?.run) this.#attempt(async () => local.run?.(draft.text.replace(/^\S+\s*/, ""), this.#screen));
    else this.remarks.say(draft, local ? { as: { kind: "delegate" } } : how);
    this.#screen.prompt.addToHistory(draft.text);
    this.#around.said();
  }

  #attempt(work: () => Promise<void>): void {
    work()
      .catch((error) => this.#around.fail(messageOf(error)))
      .finally(() => {
        this.approval.disarm();
        this.#screen.tui.requestRender();
      });
  }
}
