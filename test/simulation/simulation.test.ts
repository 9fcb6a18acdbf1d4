import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";

interface Fault {
  file: string;
  find: RegExp;
  plant: string;
  breaks: string;
}

/** The simulation over the real core, bundled for speed, with one fault planted in its source if asked. */
async function simulation(fault?: Fault): Promise<typeof import("./simulate.ts")> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("simulate.ts", import.meta.url))],
    bundle: true,
    write: false,
    format: "esm",
    plugins: [
      {
        name: "plant",
        setup: (bundler) =>
          bundler.onLoad({ filter: /src\/(core|state)\// }, async ({ path }) => {
            const source = await readFile(path, "utf8");
            if (!fault || !path.endsWith(fault.file)) return { contents: source, loader: "ts" };
            if (!fault.find.test(source)) throw new Error(`${fault.file} no longer holds ${fault.find}`);
            return { contents: source.replace(fault.find, fault.plant), loader: "ts" };
          }),
      },
    ],
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}

const FAULTS: Record<string, Fault> = {
  "cancelling before steering": {
    file: "room/orders.ts",
    find: /(tx\.emit\(\{ type: "queued")/,
    plant:
      'if (tx.state.calls.has(entry.cancels)) tx.emit({ type: "cancelled", executor: executor.name, step: entry.cancels, cause: "redirect" }); $1',
    breaks: "the correction is in the inbox before its step is cancelled",
  },
  "a stop that reaches every executor": {
    file: "room/stop.ts",
    find: /named \? \[named\] : topExecutors\(state\)/,
    plant: "topExecutors(state)",
    breaks: "a cancel touches only its target",
  },
  "acknowledging a supplement without relaying it": {
    file: "room/route.ts",
    find: /(if \(asks\(act\)\) return)/,
    plant: 'if (act.kind === "supplement") return []; $1',
    breaks: "an order, or a remark in doubt, reaches an executor",
  },
  "a notice that restarts stopped work": {
    file: "turn/advance.ts",
    find: /else if \(!executor\.latch\) startTurn/,
    plant: 'else if (!executor.latch || executor.inbox.some(({ source }) => source === "outside")) startTurn',
    breaks: "nothing starts after a stop",
  },
  "unstarted calls left without a result": {
    file: "turn/call-end.ts",
    find: /while \(executor\.round\.length > 0\) finishCall\(.*/,
    plant: "executor.round.length = 0;",
    breaks: "nothing comes between a call and its result",
  },
  "changing things while a verdict is pending": {
    file: "turn/round.ts",
    find: /state\.pending\.length > 0/,
    plant: "false",
    breaks: "nothing is changed while a verdict is pending",
  },
  "cancelling an agent's turn for a supplement": {
    file: "agent/advance.ts",
    find: /entry\.timing !== "now"/g,
    plant: 'entry.timing === "quiet"',
    breaks: "only a stop, or urgent words that it lacks, cancels a prompt",
  },
  "cancelling a prompt for a remark that it carries": {
    file: "agent/advance.ts",
    find: /if \(opening\?\.entries\.includes\(entry\.id\)\)/,
    plant: "if (false)",
    breaks: "only a stop, or urgent words that it lacks, cancels a prompt",
  },
  "state changed behind the journal's back": {
    file: "room/commands.ts",
    find: /tx\.emit\(\{ type: "seated".*/,
    plant: "state.seat = command.target;",
    breaks: "replay equals live state",
  },
};

describe("the simulation", () => {
  it("finds no broken rule in 3,000 seeds", { timeout: 180_000 }, async () => {
    expect((await simulation()).firstFailure(1, 3000)).toBeUndefined();
  });

  it.each(Object.entries(FAULTS))("catches %s, and shrinks it to a short script", async (_, fault) => {
    const report = (await simulation(fault)).firstFailure(1, 3000) ?? "";
    expect(report).toContain(`breaks the rule "${fault.breaks}`);
    expect(report.split("\n").filter((line) => !line.startsWith("  ")).length).toBeLessThan(15);
  });
});
