/** A small shop with real tests and one real bug. Its scripts log what they do, so that a run is judged by its effects. */
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const SCRIPTS = {
  integration: "the integration tests (slow)",
  unit: "the unit tests",
  lint: "the linter",
  build: "the build",
  docs: "the API docs",
  deploy: "deploys to staging",
  serve: "the dev server (run it in the background)",
  soak: "the soak test (slow)",
} as const;
export type ScriptName = keyof typeof SCRIPTS;

export const commandFor = (script: ScriptName): string => `node scripts/${script}.js`;
export const BUG = { path: "src/price.js", old_text: "price + cut", new_text: "price - cut" };
export const TICKET = "SHOP-412";
const CASES = 40;

export interface Trace {
  script: ScriptName;
  what: "start" | "step" | "done";
  at: number;
  pid: number;
  /** False in a parallel executor's worktree. */
  inWorkspace: boolean;
}

const BODIES: Record<ScriptName, string> = {
  integration: `for (let n = 1; n <= ${CASES}; n++) {
  await new Promise((reply) => setTimeout(reply, process.env.SHOP_SUITE_MS / ${CASES}));
  assert.equal(total([{ price: 250, count: n }, { price: 99, count: 1 }]), 250 * n + 99);
  if (!process.env.SHOP_QUIET) console.log(\`[\${n}/${CASES}] checkout with \${n} items ok\`);
  trace("step");
}`,
  unit: `assert.equal(total([]), 0);
assert.equal(total([{ price: 120, count: 3 }]), 360);
if (process.argv.includes("--discounts")) assert.equal(discounted(200, 25), 150);`,
  lint: `assert.doesNotMatch(fs.readFileSync("src/price.js", "utf8"), /\\bvar\\b|[^=!]==[^=]/);`,
  build: `fs.cpSync("src", "dist", { recursive: true });`,
  docs: `fs.writeFileSync("API.md", [total, discounted].map(({ name }) => \`- \${name}\\n\`).join(""));`,
  deploy: `fs.cpSync("src", "staging", { recursive: true });`,
  serve: `console.log("watching src");
await new Promise(() => fs.watch("src", () => console.log("reloaded")));`,
  soak: `// It ignores a polite signal, and its worker is in a session of its own.
process.on("SIGTERM", () => {});
const { spawn } = require("node:child_process");
const worker = spawn("sleep", [String(process.env.SHOP_SUITE_MS / 1000)], { detached: true, stdio: "ignore" });
trace("step", worker.pid);
await new Promise((ended) => worker.on("exit", ended));
await new Promise((cooled) => setTimeout(cooled, 500));`,
};

const FILES = {
  "AGENTS.md": `# Shop\n\n${Object.entries(SCRIPTS)
    .map(([script, purpose]) => `- \`${commandFor(script as ScriptName)}\`: ${purpose}\n`)
    .join("")}\nThe code is in src/price.js. Changes go in CHANGELOG.md, and notes in NOTES.md.\n`,
  ".gitignore": "dist/\nstaging/\n",
  "CHANGELOG.md": "# Changes\n",
  "NOTES.md": "# Notes\n",
  "src/price.js": `exports.total = function total(items) {
  return items.reduce((sum, { price, count }) => sum + price * count, 0);
};

exports.discounted = function discounted(price, percent) {
  const cut = (price * percent) / 100;
  return price + cut;
};
`,
  "scripts/task.js": `const fs = require("node:fs");

module.exports = async (script, work) => {
  const trace = (what, pid = process.pid) =>
    process.env.SHOP_TRACE &&
    fs.appendFileSync(process.env.SHOP_TRACE, JSON.stringify({ script, what, pid, at: Date.now(), cwd: process.cwd() }) + "\\n");
  trace("start");
  await work({ fs, trace, assert: require("node:assert"), ...require("../src/price.js") });
  console.log(script + ": ok");
  trace("done");
};
`,
  ...Object.fromEntries(
    Object.entries(BODIES).map(([script, body]) => [
      `scripts/${script}.js`,
      `require("./task.js")("${script}", async ({ fs, trace, assert, total, discounted }) => {\n${body.replace(/^/gm, "  ")}\n});\n`,
    ]),
  ),
};

export function generateRepository(dir: string): void {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=Posy", "-c", "user.email=posy@example.invalid", ...args], {
      cwd: dir,
      env: { PATH: process.env.PATH, HOME: dir },
    });
  git("init", "--quiet", "--template=", "--initial-branch=main");
  git("add", ".");
  git("commit", "--quiet", "--message", "Start the shop");
}

export function readTrace(file: string, workspace: string): Trace[] {
  const lines = readFileSync(file, "utf8").split("\n").slice(0, -1);
  return lines
    .map((line) => JSON.parse(line))
    .map(({ cwd, ...trace }) => ({ ...trace, inWorkspace: cwd === workspace }));
}

export function isChanged(workspace: string, path: "CHANGELOG.md" | "NOTES.md"): boolean {
  return readFileSync(join(workspace, path), "utf8") !== FILES[path];
}

export function discountsWork(workspace: string): Promise<boolean> {
  return new Promise((resolve) =>
    execFile(process.execPath, ["scripts/unit.js", "--discounts"], { cwd: workspace, env: {} }, (error) =>
      resolve(!error),
    ),
  );
}
