import type { CommandOf, Draft } from "../../protocol/commands.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { Room } from "../../state/room.ts";
import { ApprovalCard } from "./approval.ts";
import { Completion } from "./completion.ts";
import { detachableExecutor, isWorking } from "./footer.ts";
import { showHelp } from "./help.ts";
import type { Action } from "./keys.ts";
import { isKeyRepeat, matchesKey } from "./kit.ts";
import { Prompt } from "./prompt.ts";
import { Remarks } from "./remarks.ts";
import type { Screen } from "./screen.ts";
import type { LocalCommand } from "./ui.ts";

export interface ControlOptions {
  room: Room;
  commands?: LocalCommand[];
  /** Esc leaves unread remarks in the queue, where it would otherwise return them to the editor. */
  escKeepsQueue?: boolean;
}

/** What the keys need of the conversation around them. */
export interface Surroundings {
  toggleFolds(): void;
  fail(message: string): void;
  said(): void;
}

/** Turns keys into edits of the draft and commands to the room. */
export class Controls {
  readonly prompt: Prompt;
  readonly remarks: Remarks;
  readonly approval: ApprovalCard;
  /** An answer to the last key. */
  flash: string | undefined;
  readonly #screen: Screen;
  readonly #room: Room;
  readonly #around: Surroundings;
  readonly #commands: LocalCommand[];
  readonly #escKeepsQueue: boolean;
  #askedToLeave = false;

  constructor(screen: Screen, { room, commands = [], escKeepsQueue = false }: ControlOptions, around: Surroundings) {
    this.#screen = screen;
    this.#room = room;
    this.#around = around;
    this.#escKeepsQueue = escKeepsQueue;
    this.#commands = [
      {
        name: "help",
        help: { en: "keys and commands", zh: "按键和命令" },
        run: () => showHelp(screen, this.#commands),
      },
      ...commands,
      { name: "quit", help: { en: "leave Posy", zh: "退出 Posy" }, run: () => screen.leave() },
      { name: "exit", help: { en: "leave Posy", zh: "退出 Posy" }, run: () => screen.leave() },
    ];
    this.prompt = new Prompt(screen.tui);
    this.prompt.setAutocompleteProvider(new Completion(() => room.snapshot().state, this.#commands));
    this.prompt.onSubmit = (text) => this.#submit(this.prompt.draftOf(text));
    this.remarks = new Remarks(room, this.prompt, screen);
    this.approval = new ApprovalCard(screen, room);
  }

  handleInput(data: string): void {
    const { prompt } = this;
    const confirmsLeaving = this.#askedToLeave;
    [this.flash, this.#askedToLeave] = [undefined, false];
    const action = this.#screen.keys.actionOf(data);
    // One press has one effect: while the list of completions is open, these keys are the list's.
    if (prompt.isShowingAutocomplete() && (["escape", "tab", "up"] as const).some((key) => matchesKey(data, key)))
      prompt.handleInput(data);
    else if (this.approval.handleInput(data, action, !prompt.isEmpty)) return;
    else if (action === "stop" && isKeyRepeat(data)) return;
    else if (!action || !this.#perform(action, data, confirmsLeaving)) prompt.handleInput(data);
  }

  isLocal(draft: Draft): boolean {
    return this.#localCommand(draft) !== undefined;
  }

  #localCommand({ text, pasted }: Draft): LocalCommand | undefined {
    const [whole, name] = (!pasted && /^\/([a-z]+)(?:\s+|$)/.exec(text)) || [];
    return this.#commands.find((command) => command.name === name && (!command.bareOnly || whole === text));
  }

  /** False if the action means nothing just now, which leaves its key to the editor. */
  #perform(action: Action, data: string, confirmsLeaving: boolean): boolean {
    const { prompt, remarks } = this;
    const { state } = this.#room.snapshot();
    const { words } = this.#screen;
    const atWork = !state.idle || state.calls.size > 0;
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
          prompt.replace(await editExternally(this.#screen, prompt.draftOf().text));
        });
        return true;
      case "clear":
        if (!prompt.isEmpty) this.#clearDraft();
        else if (!state.idle && !confirmsLeaving) this.#stop();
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
    if (!this.#escKeepsQueue) this.remarks.recall();
  }

  #leave(confirmed: boolean, atWork: boolean): void {
    const { words } = this.#screen;
    if (confirmed) this.#screen.leave();
    else [this.flash, this.#askedToLeave] = [atWork ? words.againToLeaveWork : words.againToLeave, true];
  }

  /** Up brings it back. */
  #clearDraft(): void {
    this.prompt.addToHistory(this.prompt.getExpandedText());
    this.prompt.setText("");
  }

  #submitAs(how: Pick<CommandOf<"say">, "as" | "now">): void {
    const draft = this.prompt.draftOf();
    this.prompt.setText("");
    this.#submit(draft, how);
  }

  #submit(draft: Draft, how?: Pick<CommandOf<"say">, "as" | "now">): void {
    if (draft.text === "") return;
    const local = this.#localCommand(draft);
    if (local) this.#attempt(async () => local.run(draft.text.slice(local.name.length + 1).trim(), this.#screen));
    else this.remarks.say(draft, how);
    this.prompt.addToHistory(draft.text);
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
