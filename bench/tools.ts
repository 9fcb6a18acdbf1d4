// Times the tools and the room list on large inputs that it makes in TMPDIR.
// npx tsx bench/tools.ts [repository] [files] [home]
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "simple-statistics";
import { createChanges, vetRepository } from "../src/app/changes.ts";
import { configure } from "../src/app/configuration.ts";
import { furnish } from "../src/app/furnish.ts";
import { listRooms } from "../src/app/rooms.ts";
import { Versions } from "../src/tools/files/versions.ts";
import { createTools } from "../src/tools/index.ts";
import { createWorktrees } from "../src/worktrees/index.ts";

const [FOLDERS, FILES_IN_EACH, ROOMS, RUNS] = [500, 100, 1000, 5];
const root = realpathSync(mkdtempSync(join(tmpdir(), "posy-bench-")));
const [workspace, home] = [join(root, "work"), join(root, "home")];
const env = { PATH: process.env.PATH, HOME: root };
const versions = new Versions(join(root, "versions"));
const tools = createTools({ outputDir: join(root, "output"), env, versions });
let steps = 0;

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { cwd: workspace, env, stdio: "ignore" });
}

/** As the runtime does it: inspect, then run. */
async function call(name: string, args: object): Promise<void> {
  const tool = tools.find(({ spec }) => spec.name === name);
  await tool?.inspect(args, workspace);
  const silent = { onFreeze(): void {}, output(): void {}, progress(): void {} };
  const result = await tool?.run?.(args, {
    ...silent,
    step: `s${++steps}`,
    workspace,
    signal: new AbortController().signal,
  });
  if (!result || result.failed) throw new Error(`${name} failed: ${result?.text}`);
}

/** `held` is the longest that the event loop was kept from hearing a remark. */
async function time(label: string, work: (run: number) => unknown, runs = RUNS): Promise<void> {
  const [took, held]: [number[], number[]] = [[], []];
  for (let count = 0; count < runs; count++) {
    const began = performance.now();
    let [last, longest] = [began, 0];
    const tick = (): void => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    };
    const timer = setInterval(tick, 1);
    await work(count);
    tick();
    clearInterval(timer);
    took.push(last - began);
    held.push(longest);
  }
  console.log(label.padEnd(52), ...[took, held].map((times) => median(times).toFixed(0).padStart(8)));
}

function makeRepository(): void {
  for (let folder = 0; folder < FOLDERS; folder++) {
    mkdirSync(join(workspace, `pkg${folder}`), { recursive: true });
    for (let file = 0; file < FILES_IN_EACH; file++)
      writeFileSync(
        join(workspace, `pkg${folder}/m${file}.ts`),
        `export const item${folder}x${file} = 1;\n`.repeat(30),
      );
  }
  writeFileSync(join(workspace, ".gitignore"), "*.log\n");
  run("git", "init");
  run("git", "add", ".");
  run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-m", "all");
}

function makeLargeFiles(): void {
  const megabyte = `${"a line of a long log, 日志的一行 ".padEnd(53, ".")}\n`.repeat(2 ** 14);
  for (let count = 0; count < 100; count++) appendFileSync(join(workspace, "big.log"), megabyte);
  writeFileSync(join(workspace, "edited.log"), `${megabyte.repeat(5)}mark0\n${megabyte.repeat(5)}`);
}

function makeHome(): void {
  const specs = tools.map(({ spec }) => spec);
  for (let room = 0; room < ROOMS; room++) {
    const opened = { type: "opened", workspace: room === 0 ? workspace : "/elsewhere", tools: specs, at: 1 };
    const events = [
      { ...opened, instructions: "rule\n".repeat(1000) },
      { type: "accepted", text: `task ${room}` },
    ];
    const lines = [...events, ...Array(100).fill({ type: "call-ended", text: "x".repeat(1000) })];
    mkdirSync(join(home, "rooms", `room${room}`), { recursive: true });
    writeFileSync(
      join(home, `rooms/room${room}/journal.jsonl`),
      `{}\n${lines.map((line) => `${JSON.stringify([line])}\n`).join("")}`,
    );
  }
  for (let skill = 0; skill < 50; skill++) {
    mkdirSync(join(home, "skills", `skill${skill}`), { recursive: true });
    writeFileSync(join(home, `skills/skill${skill}/SKILL.md`), `---\ndescription: ${"words ".repeat(40)}\n---\n`);
  }
}

async function timeRepository(): Promise<void> {
  makeRepository();
  await time("50,000 files: search for a rare word", () => call("search", { pattern: "item250x50 " }));
  await time("50,000 files: search for a common word", () => call("search", { pattern: "export" }));
  await time("50,000 files: find a file by name", () => call("search", { glob: "pkg7/m7.ts" }));
  await time("50,000 files: check and run `wc -l pkg1*/*.ts`", () => call("bash", { command: "wc -l pkg1*/*.ts" }));
  await time("50,000 files: edit one", (n) => call("write", { path: "pkg1/m1.ts", content: `${n}\n` }));
  await time("50,000 files: /diff", () => createChanges(versions, env).diff(workspace, []));
  const worktrees = createWorktrees({
    workspace,
    dir: join(root, "worktrees"),
    room: "bench",
    env,
    vet: vetRepository,
  });
  await time("50,000 files: a worktree for an executor (once)", () => worktrees.fork("second"), 1);
}

async function timeLargeFiles(): Promise<void> {
  makeLargeFiles();
  await time("100 MB file: read its start", () => call("read", { path: "big.log" }));
  await time("100 MB file: read its end", () => call("read", { path: "big.log", offset: 100 * 2 ** 14 - 10 }));
  await time("100 MB file: search", () => call("search", { pattern: "absent", path: "big.log" }));
  await time("100 MB file: cat", () => call("bash", { command: "cat big.log" }));
  await time("10 MB file: edit a line", (n) =>
    call("edit", { path: "edited.log", old_text: `mark${n}`, new_text: `mark${n + 1}` }),
  );
}

async function timeHome(): Promise<void> {
  makeHome();
  // These two go first, and run once, because Posy remembers what it has read of a room.
  await time(
    "1,000 rooms: --continue finds the oldest (once)",
    () => configure({ continue: true }, { env, home, workspace }),
    1,
  );
  await time("1,000 rooms: list all (once)", () => listRooms(home), 1);
  await time("1,000 rooms: list all again", () => listRooms(home));
  await time("50 skills: read at opening", async () => furnish(await configure({}, { env, home, workspace })));
}

try {
  mkdirSync(workspace);
  console.log(`median of ${RUNS}, in ms`.padEnd(52), "    took", "    held");
  for (const [name, part] of Object.entries({ repository: timeRepository, files: timeLargeFiles, home: timeHome }))
    if (process.argv.length === 2 || process.argv.includes(name)) await part();
} finally {
  rmSync(root, { recursive: true, force: true });
}
