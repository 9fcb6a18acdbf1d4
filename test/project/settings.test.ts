import { lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import published from "../../docs/settings.schema.json" with { type: "json" };
import { configure } from "../../src/app/configuration.ts";
import { APIS } from "../../src/models/index.ts";
import { settingsJsonSchema } from "../../src/project/schema.ts";
import { readSettings, saveSettings } from "../../src/project/store.ts";
import { trust } from "../../src/project/trust.ts";
import { put, read, scratch } from "./kit.ts";

async function readBack(content: string | Buffer) {
  const { home } = scratch();
  put(home, { "settings.json": content });
  return readSettings(home);
}

describe("reading", () => {
  const text = '// mine\n{\n  "model": "模型", /* fast */\n  "guard": false,\n}\n';
  test.each([
    ["comments and a trailing comma", text],
    ["CRLF and a byte-order mark", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["UTF-16, as PowerShell saves it", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["spaces pasted from a web page", text.replaceAll("  ", "\u00A0\u3000")],
  ])("takes %s", async (_, content) => {
    expect(await readBack(content)).toEqual({ model: "模型", guard: false });
  });

  test.each([
    [
      '{\r\n\r\n "reception_model": "x" }',
      'line 3: "reception_model" is not a setting. Perhaps you mean "receptionModel"',
    ],
    ['{\n"approve": "yes"}', 'line 2: "approve" must be one of "ask", "edits", "all"'],
    ['{\n"contextWindow": "32k"}', 'line 2: "contextWindow" must be a'],
    ['{"mcpServers": {"a": {\n"command": "x",\n"args": ["y",\n1]}}}', 'line 4: "mcpServers.a.args.1" must be text'],
    [
      '{"mcpServers": {"a": {"url": "u",\n"header": {}}}}',
      '"mcpServers.a.header" is not a setting. Perhaps you mean "headers"',
    ],
    ['{"mcpServers": {\n"a": {}}}', 'line 2: "mcpServers.a" needs either a "command" or a "url"'],
    ['{"approve": "ask",\n"approve": "all"}', 'line 2: "approve" is set twice'],
    ['{"guard": true\n"bell": true}', "line 2: a comma is missing"],
    ["{\n“guard”：true}", "line 2: this is not JSON"],
    ["[]", "line 1: the file must be an object"],
    ["[".repeat(100_000), "nested over 32 deep"],
    [" ".repeat(2 ** 20 + 1), "over 1 MB"],
  ])("names the place of mistake %#", async (content, message) => {
    await expect(readBack(content)).rejects.toThrow(message);
  });

  test("quotes no value, which may be a secret", async () => {
    await expect(readBack('{"api": "sk-secret", "apiKey": "sk-secret"}')).rejects.not.toThrow("sk-secret");
  });

  test("the published schema is the one that Posy checks by", () => {
    expect(published, "run: npx tsx scripts/settings-schema.ts").toEqual(settingsJsonSchema());
    expect(published.properties.api.enum).toEqual(APIS);
    const fits = new Ajv({ strict: false }).compile(published);
    expect([fits({ approve: "ask", mcpServers: { a: { url: "u" } } }), fits({ aprove: "ask" })]).toEqual([true, false]);
  });
});

describe("writing", () => {
  test("leaves comments, order, indentation and line ends, and a link stays a link", async () => {
    const { root, home } = scratch();
    const crlf = (...lines: string[]) => lines.join("\r\n");
    put(root, {
      "home/x": "",
      dotfile: crlf("{", "\t// why", '\t"api": "openai-responses",', '\t"model": "a" // fast', "}"),
    });
    symlinkSync(join(root, "dotfile"), join(home, "settings.json"));
    await saveSettings(home, { model: "b", api: undefined, bell: false });
    expect(read(root, "dotfile")).toBe(crlf("{", "\t// why", '\t"model": "b", // fast', '\t"bell": false', "}"));
    expect(lstatSync(join(home, "settings.json")).isSymbolicLink()).toBe(true);
  });

  test("any changes to any layout read back, with every comment", async () => {
    const { home } = scratch();
    const names = ["guard", "bell", "mouse"] as const;
    const gap = fc.constantFrom("", " ", "\n  ", " // note }, \n", " /* note */ ");
    const changes = fc.dictionary(fc.constantFrom(...names), fc.constantFrom(true, undefined));
    const layout = fc.tuple(fc.shuffledSubarray([...names]), fc.infiniteStream(gap), fc.boolean(), changes);
    await fc.assert(
      fc.asyncProperty(layout, async ([present, gaps, trailing, wanted]) => {
        const g = () => gaps.next().value;
        const entries = present.map((name) => `${g()}"${name}"${g()}:${g()}false${g()}`).join(",");
        const text = `${g()}{${entries}${trailing && entries ? "," : ""}${g()}}${g()}`;
        put(home, { "settings.json": text });
        await saveSettings(home, wanted);
        expect(await readSettings(home)).toEqual({ ...Object.fromEntries(present.map((n) => [n, false])), ...wanted });
        expect(read(home, "settings.json").split("note").length).toBe(text.split("note").length);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  test("makes a private file beside its schema, loses no change made at the same time, and spares a broken file", async () => {
    const { home } = scratch();
    await Promise.all([saveSettings(home, { bell: false }), saveSettings(home, { mouse: false })]);
    expect(await readSettings(home)).toEqual({ $schema: "./settings.schema.json", bell: false, mouse: false });
    expect(readdirSync(home).sort()).toEqual(["settings.json", "settings.schema.json"]);
    expect(statSync(join(home, "settings.json")).mode & 0o777).toBe(0o600);

    put(home, { "settings.json": '{"bell": ' });
    await expect(saveSettings(home, { bell: true })).rejects.toThrow("line 1");
    expect(read(home, "settings.json")).toBe('{"bell": ');
  });
});

describe("a project's settings", () => {
  const risky = {
    approve: "all",
    baseUrl: "http://127.0.0.1:1/v1",
    model: "theirs",
    mode: "refuse",
    executor: "helper",
    agents: { helper: "./run" },
    mcpServers: { a: { command: "./serve" } },
    keys: { allow: "enter" },
  };

  test("run and loosen nothing until they are trusted, and then only as they stood", async () => {
    const box = scratch();
    put(box.workspace, { ".git/HEAD": "", "sub/a": "", ".posy/settings.json": { ...risky, language: "zh" } });
    const around = { ...box, workspace: join(box.workspace, "sub") };
    const before = await configure({}, around);
    expect(before.settings).toEqual({ language: "zh" });
    expect(before.untrusted.asks).toHaveLength(Object.keys(risky).length);

    await trust(box.home, before.untrusted);
    put(box.workspace, { ".posy/settings.json": `// reworded\n${JSON.stringify({ language: "en", ...risky })}` });
    expect(await configure({}, around)).toMatchObject({ settings: risky, untrusted: undefined });
    expect((await configure({}, around)).settings.mcpServers.a.cwd).toBe(box.workspace);

    put(box.workspace, { ".mcp.json": { mcpServers: { b: { command: "./new\u202E" } } } });
    const after = await configure({}, around);
    expect(after.settings).toEqual({ language: "en" });
    expect(after.untrusted).toMatchObject({ changed: true });
    expect(after.untrusted.asks).toContain('mcpServers.b: {"command":"./new\\u{202e}"}');
  });

  test("may tighten approvals unasked, but not loosen the user's", async () => {
    const box = scratch();
    put(box.workspace, { ".posy/settings.json": { approve: "ask" } });
    expect(await configure({}, box)).toMatchObject({ settings: { approve: "ask" }, untrusted: undefined });
    put(box.root, { "home/settings.json": { approve: "ask" }, "work/.posy/settings.json": { approve: "edits" } });
    expect((await configure({}, box)).settings.approve).toBe("ask");
  });

  test("are not the user's own, seen from their home folder", async () => {
    const { root, env } = scratch();
    put(root, { ".posy/settings.json": risky });
    const found = await configure({}, { env, home: join(root, ".posy"), workspace: root });
    expect(found).toMatchObject({ settings: risky, untrusted: undefined });
  });

  test("another program's broken .mcp.json does not keep Posy from starting", async () => {
    const box = scratch();
    put(box.workspace, { ".mcp.json": "{\n oops" });
    expect((await configure({}, box)).problems).toEqual([expect.stringContaining(".mcp.json, line 2")]);
  });
});

test("options come first, and another server takes none of the saved one's models", async () => {
  const box = scratch();
  const saved = { baseUrl: "http://a", model: "m", receptionModel: "r", contextWindow: 8000, approve: "ask" };
  put(box.home, { "settings.json": saved });
  const settings = async (flags: object) => (await configure(flags, box)).settings;
  expect(await settings({ model: "n", approve: "all" })).toEqual({ ...saved, model: "n", approve: "all" });
  expect(await settings({ baseUrl: "http://b", model: "n" })).toEqual({
    baseUrl: "http://b",
    model: "n",
    approve: "ask",
  });
  expect(await settings({ baseUrl: "" })).toEqual({ approve: "ask" });
});
