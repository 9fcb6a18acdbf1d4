import { describe, expect, it } from "vitest";
import type { Act } from "../../src/protocol/verdict.ts";
import { figuresOf, mcNemar, type Outcome } from "../../src/triage/eval/figures.ts";

const outcome = (want: Act[], acts: Act[], sure = true): Outcome => ({ want, got: { acts, sure }, ms: 1 });
const [stop, status, supplement]: Act[] = [{ kind: "stop" }, { kind: "status" }, { kind: "supplement" }];

describe("figures", () => {
  it("count each kind of harm, and only when the verdict was sure", () => {
    const figures = figuresOf([
      outcome([supplement], [stop]),
      outcome([{ ...stop, target: "ada" }], [stop]),
      outcome([stop], [supplement]),
      outcome([{ ...supplement, forbidding: true }], [supplement]),
      outcome([status, supplement], [status]),
      outcome([stop], [{ kind: "redirect" }]),
      outcome([supplement], [stop], false),
      { want: [status], got: undefined, ms: 9 },
    ]);
    expect(Object.values(figures.harms)).toEqual([1, 1, 1, 1, 1]);
    expect(figures).toMatchObject({
      accuracy: 3 / 8,
      harm: 5 / 8,
      sure: 6 / 8,
      afterwards: null,
      medianMs: 1,
      p99Ms: 9,
    });
    expect(figures.recall).toMatchObject({ stop: 1 / 3, status: 1 / 2, question: null });
    expect(figures.confusion.status).toMatchObject({ status: 1, none: 1 });
  });

  it.each([
    [0, 0, 1],
    [5, 0, 2 / 32],
    [2, 8, (2 * (1 + 10 + 45)) / 1024],
    [1000, 1000, 1],
  ])("give McNemar's exact p for %i against %i", (onlyFirst, onlySecond, p) => {
    const run = (right: number, wrong: number) => [
      ...Array(right).fill(outcome([stop], [stop])),
      ...Array(wrong).fill(outcome([stop], [status])),
    ];
    const result = mcNemar(run(onlyFirst, onlySecond), run(onlySecond, onlyFirst).reverse());
    expect(result).toEqual({ onlyFirst, onlySecond, p: expect.closeTo(p, 9) });
  });
});
