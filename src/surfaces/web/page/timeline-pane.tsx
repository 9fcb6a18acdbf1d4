import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../protocol/errors.ts";
import type { SavedFold } from "../../../views/timeline/saved.ts";
import { type LiveTimeline, mountTimeline } from "../../timeline/page/mount.tsx";
import type { Visit } from "./visit.ts";

/** The server folds what has happened so far, and the page carries that on with the events that it is told. */
export function TimelinePane({ visit }: { visit: Visit }): JSX.Element {
  const { room, language, words } = visit;
  const host = useRef<HTMLDivElement>(null);
  const [timeline, setTimeline] = useState<LiveTimeline>();
  const [saved, setSaved] = useState<SavedFold>();
  const [trouble, setTrouble] = useState<string>();
  const isJoined = room.connection.state === "joined";

  // A fetch that fails with the connection is made again with the next.
  useLayoutEffect(() => {
    if (saved || !isJoined) return;
    room.api.timeline(room.name).then(
      (found) => setSaved((first) => first ?? found),
      (error) => setTrouble(messageOf(error)),
    );
  }, [isJoined]);
  useEffect(() => timeline?.setLanguage(language), [timeline, language]);
  useLayoutEffect(() => {
    if (!saved || !host.current) return undefined;
    const outputOf = (span: number): Promise<string | undefined> => room.api.output(room.name, span);
    const mounted = mountTimeline(host.current, { room: room.name, language, saved, outputOf });
    const catchUp = (): void => {
      const events = room.history.slice(saved.timeline.figures.events - room.earlier);
      if (events.length > 0) mounted.add(events);
    };
    const unwatch = room.watch(catchUp);
    catchUp();
    setTimeline(mounted);
    return () => {
      unwatch();
      mounted.unmount();
    };
  }, [saved]);

  return (
    <section class="timeline" aria-label={words.panes.timeline}>
      {!saved && <p class="quiet">{trouble ?? words.opening}</p>}
      <div ref={host} />
    </section>
  );
}
