import type { RemarkId } from "../../protocol/ids.ts";
import type { Snapshot } from "../../state/room.ts";
import type { Item, RemarkItem, Transcript } from "../../views/transcript.ts";
import { drawAnswers, drawItem, type Pen } from "./draw-item.ts";
import { type Component, ScrollView } from "./kit.ts";
import type { DrawMarkdown } from "./markdown.ts";
import type { Screen } from "./screen.ts";
import { wrap } from "./text.ts";

/** How far back a search reaches, in lines. */
const SEARCHED_LINES = 20_000;

interface Drawn {
  key: string;
  lines: string[];
  markdowns: DrawMarkdown[];
}

/** A question is on the screen once, and the strip says that it waits. */
function goesWithoutSaying(item: Item, previous?: Item): boolean {
  if (item.kind === "call") return item.title === "Ask the user" && item.state !== "failed";
  return (
    item.kind === "note" && item.about === "needs-you" && previous?.kind === "note" && previous.about === "question"
  );
}

/**
 * The conversation. Only a window of it is ever drawn: the last screens, and earlier ones as the user scrolls to them,
 * so that a frame costs the same in a room of any length.
 */
export class Log implements Component {
  readonly view = new ScrollView(this, { follow: "end", primary: true });
  unfolded = false;
  readonly #screen: Screen;
  readonly #transcript: Transcript;
  readonly #snapshot: () => Snapshot;
  readonly #banner: (width: number) => string[];
  #drawn = new Map<Item, Drawn>();
  #first = 0;
  #newMarkdown: (() => DrawMarkdown) | undefined;
  #loading: Promise<void> | undefined;

  constructor(screen: Screen, transcript: Transcript, snapshot: () => Snapshot, banner: (width: number) => string[]) {
    this.#screen = screen;
    this.#transcript = transcript;
    this.#snapshot = snapshot;
    this.#banner = banner;
  }

  invalidate(): void {
    this.#drawn.clear();
  }

  /** Until the parser is here, Markdown is drawn as plain text. */
  loadMarkdown(): void {
    this.#loading ??= import("./markdown.ts").then(({ newMarkdown }) => {
      this.#newMarkdown = newMarkdown;
      this.invalidate();
      this.#screen.tui.requestRender();
    });
  }

  render(width: number): string[] {
    const { items } = this.#transcript;
    const { view } = this;
    const rows = this.#screen.rows();
    const following = view.isFollowingEnd;
    const kept = new Map<Item, Drawn>();
    const blocks: string[][] = [];
    let next = items.length - 1;
    const takeWhile = (isWanted: (taken: number) => boolean): number => {
      let taken = 0;
      for (; next >= -1 && isWanted(taken); next--) {
        const item = items[next];
        const block = item ? this.#draw(item, width, kept) : this.#banner(width);
        blocks.push(block);
        taken += block.length;
      }
      return taken;
    };

    const height = following ? takeWhile((taken) => taken < 3 * rows) : takeWhile(() => next >= this.#first);
    const above = following ? Number.POSITIVE_INFINITY : view.scrollTop;
    const searching = this.#screen.tui.hasOverlay();
    const added = takeWhile((taken) => (searching ? height + taken < SEARCHED_LINES : above + taken < 2 * rows));
    if (added > 0 && !following) {
      view.updateLayout(height + added + 1, view.viewportHeight, () => this.#screen.tui.requestRender());
      view.scrollTo(above + added);
    }
    this.#first = next + 1;
    this.#drawn = kept;
    return [...blocks.reverse().flat(), ""];
  }

  /** The remarks that stand at the very foot of the screen. */
  justSaid(): RemarkId[] {
    const last = this.view.isFollowingEnd ? this.#transcript.items.slice(-3) : [];
    const from = last.findLastIndex((item) => item.kind !== "remark" || item.answers.length > 0) + 1;
    return last.slice(from).flatMap((item) => (item.kind === "remark" ? item.id : []));
  }

  /** Reception's answers to a remark, if later work has pushed them out of sight. */
  answersOutOfSight(item: RemarkItem, width: number, sightRows: number): string[] {
    const { items } = this.#transcript;
    let below = 0;
    for (let index = items.length - 1; index > item.index && below < sightRows; index--)
      below += this.#drawn.get(items[index] as Item)?.lines.length ?? 0;
    return below < sightRows ? [] : drawAnswers(item, this.#pen(width, []));
  }

  #draw(item: Item, width: number, kept: Map<Item, Drawn>): string[] {
    const { settings, executors } = this.#snapshot().state;
    const key = `${item.version} ${width} ${this.unfolded} ${settings.language} ${executors.size > 1}`;
    let drawn = this.#drawn.get(item);
    if (drawn?.key !== key) {
      const markdowns = drawn?.markdowns ?? [];
      const previous = this.#transcript.items[item.index - 1];
      const lines = goesWithoutSaying(item, previous)
        ? []
        : drawItem(item, this.#pen(width, markdowns)).map((line) => ` ${line}`);
      const before = previous?.kind;
      const joins = lines.length === 0 || (item.kind === "call" && (before === "call" || before === "prose"));
      drawn = { key, markdowns, lines: joins ? lines : ["", ...lines] };
    }
    kept.set(item, drawn);
    return drawn.lines;
  }

  #pen(width: number, markdowns: DrawMarkdown[]): Pen {
    return {
      state: this.#snapshot().state,
      keys: this.#screen.keys,
      width: width - 2,
      unfolded: this.unfolded,
      markdown: (text, columns, slot) => {
        this.loadMarkdown();
        if (!this.#newMarkdown) return wrap(text, columns);
        const markdown = markdowns[slot] ?? this.#newMarkdown();
        markdowns[slot] = markdown;
        return markdown(text, columns);
      },
    };
  }
}
