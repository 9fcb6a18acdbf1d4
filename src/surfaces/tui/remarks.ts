import type { CommandOf } from "../../protocol/commands.ts";
import type { RoomEvent } from "../../protocol/events.ts";
import type { RemarkId } from "../../protocol/ids.ts";
import type { Room } from "../../state/room.ts";
import type { Remark } from "../../state/room-state.ts";
import { likelyOverruling, OVERRULINGS, unreadRemarks } from "../../views/queue.ts";
import { nameTaking, receiptOf } from "../../views/receipt.ts";
import { VIEW_WORDS } from "../../views/words.ts";
import type { Outgoing, Prompt } from "./prompt.ts";
import type { Screen } from "./screen.ts";

const REMEMBERED_DRAFTS = 100;

/** Carries words between the editor and the room. They return to the editor only when the room says that it let go. */
export class Remarks {
  readonly #room: Room;
  readonly #prompt: Prompt;
  readonly #screen: Screen;
  /** What was said here of late, as it was drafted. */
  readonly #drafts = new Map<RemarkId, Outgoing>();
  readonly #recalling = new Set<RemarkId>();

  constructor(room: Room, screen: Screen) {
    this.#room = room;
    this.#prompt = screen.prompt;
    this.#screen = screen;
  }

  get unread(): Remark[] {
    return unreadRemarks(this.#room.snapshot().state);
  }

  get #last(): Remark | undefined {
    const { remarks, lastRemark = "" } = this.#room.snapshot().state;
    return remarks.get(lastRemark);
  }

  say(draft: Outgoing, how: Pick<CommandOf<"say">, "as" | "now"> = {}): void {
    // Short enough to type after /withdraw, and unlikely to be another client's.
    const id = `t${Math.random().toString(36).slice(2, 8)}`;
    this.#drafts.set(id, draft);
    this.#room.send({ type: "say", id, ...draft, ...how });
    for (const old of [...this.#drafts.keys()].slice(0, -REMEMBERED_DRAFTS)) this.#drafts.delete(old);
  }

  /** The last goes first, because each returns to the top of the editor. */
  recall(remarks = this.unread): void {
    for (const { id, readBy } of remarks.toReversed()) {
      if (readBy.length > 0) continue;
      this.#recalling.add(id);
      this.#room.send({ type: "withdraw", id });
    }
  }

  hear(event: RoomEvent): void {
    const { remarks } = this.#room.snapshot().state;
    if (event.type === "withdrawn" && this.#recalling.delete(event.remark)) {
      const remark = remarks.get(event.remark);
      const images = remark?.images?.map(({ name = "image", data }) => ({ name, data }));
      if (remark?.readBy.length === 0)
        this.#prompt.prepend({ ...this.#drafts.get(remark.id), text: remark.text, images });
    }
    if (event.type === "error" && event.id !== undefined) {
      this.#recalling.delete(event.id);
      const refused = remarks.has(event.id) ? undefined : this.#drafts.get(event.id);
      if (refused) this.#prompt.prepend(refused);
    }
  }

  promoteLast(): boolean {
    const last = this.unread.toSorted((one, other) => one.number - other.number).at(-1);
    if (last) this.#room.send({ type: "promote", id: last.id });
    return last !== undefined;
  }

  /** Takes the likeliest other reading at once, or else lets the user choose. False if nothing has a verdict. */
  async overrule(choose: boolean): Promise<boolean> {
    const remark = this.#last;
    if (!remark || remark.withdrawn) return false;
    const { words, language } = this.#screen;
    const as =
      (choose ? undefined : likelyOverruling(this.#room.snapshot().state, remark)) ??
      (await this.#screen.pick(
        { title: `${words.overruleTitle}: ${remark.text.slice(0, 60)}` },
        OVERRULINGS.map((act) => ({ value: act, label: nameTaking(act, VIEW_WORDS[language]) })),
      ));
    if (as) this.#room.send({ type: "overrule", id: remark.id, as });
    return true;
  }

  async manageQueue(): Promise<void> {
    const { words } = this.#screen;
    const { state } = this.#room.snapshot();
    const remark = await this.#screen.pick(
      { title: words.queue.title },
      this.unread.map((one) => ({ value: one, label: one.text, description: receiptOf(one, state) })),
    );
    if (!remark) return;
    const { id } = remark;
    const act = await this.#screen.pick({ title: remark.text.slice(0, 60) }, [
      { label: words.queue.now, value: () => this.#room.send({ type: "promote", id }) },
      { label: words.queue.first, value: () => this.#room.send({ type: "reorder", id }) },
      { label: words.queue.edit, value: () => this.recall([remark]) },
      { label: words.queue.remove, value: () => this.#room.send({ type: "withdraw", id }) },
    ]);
    act?.();
  }
}
