import type { Language } from "../../../protocol/settings.ts";
import { GONE, type ServerError, UNAUTHORISED } from "./api.ts";
import type { Connection } from "./line.ts";

const en = {
  joined: "Connected again.",
  lost: "The connection is lost. The work goes on, and what you say is sent as soon as it is back.",
  stopped: "The server has stopped. Start it again, and use the new link that it prints.",
  stranger: "This link opens nothing here. Use the one that Posy printed: each start makes a new one.",
};

const zh: typeof en = {
  joined: "已重新连上。",
  lost: "连接断了。活还在继续，你说的话会在连上后立刻送出。",
  stopped: "服务已停止。请重新启动，并使用它新打印的链接。",
  stranger: "这个链接无效。请使用 Posy 打印的那个：每次启动都会换新的。",
};

const WORDS: Record<Language, typeof en> = { en, zh };

export function describeRefusal({ status, message }: ServerError, language: Language): string {
  return status === UNAUTHORISED ? WORDS[language].stranger : status === GONE ? WORDS[language].stopped : message;
}

/** Undefined when there is nothing to tell. */
export function describeConnection(connection: Connection, language: Language): string | undefined {
  if (connection.state === "ended") return connection.error && describeRefusal(connection.error, language);
  return connection.state === "joining" ? undefined : WORDS[language][connection.state];
}
