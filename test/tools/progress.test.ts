import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Estimate } from "../../src/tools/progress/estimate.ts";
import { PrintedProgress } from "../../src/tools/progress/printed.ts";
import { kit } from "./kit.ts";

const captured = (name: string) => readFileSync(new URL(`../fixtures/output/${name}.txt`, import.meta.url), "utf8");

/** Each new percentage, as the output arrives in the pieces in which programs write it: lines, redrawn lines and dots. */
function percentages(command: string, output: string) {
  const progress = new PrintedProgress(command);
  const seen: (number | undefined)[] = [undefined];
  for (const piece of output.split(/(?<=\n)|(?=\r)|(?<=py \.+)/)) {
    progress.read(piece);
    const percent = progress.fraction === undefined ? undefined : Math.round(progress.fraction * 100);
    if (percent !== seen.at(-1)) seen.push(percent);
  }
  return seen.slice(1);
}

describe("real output", () => {
  test.for([
    ["pytest --cov=calc", "pytest", 40],
    ["cd api && uv run python -m pytest -v 2>&1 | tee log", "pytest-verbose", 40],
    ["pip install -e . && pytest", "pytest", 40],
    ["cargo test --lib", "cargo-test-lib", 20],
    ["cmake -B build && cmake --build build", "cmake-make", 20],
    ["ninja -C nb", "ninja", 20],
    ["curl -o f http://127.0.0.1/f", "curl", 9],
    ["python score.py", "tqdm", 21],
  ])("of %s climbs steadily to the end", ([command, fixture, steps]) => {
    const seen = percentages(command, captured(fixture));
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect(seen).toHaveLength(steps);
    expect(seen[0]).toBeLessThanOrEqual(5);
    expect(seen.at(-1)).toBe(100);
  });

  test("of pytest -q gives a figure only when a line is full", () => {
    expect(percentages("pytest -q", captured("pytest-quiet"))).toEqual([100]);
  });

  test.for([
    ["npx vitest run", "vitest"],
    ["cargo build", "cargo-build"],
    ["cargo test", "cargo-test"],
  ])("of %s holds no progress", ([command, fixture]) => {
    expect(percentages(command, captured(fixture))).toEqual([]);
  });

  test.for([
    ["curl -O http://127.0.0.1/f && make", "curl"],
    ["bash setup.sh", "curl"],
    ["python train.py", "tqdm-bytes"],
    ["python a.py && python b.py", "tqdm"],
    ["for n in 1 2; do python a.py; done", "tqdm"],
    ["ninja && ./app", "ninja"],
    ["pytest a && pytest b", "pytest"],
    ["bash ci.sh", "pytest"],
    ["bash ci.sh", "pytest-verbose"],
    ["bash ci.sh", "cmake-make"],
  ])("inside %s, %s is only a stage", ([command, fixture]) => {
    expect(percentages(command, captured(fixture))).toEqual([]);
  });
});

test.for([
  ["building [92%]", 92],
  ["building... [92%]", 92],
  ["\x1b[32m[9/10]\x1b[0m bundling", 90],
  ["Progress: 45.0%", 45],
  ["正在构建 93%", 93],
  ["[=======>   ] 70%", 70],
  ["Processing file 3 of 4", 75],
  ["\x1b]9;4;1;95\x1b\\", 95],
  ["Coverage: 95%", undefined],
  ["All files |   95.2% |", undefined],
  ["Statements   : 95% ( 19/20 )", undefined],
  ["TOTAL   20   1   95%", undefined],
  ["Downloading model [95%]", undefined],
  ["Receiving objects:  95% (19/20)", undefined],
  ["retrying, attempt 9/10", undefined],
  ["Building on 9/10/2025", undefined],
  ["Compiling src/9/10.ts", undefined],
  ["building [250%]", undefined],
])("a script's %j reads as %s", ([line, percent]) => {
  expect(percentages("bash some/job.sh", `${line}\n`).at(-1)).toBe(percent);
});

test("half a line misleads no longer than it stands alone", () => {
  const progress = new PrintedProgress("bash job.sh");
  progress.read("building 9/10");
  progress.read("0\n");
  expect(progress.fraction).toBe(0.09);
});

test("a meter that starts over is no longer believed", () => {
  expect(percentages("python train.py", "[50%]\n[100%]\n[5%]\n[95%]\n")).toEqual([50, 100, undefined]);
});

test("a figure that stops moving lapses, and a full meter soon", () => {
  const [stuck, full] = [new Estimate(undefined), new Estimate(undefined)];
  expect([0, 5000, 11_000].map((ms) => stuck.at(ms, 0.99))).toEqual([0.99, 0.99, undefined]);
  expect([0, 5000].map((ms) => full.at(ms, 1))).toEqual([1, undefined]);
});

test("the last duration gives way to what is printed, and an overrun is not nearly done for ever", () => {
  const estimate = new Estimate(10_000);
  expect([5000, 10_500, 12_000].map((ms) => estimate.at(ms, undefined))).toEqual([0.5, 0.99, undefined]);
  expect(new Estimate(10_000).at(9500, 0.2)).toBe(0.2);
});

test("a running command reports what it prints", async () => {
  const call = kit().bash('for n in 10 92; do echo "building [$n%]"; sleep 0.1; done');
  await call.result;
  expect(call.progress.at(-1)).toBe(0.92);
});

test("a silent command is measured against its last run, and its clock stops while it is frozen", async () => {
  const t = kit();
  const command = "echo go; until [ -e end ]; do sleep 0.02; done; rm end";
  const first = t.bash(command);
  await sleep(3000);
  t.put("end", "");
  await first.result;
  expect(first.progress).toEqual([]);

  const second = t.bash(command);
  await expect.poll(() => second.outputs).toContain("go");
  second.freeze(true);
  await sleep(300);
  const whenFrozen = second.progress.at(-1);
  await sleep(500);
  expect(second.progress.at(-1)).toBe(whenFrozen);
  second.freeze(false);
  await expect.poll(() => second.progress.some((fraction) => fraction > whenFrozen)).toBe(true);
});
