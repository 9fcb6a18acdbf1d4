import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Language } from "../../../protocol/settings.ts";
import { type Api, ServerError, UNAUTHORISED } from "../client/api.ts";
import type { RoomEntry, RoomList } from "../wire.ts";
import { hrefOf, rememberToken } from "./address.ts";
import { Button } from "./icon.tsx";
import { isComposing } from "./keys.ts";
import { PAGE_WORDS } from "./words.ts";

const REFRESH_MS = 4000;
const SEARCHABLE_FROM = 9;

export function useRoomList(api: Api): { list?: RoomList; refused?: ServerError; refresh(): void } {
  const [found, setFound] = useState<{ list?: RoomList; refused?: ServerError }>({});
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((last) => last + 1);

  useEffect(() => {
    let wanted = true;
    const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
    api.rooms().then(
      (list) => {
        if (!wanted) return;
        rememberToken(api.link.token);
        setFound((last) => ({ list: { ...list, rooms: inSteadyOrder(list.rooms, last.list?.rooms) } }));
      },
      (error) => {
        if (!wanted || !(error instanceof ServerError && error.status === UNAUTHORISED)) return;
        clearInterval(timer);
        setFound({ refused: error });
      },
    );
    return () => {
      wanted = false;
      clearInterval(timer);
    };
  }, [api, round]);
  return { ...found, refresh };
}

/** A room never moves from under the pointer: only new ones go to the top. */
function inSteadyOrder(rooms: RoomEntry[], before: RoomEntry[] = []): RoomEntry[] {
  const places = new Map(before.map(({ name }, place) => [name, place]));
  return rooms.toSorted((one, other) => (places.get(one.name) ?? -1) - (places.get(other.name) ?? -1));
}

interface RoomsProps {
  rooms: RoomEntry[];
  current?: string;
  language: Language;
  onCreate(): void;
  onClose(): void;
}

export function Rooms({ rooms, current, language, onCreate, onClose }: RoomsProps): JSX.Element {
  const words = PAGE_WORDS[language];
  const [sought, setSought] = useState("");
  const format = useMemo(() => new Intl.RelativeTimeFormat(language, { style: "narrow", numeric: "auto" }), [language]);
  const matching = rooms.filter(({ name, title, workspace }) =>
    `${name} ${title} ${workspace}`.toLowerCase().includes(sought.trim().toLowerCase()),
  );

  return (
    <>
      <button type="button" class="scrim" tabIndex={-1} aria-hidden="true" onClick={onClose} />
      <nav
        class="rooms"
        aria-label={words.rooms}
        onKeyDown={(event) => event.key === "Escape" && !isComposing(event) && onClose()}
      >
        <header>
          <img src="/icon.svg" alt="" width="22" height="22" />
          <strong>Posy</strong>
          <Button label={words.newRoom} icon="plus" bare onClick={onCreate} />
        </header>
        {rooms.length >= SEARCHABLE_FROM && (
          <input
            type="search"
            aria-label={words.findRoom}
            placeholder={words.findRoom}
            value={sought}
            onInput={(event) => setSought(event.currentTarget.value)}
          />
        )}
        <ul>
          {matching.map(({ name, title, activity, lastAt }) => (
            <li key={name}>
              <a href={hrefOf(name)} aria-current={name === current ? "page" : undefined} onClick={onClose}>
                <span class="room-title">{title ?? name}</span>
                <span class="room-facts" data-activity={activity}>
                  <span>{name}</span>
                  <span>{words.activity[activity] || ago(format, lastAt)}</span>
                </span>
              </a>
            </li>
          ))}
        </ul>
      </nav>
    </>
  );
}

function ago(format: Intl.RelativeTimeFormat, time = Date.now()): string {
  const minutes = Math.floor(Math.max(0, Date.now() - time) / 60_000);
  if (minutes === 0) return format.format(0, "second");
  if (minutes < 60) return format.format(-minutes, "minute");
  return minutes < 1440
    ? format.format(-Math.floor(minutes / 60), "hour")
    : format.format(-Math.floor(minutes / 1440), "day");
}
