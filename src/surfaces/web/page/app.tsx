import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { messageOf } from "../../../protocol/errors.ts";
import { Api, ServerError, UNAUTHORISED } from "../client/api.ts";
import { joinRoom } from "../client/remote-room.ts";
import { describeRefusal } from "../client/words.ts";
import { hrefOf, useAddress } from "./address.ts";
import { Button } from "./icon.tsx";
import { RoomView } from "./room-view.tsx";
import { Rooms, useRoomList } from "./rooms.tsx";
import { Visit } from "./visit.ts";
import { BROWSER_LANGUAGE, PAGE_WORDS } from "./words.ts";

export function App(): JSX.Element {
  const { token, room } = useAddress();
  const api = useMemo(() => new Api({ origin: location.origin, token }), [token]);
  const [attempt, setAttempt] = useState(0);
  const [visit, setVisit] = useState<Visit>();
  const [trouble, setTrouble] = useState<unknown>();
  const [drawerOpen, setDrawerOpen] = useState(false);
  const [language, setLanguage] = useState(BROWSER_LANGUAGE);
  const { list, refused, refresh } = useRoomList(api);
  const words = PAGE_WORDS[language];

  useLayoutEffect(() => {
    setVisit(undefined);
    setTrouble(undefined);
    setDrawerOpen(false);
    if (room === undefined) return undefined;
    let wanted = true;
    const joining = joinRoom(api, room, (url, protocols) => new WebSocket(url, protocols)).then(
      (joined) => new Visit(joined),
    );
    joining.then(
      (joined) => wanted && setVisit(joined),
      (error) => wanted && setTrouble(error),
    );
    return () => {
      wanted = false;
      joining.then(
        (joined) => joined.end(),
        () => {},
      );
    };
  }, [api, room, attempt]);

  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);

  useEffect(() => {
    const [only, ...others] = list?.rooms ?? [];
    if (room === undefined && only && others.length === 0) location.replace(hrefOf(only.name));
  }, [list, room]);

  const create = (): void =>
    void api.create().then(
      (name) => {
        location.assign(hrefOf(name));
        refresh();
      },
      (error) => {
        setDrawerOpen(false);
        if (visit) visit.tell(messageOf(error));
        else setTrouble(error);
      },
    );
  const hasRooms = list?.canCreate ?? false;
  const showRooms = (): void => {
    setDrawerOpen(true);
    // A closed drawer cannot take the focus.
    setTimeout(() => document.querySelector<HTMLElement>(".rooms input, .rooms a")?.focus());
  };
  const menu = hasRooms && (
    <Button
      label={words.rooms}
      icon="menu"
      bare
      class="drawer-toggle"
      expanded={drawerOpen}
      onClick={() => setDrawerOpen(!drawerOpen)}
    />
  );
  const fault = trouble ?? refused;
  const isStranger = fault instanceof ServerError && fault.status === UNAUTHORISED;

  return (
    <div class="app" data-drawer={drawerOpen ? "open" : undefined}>
      {hasRooms && list && (
        <Rooms
          rooms={list.rooms}
          current={room}
          language={language}
          onCreate={create}
          onClose={() => setDrawerOpen(false)}
        />
      )}
      {visit ? (
        <RoomView
          key={visit}
          visit={visit}
          menu={menu}
          showRooms={hasRooms ? showRooms : undefined}
          onLanguage={setLanguage}
          onNews={refresh}
        />
      ) : (
        <main class="lobby">
          {menu}
          <img src="/icon.svg" alt="" width="56" height="56" />
          <h1>Posy</h1>
          {fault ? (
            <p role="alert">{fault instanceof ServerError ? describeRefusal(fault, language) : messageOf(fault)}</p>
          ) : (
            <p>{room === undefined && list ? words.noRoom : words.opening}</p>
          )}
          {room !== undefined && fault && !isStranger && (
            <Button label={words.retry} onClick={() => setAttempt(attempt + 1)} />
          )}
          {room === undefined && hasRooms && (
            <Button label={words.newRoom} icon="plus" class="primary" onClick={create} />
          )}
        </main>
      )}
    </div>
  );
}
