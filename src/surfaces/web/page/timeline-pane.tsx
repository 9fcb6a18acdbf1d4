import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type LiveTimeline, mountTimeline } from "../../timeline/page/mount.tsx";
import type { Visit } from "./visit.ts";

/** The timeline needs the whole journal, which is fetched only now, after the conversation is on the screen. */
export function TimelinePane({ visit }: { visit: Visit }): JSX.Element {
  const { room, language, words } = visit;
  const host = useRef<HTMLDivElement>(null);
  const [timeline, setTimeline] = useState<LiveTimeline>();
  const isWhole = room.earlier === 0;
  const isJoined = room.connection.state === "joined";

  // A fetch that fails with the connection is made again with the next.
  useEffect(() => void (isJoined && room.loadEarlier().catch(() => {})), [isJoined]);
  useEffect(() => timeline?.setLanguage(language), [timeline, language]);
  useEffect(() => {
    if (!isWhole || !host.current) return undefined;
    const mounted = mountTimeline(host.current, { room: room.name, language });
    mounted.add(room.history);
    const unsubscribe = room.subscribe((event) => "at" in event && mounted.add([event]));
    setTimeline(mounted);
    return () => {
      unsubscribe();
      mounted.unmount();
    };
  }, [isWhole]);

  return (
    <section class="timeline" aria-label={words.panes.timeline}>
      {!isWhole && <p class="quiet">{words.opening}</p>}
      <div ref={host} />
    </section>
  );
}
