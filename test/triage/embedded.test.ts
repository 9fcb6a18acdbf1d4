import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { encode, MOST_TOKENS } from "../../src/triage/embedded/input.ts";
import { Network } from "../../src/triage/embedded/network.ts";
import { Tokenizer } from "../../src/triage/embedded/tokenizer.ts";
import { loadWeights, weightsFile } from "../../src/triage/embedded/weights.ts";
import { idle, loadedTriage, team, working } from "./scenes.ts";

const triage = await loadedTriage();

function scratchFile(name: string) {
  const folder = mkdtempSync(join(tmpdir(), "posy-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}

describe("the shipped files", () => {
  it("compute what PyTorch computed from the same weights", async () => {
    const network = new Network(await loadWeights(weightsFile("triage.safetensors")));
    const lines = readFileSync(new URL("parity.jsonl", import.meta.url), "utf8")
      .trim()
      .split("\n");
    expect(lines.length).toBeGreaterThan(10);
    for (const { input, logits } of lines.map((line) => JSON.parse(line))) {
      const near = (rows: number[][]) => rows.map((row) => row.map((logit) => expect.closeTo(logit, 1)));
      expect(network.run(input)).toEqual({ acts: near(logits.acts), targets: near(logits.targets) });
    }
  });

  it("hold the kernels that their source compiles to", () => {
    const compiled = scratchFile("kernels.wasm");
    execFileSync("npm", ["run", "--silent", "build:kernels", "--", "--outFile", compiled]);
    expect(readFileSync(compiled).equals(readFileSync(weightsFile("kernels.wasm")))).toBe(true);
  });

  it("come to less than 25 MB", () => {
    const sizes = readdirSync(weightsFile("")).map((name) => statSync(weightsFile(name)).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(25_000_000);
  });

  it.each([0, 100, 5_000_000])("are refused by name when cut off after %i bytes", async (length) => {
    const path = scratchFile("cut.safetensors");
    writeFileSync(path, readFileSync(weightsFile("triage.safetensors")).subarray(0, length));
    await expect(loadWeights(pathToFileURL(path))).rejects.toThrow(/cut\.safetensors is damaged/);
  });
});

describe("the embedded model", () => {
  it("reads the same words by what is running", () => {
    const kindOf = (text: string, running: string) =>
      triage.read(text, working(running, "set up the project")).acts[0].kind;
    for (const text of ["we use pnpm here", "用 pnpm"]) {
      expect(kindOf(text, "npm install")).toBe("redirect");
      expect(kindOf(text, "Read README.md")).toBe("supplement");
    }
  });

  it("takes an order for new work when nothing runs", () => {
    expect(triage.read("add a stop button to the player", idle).acts).toEqual([{ kind: "delegate" }]);
  });

  it("picks out an executor by what it is doing", () => {
    expect(triage.read("stop the one doing the database migration", team).acts[0]).toMatchObject({
      kind: "stop",
      target: "小王",
    });
    expect(triage.read("how is the login page coming along?", team).acts[0]).toMatchObject({
      kind: "status",
      target: "ada",
    });
  });

  it("does not aim a stop at the executor whom the next sentence turns to", () => {
    expect(triage.read("pause the database migration. ada, also make the button blue", team).acts).toMatchObject([
      { kind: "stop", target: "小王" },
      { target: "ada" },
    ]);
  });

  it.each([
    "Ändere bitte nichts an der Konfiguration",
    "ese comando no sirve, prueba con otro",
    "supprime aussi les anciens fichiers",
    "テストも追加してください",
    "это не та ветка",
    "다른 브랜치를 사용해",
  ])("is not sure of %j, which is in another language", (text) => {
    expect(triage.read(text, working("npm test")).sure).toBe(false);
  });

  it("never keeps from the executor a remark whose middle it did not read", () => {
    const text = `what does this error mean?\n${"ECONNRESET at socket.js:10\n".repeat(2000)}what does it mean?`;
    const { acts, sure } = triage.read(text, working("npm test"));
    expect(sure && acts.every(({ kind }) => kind === "question" || kind === "status")).toBe(false);
  });

  it("gives a well-formed verdict for any text in any room", async () => {
    const tokenizer = await Tokenizer.parse(readFileSync(weightsFile("vocabulary.tsv"), "utf8"));
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string({ size: "large" }),
      fc.constant("停 a.".repeat(400)),
    );
    const executor = fc.record({
      name: text,
      task: fc.option(text),
      running: fc.option(text),
      background: fc.array(text),
    });
    const room = fc.record({ executors: fc.array(executor, { maxLength: 6 }), lastReply: text, lastRemark: text });
    const property = fc.property(text, room, (remark, context) => {
      const input = encode(tokenizer, remark, context);
      expect(input.remark.length + input.context.length).toBeLessThanOrEqual(MOST_TOKENS);
      const { acts, confidence = 1 } = triage.read(remark, context);
      expect(acts.length).toBeGreaterThan(0);
      expect(confidence).toBeGreaterThanOrEqual(0);
      for (const { target } of acts)
        expect([undefined, ...context.executors.map(({ name }) => name)]).toContain(target);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
