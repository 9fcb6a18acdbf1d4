import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configure } from "../../src/app/configuration.ts";
import { furnish } from "../../src/app/furnish.ts";
import { saveSettings } from "../../src/project/store.ts";
import { put, scratch } from "./kit.ts";

const withGbk = (before: string, after: string) => Buffer.from(`${before}\xc4\xa3\xd0\xcd${after}`, "latin1");

test("saving a setting does not destroy a comment that is not UTF-8", async () => {
  const { home } = scratch();
  const bytes = withGbk("{\n// ", '\n"model": "a"\n}');
  put(home, { "settings.json": bytes });
  await expect(saveSettings(home, { model: "b" })).rejects.toThrow(/line 2.*UTF-8/);
  expect(readFileSync(join(home, "settings.json"))).toEqual(bytes);
});

test("instructions that are not UTF-8 are given as far as they can be read, and the user is told", async () => {
  const box = scratch();
  put(box.workspace, { "AGENTS.md": withGbk("RULE\n", "") });
  const { instructions, news } = await furnish(await configure({}, box));
  expect(instructions).toContain("RULE");
  expect(news).toEqual([expect.stringMatching(/AGENTS.md, line 2.*UTF-8/)]);
});
