import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeLine, HEADER } from "../../src/journal/format.ts";
import type { JournalEvent } from "../../src/protocol/events.ts";
import { CONTINUE, needsApproval, PAUSE, STOP, Stage, subagent, sure } from "../core/stage.ts";

const START = Date.UTC(2026, 2, 3, 9, 30);

/** Puts a journal where `posy timeline NAME` finds it. */
export function storeRoom(home: string, name: string, events: JournalEvent[]) {
  const folder = join(home, "rooms", name);
  mkdirSync(folder, { recursive: true });
  const lines = events.map((event) => encodeLine([{ ...event, at: event.at + START }]));
  writeFileSync(join(folder, "journal.jsonl"), Buffer.concat([HEADER, ...lines]));
}

/** The same journal, for a room that can be opened in this folder. */
export function inWorkspace(events: JournalEvent[], workspace: string) {
  return events.map((event) => (event.type === "opened" ? { ...event, workspace } : event));
}

export const ENGLISH = {
  task: "install the dependencies and get the tests passing",
  status: "how far along is it?",
  redirect: "no, use pnpm",
  supplement: "also update the lockfile",
  pause: "hold on",
  resume: "continue",
  next: "now review the changes and open a pull request",
  stop: "stop",
};

export const CHINESE: typeof ENGLISH = {
  task: "装好依赖，把测试跑通",
  status: "跑到哪了？",
  redirect: "停下改用 pnpm",
  supplement: "顺便把锁文件也更新一下",
  pause: "等一下",
  resume: "继续",
  next: "再审一遍改动，然后提 PR",
  stop: "停",
};

/** One task through the real core, with a status question, a redirect, a supplement and a pause. */
export function playTask(room: Stage, words = ENGLISH, output = "added 212 packages") {
  const after = (ms: number, act: () => unknown) => {
    room.wait(ms);
    act();
  };
  room.say(words.task, sure("delegate"));
  after(1800, () => room.model(["npm install", "npm test"], "main", 2100));
  after(3000, () => {
    room.prompt = false;
    const remark = room.say(words.status, sure("status", {}, "progress"));
    after(2, () => room.feed({ type: "reply", remark, text: "main: npm install, 3 s, 41%", by: "room" }));
    room.prompt = true;
    room.feed({ type: "tick" });
  });
  after(3400, () => room.say(words.redirect, sure("redirect")));
  after(14, () => room.finish("npm install", output));
  after(1600, () => room.model(["pnpm install"], "main", 2400));
  after(1200, () => room.say(words.supplement, sure("supplement")));
  after(10_000, () => {});
  after(1500, () => room.model(["pnpm test"], "main", 2900));
  after(1500, () => room.finish("pnpm install", output));
  after(1000, () => room.say(words.pause, PAUSE));
  after(3000, () => room.say(words.resume, CONTINUE));
  after(2500, () => room.finish("pnpm test", "48 passed"));
  after(1400, () => room.model("The tests pass.", "main", 3300));
}

/** That task, a long rest, and a second task with a subagent, an approval and a stop. */
export function busyRoom(words = ENGLISH, output?: string) {
  const room = new Stage({ approve: "edits" });
  playTask(room, words, output);
  room.wait(2 * 3_600_000);
  room.say(words.next, sure("delegate"));
  room.wait(1500);
  room.model([subagent("review"), needsApproval("git push")], "main", 3500);
  room.wait(1700);
  room.model(["git diff"], "review", 900);
  room.wait(2600);
  room.finish("git diff");
  room.wait(1900);
  room.model("Looks right.", "review", 1800);
  room.wait(3000);
  room.say(words.stop, STOP);
  return room;
}

/** Tasks with rests between them, until the journal holds this many events. Each command prints 2 kB. */
export function largeRoom(events: number) {
  const room = new Stage();
  const output = "compiling src/petal.ts, 0 warnings\n".repeat(60);
  for (let task = 0; room.journal.length < events; task++) {
    playTask(room, task % 2 ? CHINESE : ENGLISH, output);
    room.say(ENGLISH.next, sure("delegate"));
    for (let step = 0; step < 20; step++) {
      room.wait(700 + ((task * 37 + step * 611) % 4000));
      room.model([`npm test -- part-${step}`], "main", 4000);
      room.wait(20 + ((task * 53 + step * 977) % 6000));
      room.finish(`npm test -- part-${step}`, output);
    }
    room.model("Done.");
    room.wait(task % 3 ? 4000 : 900_000);
    room.sent.length = 0;
  }
  return room.journal;
}
