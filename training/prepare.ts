// Encodes the cases for train.py with the code that Posy itself runs:
// npx tsx training/prepare.ts FOLDER [EPOCHS] [SEED] [the share of cases/train that an epoch takes]
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { TriageCase } from "../src/protocol/verdict.ts";
import { encode } from "../src/triage/embedded/input.ts";
import { labelOf, OTHER } from "../src/triage/embedded/labels.ts";
import { Tokenizer } from "../src/triage/embedded/tokenizer.ts";
import { readablePart } from "../src/triage/text.ts";
import { augment, placeAnywhere, scenesOf } from "./augment.ts";
import { pathOf, readSplits } from "./data.ts";
import { Dice } from "./dice.ts";

const [folder = ".cache/triage", epochs = "6", seed = "1", share = "1"] = process.argv.slice(2);
const tokenizer = await Tokenizer.parse(await readFile(pathOf("../weights/vocabulary.tsv"), "utf8"));

function row({ text, context, acts }: TriageCase): string {
  const input = encode(tokenizer, readablePart(text), context);
  const pair = [acts[0], acts[1]];
  return JSON.stringify({
    text,
    ...input,
    labels: pair.map((act) => (act ? labelOf(act) : OTHER)),
    // 0 is no target, and candidates count from 1.
    targets: pair.map((act) => 1 + input.candidates.findIndex(({ name }) => name === act?.target)),
  });
}

async function write(name: string, cases: TriageCase[]): Promise<void> {
  await writeFile(join(folder, `${name}.jsonl`), `${cases.map(row).join("\n")}\n`);
}

const { train, plain, dev, anywhere: placeless } = await readSplits();
const foreign = (await readFile(pathOf("cases/other-languages.txt"), "utf8")).trim().split("\n");
const anywhere = [...placeless, ...foreign.map((text) => ({ text, context: { executors: [] }, acts: [] }))];

await mkdir(folder, { recursive: true });
await write("dev", dev);
for (let epoch = 0; epoch < Number(epochs); epoch++) {
  const dice = new Dice(Number(seed) + epoch);
  const taken = scenesOf(train).filter(() => dice.chance(Number(share)));
  await write(`epoch-${epoch}`, augment([...taken.flat(), ...plain, ...placeAnywhere(anywhere, train, dice)], dice));
}
console.log(
  `${train.length + plain.length} cases in scenes, ${anywhere.length} that hold anywhere, ${dev.length} for tuning`,
);
