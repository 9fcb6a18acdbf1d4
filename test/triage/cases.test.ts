import { describe, expect, it } from "vitest";
import type { TriageCase } from "../../src/protocol/verdict.ts";
import { formatCase, parseCases } from "../../src/triage/cases.ts";
import { working } from "./scenes.ts";

const cases: TriageCase[] = [
  {
    text: "line one\nline\u2028two",
    context: working("make"),
    acts: [{ kind: "supplement", afterwards: true }],
    tags: ["paste"],
  },
  {
    text: "停",
    context: { ...working(null), lastReply: "好" },
    acts: [{ kind: "stop", scope: "turn", target: "main" }],
  },
];
const clean = cases.map(formatCase).join("");

describe("case files", () => {
  it.each([
    ["as written", clean],
    ["with CRLF", clean.replaceAll("\n", "\r\n")],
    ["with a byte-order mark on each joined part", cases.map((one) => `\ufeff${formatCase(one)}`).join("")],
    ["with blank lines and indents", `\n \n${clean.replaceAll("\n", "\n\t\n  ")}`],
    ["with no last line end", clean.trimEnd()],
    ["with null for what is absent", clean.replace('"afterwards":true', '"afterwards":true,"target":null')],
  ])("read the same %s", (_, text) => {
    expect(parseCases(text, "a.jsonl")).toEqual({ cases, problems: [] });
  });

  it("name each bad line and its fault, and keep the good ones", () => {
    const file = parseCases(`{"text":\n\n${clean}{"text":"x","acts":[{"kind":"halt"}]}\n{"text":"x"}`, "a.jsonl");
    expect(file.cases).toEqual(cases);
    expect(file.problems).toEqual([
      expect.stringMatching(/^a\.jsonl:1: not JSON/),
      expect.stringMatching(/^a\.jsonl:5: acts\[0\]\.kind: .*"stop"/),
      expect.stringMatching(/^a\.jsonl:6: acts: /),
    ]);
  });
});
