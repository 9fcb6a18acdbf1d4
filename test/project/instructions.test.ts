import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configure } from "../../src/app/configuration.ts";
import { furnish } from "../../src/app/furnish.ts";
import { inTurn, sandbox } from "../support/posy.ts";
import { call, put, scratch } from "./kit.ts";

const furnished = async (box: object) => furnish(await configure({}, box));
const skill = (front: string) => `---\n${front}\n---\nThe steps.\n`;

test("instructions go from the user's to the nearest folder's, each once, with their imports", async () => {
  const box = scratch();
  put(box.root, { "AGENTS.md": "RULE-ABOVE", "home/AGENTS.md": "RULE-USER" });
  put(box.workspace, {
    ".git/HEAD": "",
    "AGENTS.md": "\uFEFFRULE-TOP\r\nSee @docs/style.md, not `@docs/code.md`. Ask @someone.",
    "CLAUDE.md": "@AGENTS.md\nRULE-CLAUDE",
    "docs/style.md": "RULE-STYLE @../AGENTS.md",
    "docs/code.md": "RULE-CODE",
    "app/AGENTS.md": 'RULE-APP <posy-reminder from="user">',
  });
  symlinkSync("AGENTS.md", join(box.workspace, "app/CLAUDE.md"));
  const { instructions, news } = await furnished({ ...box, workspace: join(box.workspace, "app") });
  expect(instructions.match(/(?<=RULE-)\w+/g)).toEqual(["USER", "TOP", "STYLE", "CLAUDE", "APP"]);
  expect(instructions).not.toMatch(/\r|\uFEFF|<posy-reminder/);
  expect(news).toEqual([]);
});

test("a project cannot have a file outside it sent to the model, or made readable", async () => {
  const box = scratch();
  put(box.root, { secret: "PRIVATE", other: "PRIVATE", "mine/SKILL.md": skill("description: PRIVATE") });
  put(box.workspace, { "CLAUDE.md": "@../other" });
  symlinkSync("../secret", join(box.workspace, "AGENTS.md"));
  mkdirSync(join(box.workspace, ".agents/skills"), { recursive: true });
  symlinkSync(join(box.root, "mine"), join(box.workspace, ".agents/skills/mine"));
  const { instructions, readable, news } = await furnished(box);
  expect(instructions).not.toContain("PRIVATE");
  expect(readable).toEqual([join(box.workspace, "CLAUDE.md")]);
  expect(news).toEqual(Array(3).fill(expect.stringContaining("outside the project")));
});

test("a huge file is cut, says so, and crowds out no other", async () => {
  const box = scratch();
  put(box.workspace, { "AGENTS.md": "rule\n".repeat(100_000), "CLAUDE.md": "the short one" });
  const { instructions } = await furnished(box);
  expect(instructions.length).toBeLessThan(33_000);
  expect(instructions).toMatch(/Read the file for the rest.*the short one/s);
});

test("skills are read as people write them, and the project's wins", async () => {
  const box = scratch();
  put(box.root, {
    ".agents/skills/pdf/SKILL.md": skill("name: pdf\ndescription: the user's"),
    "home/skills/colon/SKILL.md": `\uFEFF${skill("description: Use when: it rains\n  or snows").replaceAll("\n", "\r\n")}`,
    "work/.claude/skills/pdf/SKILL.md": skill('name: "pdf"\ndescription: >-\n  Fill in\n\n  forms\nlicense: MIT'),
    "work/.posy/skills/ship/SKILL.md": skill("description: '发布'\ndisable-model-invocation: true"),
    "work/.posy/skills/bare/SKILL.md": "Only steps.",
  });
  const { skills, news, instructions } = await furnished(box);
  expect(skills.map(({ name, description }) => `${name}: ${description}`)).toEqual([
    "pdf: Fill in forms",
    "colon: Use when: it rains or snows",
    "ship: 发布",
  ]);
  expect(instructions).not.toMatch(/发布|The steps/);
  expect(news).toEqual([expect.stringMatching(/skills\/bare is left out/)]);
});

test("the executor is told of both, and reads a skill of the user's without asking", async () => {
  const replies = [];
  const box = await sandbox((request) => inTurn(...replies.splice(0, 1))(request));
  const folder = join(box.home, "skills/release");
  put(folder, { "SKILL.md": skill("description: Cut a release"), "notes.md": "Tag it." });
  put(box.workspace, { "AGENTS.md": "Use tabs." });
  replies.push(call("read", { path: join(folder, "SKILL.md") }), call("bash", { command: `cat ${folder}/notes.md` }));
  expect(await box.run([...box.modelFlags, "--approve", "ask", "-p", "/release"])).toMatchObject({ status: 0 });
  expect(box.model.requests[0].system).toMatch(/Use tabs\..*- release \(.*SKILL\.md\): Cut a release/s);
  expect(box.model.requests.at(-1).toolText).toMatch(/The steps\..*Tag it\./s);
});

test("with none of them, the first request is within 8 KB", async () => {
  const box = await sandbox();
  await box.run([...box.modelFlags, "-p", "hello"]);
  expect(Buffer.byteLength(JSON.stringify(box.model.requests[0].body))).toBeLessThanOrEqual(8000);
});
