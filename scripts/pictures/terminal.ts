// Photographs the built command at work. The model is scripted; the triage, the tools and the processes are real.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Reply, startModelServer } from "../../test/support/model-server.ts";
import { KEY, TerminalWindow } from "../../test/support/terminal.ts";
import { photograph, screenAsSvg } from "./photograph.ts";

const POSY = fileURLToPath(new URL("../../dist/posy.js", import.meta.url));

const FILES = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node check.js" } }),
  "src/cart.js": "export const total = (lines) =>\n  sum(lines.map((line) => Math.round(taxed(line))));\n",
  "check.js": `const areas = process.argv[2] ? [process.argv[2]] : ["account", "cart", "search", "shipping"];
for (let done = 1; done <= 60 * areas.length; done++) {
  await new Promise((next) => setTimeout(next, 150));
  console.log(\`[\${done}/\${60 * areas.length}] \${areas[done % areas.length]}/case-\${done} ok\`);
}
`,
};
const FIX = {
  path: "src/cart.js",
  old_text: "sum(lines.map((line) => Math.round(taxed(line))))",
  new_text: "Math.round(sum(lines.map(taxed)))",
};

const SCENES = {
  terminal: {
    locale: "en_US.UTF-8",
    task: "fix the rounding bug in the cart",
    plan: "Each line is rounded by itself. I'll round **once**, then run the tests.",
    status: "how far along is it?",
    redirect: "no, don't run that, run the cart tests instead",
    turn: "Only the cart's, then.",
    draft: "also mention the fix in the changelog",
  },
  "terminal-zh": {
    locale: "zh_CN.UTF-8",
    task: "修一下购物车的舍入问题",
    plan: "现在每一行都单独舍入。我改成**最后舍入一次**，再跑测试。",
    status: "跑到哪了？",
    redirect: "别跑这个，改跑购物车的测试",
    turn: "好，只跑购物车的。",
    draft: "记得给这个修复加个测试",
  },
};

for (const [name, scene] of Object.entries(SCENES)) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "posy-picture-")));
  const cwd = join(home, "shop");
  mkdirSync(join(cwd, "src"), { recursive: true });
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(cwd, path), text);

  const bash = (command: string): { tool: string; args: object } => ({ tool: "bash", args: { command } });
  const replies: Reply[] = [
    { text: scene.plan, calls: [{ tool: "edit", args: FIX }, bash("npm test")] },
    { text: scene.turn, calls: [bash("npm test -- cart")] },
  ];
  const model = await startModelServer(({ tools, body }) => ({
    usage: { input: Math.round(JSON.stringify(body).length / 4) },
    ...((tools.includes("bash") && replies.shift()) || { text: "…" }),
  }));
  const window = new TerminalWindow(
    [process.execPath, POSY, "--base-url", model.url(), "--model", "scripted", "--approve", "all"],
    {
      cwd,
      env: {
        PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
        HOME: home,
        LANG: scene.locale,
        npm_config_update_notifier: "false",
      },
      columns: 96,
      rows: 41,
    },
  );
  try {
    for (const [shown, words] of [
      ["scripted", scene.task + KEY.enter],
      [/\[2\d\/240/, scene.status + KEY.enter],
      [/\[4\d\/240/, scene.redirect + KEY.enter],
      [/■[\s\S]*\/60]/, scene.draft],
    ] as const) {
      await window.shows(shown);
      window.press(words);
    }
    await window.shows(/\[3\d\/60[\s\S]*⏎/);
    await photograph(
      screenAsSvg(window.emulator),
      fileURLToPath(new URL(`../../docs/pictures/${name}.png`, import.meta.url)),
    );
  } finally {
    await window.close();
    await model.close();
    rmSync(home, { recursive: true, force: true });
  }
}
