import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Language } from "../../../protocol/settings.ts";
import { awaitedApprovals } from "../../../state/queries.ts";
import { statusLine } from "../../../views/status.ts";
import { describeConnection } from "../client/words.ts";
import { Approval } from "./approval.tsx";
import { Composer } from "./composer.tsx";
import { Conversation } from "./conversation.tsx";
import { Queue } from "./queue.tsx";
import { RoomControls, Tasks } from "./tasks.tsx";
import { TimelinePane } from "./timeline-pane.tsx";
import type { Visit } from "./visit.ts";

const PANES = ["talk", "tasks", "timeline"] as const;
/** Ages move this often while there is work. An idle room draws nothing. */
const CLOCK_MS = 250;

interface RoomViewProps {
  visit: Visit;
  menu: ComponentChildren;
  /** Undefined where there is no other room. */
  showRooms?(): void;
  onLanguage(language: Language): void;
  /** The room has begun or ended work, or needs the user. */
  onNews(): void;
}

export function RoomView({ visit, menu, showRooms, onLanguage, onNews }: RoomViewProps): JSX.Element {
  useRedrawing(visit);
  const [pane, setPane] = useState<(typeof PANES)[number]>("talk");
  const { room, state, words, language } = visit;
  const { connection } = room;
  const status = statusLine(room.snapshot());
  const [approval] = awaitedApprovals(state);
  const trouble = connection.state === "joined" ? undefined : describeConnection(connection, language);

  useEffect(() => onLanguage(language), [language]);
  useLayoutEffect(() => setPane("talk"), [visit.answers]);
  useEffect(onNews, [markOf(visit)]);

  return (
    <main class="room" data-pane={pane} data-connection={connection.state}>
      <header class="bar">
        {menu}
        <div class="bar-title">
          <h1>{room.name}</h1>
          <span>{state.opening?.workspace}</span>
        </div>
        <RoomControls visit={visit} />
      </header>
      <div class="panes">
        {PANES.map((one) => (
          <button type="button" key={one} name={one} aria-pressed={one === pane} onClick={() => setPane(one)}>
            {words.panes[one]}
          </button>
        ))}
      </div>
      {pane === "timeline" && <TimelinePane visit={visit} />}
      <Conversation visit={visit} />
      <div class="dock">
        {trouble && (
          <p class="trouble" role="alert">
            {trouble}
          </p>
        )}
        {status && <p class="status">{status}</p>}
        <Queue visit={visit} />
        {approval && <Approval key={approval.id} visit={visit} call={approval} />}
        <Composer
          visit={visit}
          places={{ timeline: () => setPane("timeline"), rooms: showRooms ?? (() => visit.tell(words.onlyRoom)) }}
        />
      </div>
      <Tasks visit={visit} />
    </main>
  );
}

function markOf({ state, room }: Visit): string {
  const needsUser =
    awaitedApprovals(state).length > 0 || [...state.executors.values()].some(({ question }) => question);
  return needsUser ? "? " : statusLine(room.snapshot()) ? "● " : "";
}

/** Draws at most once a frame. The title is set at once, since a tab in the background gets no frames. */
function useRedrawing(visit: Visit): void {
  const [, setDrawn] = useState(0);
  useLayoutEffect(() => {
    let frame = 0;
    const redraw = (): void => {
      const title = `${markOf(visit)}${visit.room.name} · Posy`;
      if (document.title !== title) document.title = title;
      frame ||= requestAnimationFrame(() => {
        frame = 0;
        setDrawn((count) => count + 1);
      });
    };
    const clock = setInterval(() => (!visit.state.idle || visit.state.calls.size > 0) && redraw(), CLOCK_MS);
    const unwatch = visit.watch(redraw);
    redraw();
    return () => {
      unwatch();
      clearInterval(clock);
      cancelAnimationFrame(frame);
      document.title = "Posy";
    };
  }, [visit]);
}
