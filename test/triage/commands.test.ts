import { writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { formatCase } from "../../src/triage/cases.ts";
import { sandbox } from "../support/posy.ts";
import { working } from "./scenes.ts";

const context = working("npm install");
const CASES = [
  formatCase({ text: "stop", context, acts: [{ kind: "stop" }] }),
  formatCase({ text: "это не та ветка", context, acts: [{ kind: "redirect" }] }),
].join("");

async function withCases(text: string | Buffer, reply = '{"void":true,"acts":[{"kind":"redirect"}]}') {
  const box = await sandbox(() => ({ text: reply }));
  writeFileSync(box.path("cases.jsonl"), text);
  return box;
}

describe("posy triage", () => {
  it("answers line for line from the bundle, and goes on past a bad line", async () => {
    const lines = ["stop", "the fixtures are in test/data"].map((text) => JSON.stringify({ text, context }));
    const { stdout, status } = await (await sandbox()).run(
      ["triage"],
      `\ufeff${lines[0]}\r\n\r\n{"txt":1}\r\n${lines[1]}`,
    );
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { acts: [{ kind: "stop" }], sure: true },
      { line: 3, error: expect.stringContaining("text") },
      { by: "embedded" },
    ]);
    expect(status).toBe(1);
  });
});

describe("posy eval", () => {
  it("prints the offline systems' figures, and asks no model unless one is named", async () => {
    const box = await withCases(CASES);
    const { stdout, status } = await box.run(["eval", "cases.jsonl"]);
    expect(stdout).toMatch(/^ +rules +embedded +offline\naccuracy +0\.500 /m);
    expect(stdout).toMatch(/what was meant[\s\S]*McNemar's test[\s\S]*rules against embedded/);
    expect(status).toBe(0);
  });

  it("compares a scripted model and the cascade, asking once a case", async () => {
    const box = await withCases(CASES);
    const { systems, comparisons } = JSON.parse(
      (await box.run(["eval", "cases.jsonl", "--json", ...box.modelFlags])).stdout,
    );
    expect(systems).toMatchObject({ model: { accuracy: 0.5, recall: { stop: 0 } }, cascade: { recall: { stop: 1 } } });
    expect(comparisons).toContainEqual({ first: "rules", second: "model", onlyFirst: 1, onlySecond: 1, p: 1 });
    expect(box.model.requests).toHaveLength(2);
  });

  it("asks the cascade's model only about what the offline tiers doubt", async () => {
    const box = await withCases(CASES);
    await box.run(["eval", "cases.jsonl", "--systems", "cascade", ...box.modelFlags]);
    expect(box.model.requests.map(({ userText }) => userText.includes("ветка"))).toEqual([true]);
  });

  it("reports a bad line with its number, and scores the rest", async () => {
    const { stdout, stderr, status } = await (await withCases(`${CASES}\noops`)).run(["eval", "cases.jsonl"]);
    expect(stderr).toContain("cases.jsonl:4: not JSON");
    expect(stdout).toContain("Cases: 2");
    expect(status).toBe(2);
  });

  it.each([
    [CASES, ["missing.jsonl"], /Cannot read the case file missing\.jsonl/],
    ["\n", ["cases.jsonl"], /no cases in cases\.jsonl/],
    [Buffer.from(`\ufeff${CASES}`, "utf16le"), ["cases.jsonl"], /not UTF-8/],
    [CASES, ["cases.jsonl", "--systems", "magic"], /Unknown system "magic"/],
    [CASES, ["cases.jsonl", "--systems", "model"], /No model is set up/],
  ])("names the cause when it cannot start (%#)", async (text, args, cause) => {
    expect(await (await withCases(text)).run(["eval", ...args])).toMatchObject({
      stdout: "",
      stderr: expect.stringMatching(cause),
      status: 2,
    });
  });
});
