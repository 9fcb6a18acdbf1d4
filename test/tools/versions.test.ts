import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diffSinceEdits, undoEdits } from "../../src/tools/files/undo.ts";
import { Versions } from "../../src/tools/files/versions.ts";
import { kit } from "./kit.ts";

test("a full folder of versions loses its oldest, also after a restart, and /undo and /diff say which", async () => {
  const t = kit();
  const dir = join(t.root, "versions");
  const open = () => new Versions(dir, { bytes: 2 ** 20, files: 100 });
  const text = (mark: string) => `${mark}\n${"same\n".repeat(60_000)}`;
  const edit = (name: string) => {
    t.put(name, text(`new ${name}`));
    return open().record(t.path(name), Buffer.from(text(`old ${name}`)), Buffer.from(t.get(name)));
  };
  const edits = [await edit("a"), await edit("b"), await edit("c")];
  expect(readdirSync(dir)).toHaveLength(3);

  expect(await diffSinceEdits(open(), t.workspace, edits)).toMatch(/^a cannot be compared.*\+new c/s);
  t.put("c", `${t.get("c")}mine\n`);
  const lost = { result: "failed", detail: expect.stringMatching(/no longer stored.*1 MiB/) };
  expect(await undoEdits(open(), t.workspace, edits)).toMatchObject([lost, { path: "b" }, { result: "merged" }]);
  expect([t.get("a"), t.get("c")]).toEqual([text("new a"), `${text("old c")}mine\n`]);
  expect(readdirSync(dir)).toHaveLength(3);
});
