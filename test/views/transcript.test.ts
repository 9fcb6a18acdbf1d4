import { describe, expect, it } from "vitest";
import type { RoomEvent } from "../../src/protocol/events.ts";
import { rowsOf } from "../../src/views/diff.ts";
import { transcriptOf } from "../../src/views/transcript.ts";

const fold = (...events: object[]) =>
  transcriptOf(events.map((event) => ({ executor: "main", at: 1, ...event }) as RoomEvent)).items;

describe("the transcript", () => {
  it("keeps a late answer beside its question", () => {
    expect(
      fold(
        { type: "accepted", remark: "r1", text: "why?" },
        { type: "answering", remark: "r1" },
        { type: "call-started", step: "s1", title: "make" },
        { type: "reply-delta", remark: "r1", text: "Bec" },
        { type: "reply", remark: "r1", text: "Because.", by: "model" },
        { type: "answered", remark: "r1" },
      ),
    ).toMatchObject([{ text: "why?", answers: [{ text: "Because." }], answering: undefined }, { title: "make" }]);
  });

  it("keeps a dropped answer apart from the one that replaces it", () => {
    expect(
      fold(
        { type: "request-started", step: "s1" },
        { type: "delta", step: "s1", text: "I will use np" },
        { type: "request-dropped", step: "s1", partial: "I will use np" },
        { type: "request-started", step: "s2" },
        { type: "delta", step: "s2", text: "pnpm, then" },
      ),
    ).toMatchObject([
      { text: "I will use np", state: "dropped" },
      { text: "pnpm, then", state: "streaming" },
    ]);
  });

  it("follows a command into the background as one item", () => {
    expect(
      fold(
        { type: "call-started", step: "s1", title: "make" },
        { type: "call-ended", step: "s1", title: "make", outcome: "backgrounded", text: "Moved." },
        { type: "job-ended", step: "s1", title: "make", outcome: "failed", text: "Error 2" },
      ),
    ).toMatchObject([{ state: "failed", text: "Error 2" }]);
  });
});

describe("a diff's rows", () => {
  it("are numbered, and content that looks like a header stays content", () => {
    const diff = "--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n--- old\n+++ new\n same\n@@ -9 +9 @@\n-a\n+b\n";
    expect(rowsOf(diff).map(({ number = "", kind, text }) => `${number}|${kind}|${text}`)).toEqual([
      "1|-|-- old",
      "1|+|++ new",
      "2| |same",
      "|gap|",
      "9|-|a",
      "9|+|b",
    ]);
  });
});
