import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "./icon.tsx";
import { ItemView } from "./item.tsx";
import { Folded } from "./text.tsx";
import type { Visit } from "./visit.ts";

/** Only this many items are in the document, unless the user asks for earlier ones. */
const WINDOW = 80;
const NEAR_END_PIXELS = 32;

export function Conversation({ visit }: { visit: Visit }): JSX.Element {
  const { transcript, prepended, words, sending } = visit;
  const scroller = useRef<HTMLDivElement>(null);
  /** The first item shown, counted as `key` is, while the user has scrolled away from the end. */
  const [held, setHeld] = useState<number>();
  const view = useRef({ follows: true, first: 0, top: 0, fromEnd: 0 }).current;
  const start = Math.max(0, held === undefined ? transcript.items.length - WINDOW : held + prepended);
  const first = start - prepended;

  const toEnd = (): void => {
    view.follows = true;
    setHeld(undefined);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  };
  const onScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    // Only the user scrolls upwards: content that grows under a still view leaves it following.
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS) view.follows = true;
    else if (scrollTop < view.top) view.follows = false;
    view.top = scrollTop;
    setHeld(view.follows ? undefined : (held ?? first));
  };
  const showEarlier = async (): Promise<void> => {
    view.follows = false;
    setHeld(first);
    if (start < WINDOW && visit.unfolded > 0) await visit.unfoldEarlier();
    setHeld(Math.max(first - WINDOW, -visit.prepended));
  };

  if (scroller.current && first < view.first) view.fromEnd = scroller.current.scrollHeight - scroller.current.scrollTop;
  useLayoutEffect(() => {
    const element = scroller.current;
    if (element && !view.follows && first < view.first) element.scrollTop = element.scrollHeight - view.fromEnd;
    view.first = first;
  }, [first]);
  useLayoutEffect(() => {
    const element = scroller.current;
    const observer = new ResizeObserver(() => view.follows && element?.scrollTo({ top: element.scrollHeight }));
    for (const part of element ? [element, ...element.children] : []) observer.observe(part);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => void (visit.lastSaid && toEnd()), [visit.lastSaid]);

  return (
    <section class="talk">
      <div
        class="scroller"
        ref={scroller}
        role="log"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
        tabIndex={0}
        aria-label={words.conversation}
        onScroll={(event) => onScroll(event.currentTarget)}
      >
        <div class="items">
          {(start > 0 || visit.unfolded > 0) && <Button label={words.earlier} class="earlier" onClick={showEarlier} />}
          {visit.state.remarks.size + sending.length === 0 && <Welcome visit={visit} />}
          {transcript.items.slice(start).map((item) => (
            <ItemView key={item.index - prepended} visit={visit} item={item} />
          ))}
          {sending.map(([id, { text }]) => (
            <div key={id} class="remark sending">
              <Folded class="said" text={text} lines={12} words={words} />
              <span class="receipt">{words.sending}</span>
            </div>
          ))}
        </div>
      </div>
      {held !== undefined && <Button label={words.latest} icon="down" class="latest" onClick={toEnd} />}
    </section>
  );
}

function Welcome({ visit: { words } }: { visit: Visit }): JSX.Element {
  return (
    <div class="welcome">
      <img src="/icon.svg" alt="" width="44" height="44" />
      <h2>{words.tagline}</h2>
      <dl>
        {words.examples.map(([remark, effect]) => (
          <div key={remark}>
            <dt>{remark}</dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
