import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { describe as describeAcp } from "../../src/agents/acp/describe.ts";
import { describe as describePi } from "../../src/agents/pi/describe.ts";
import { until } from "../support/posy.ts";
import { drive } from "./drive.ts";
import { SUBJECTS } from "./subjects.ts";

const { "built-in": _, "unknown ACP": unknown, "posy acp": __, ...steerable } = SUBJECTS;
const pi = SUBJECTS["Pi's RPC"];

it.each(Object.entries(steerable))(
  "%s: a burst arrives whole and in order, and is not read before it does",
  async (_, subject) => {
    const { replies, run, slow, pidOf, path, begin, message, receipts, steps } = await drive(subject);
    replies.push(run(slow("build")), run("sleep 0.2"));
    const session = await begin();
    const turn = session.prompt(message("go"));
    await pidOf("build");
    const burst = ["more\u2028tests", "more\u2028tests", "再加文档"];
    for (const text of burst) session.steer?.(message(text));
    expect(receipts).toEqual(["read: go"]);
    writeFileSync(path("build.end"), "");
    await turn;
    expect(steps()[2].userText.split(/\n+/)).toEqual(["go", ...burst]);
    expect(receipts).toEqual(["go", ...burst].map((text) => `read: ${text}`));
  },
);

it.each([
  ["ACP with steering and receipts", []],
  ["ACP that pulls", []],
  ["Pi's RPC", []],
  ["ACP with steering", ["unsure: more"]],
  ["ACP with a second prompt", ["unsure: more"]],
] as const)("%s: after a cancel, owns up to what it cannot know of a steer", async (name, expected) => {
  const { replies, run, slow, pidOf, begin, message, receipts } = await drive(SUBJECTS[name]);
  replies.push(run(slow("build")));
  const session = await begin();
  const turn = session.prompt(message("go"));
  await pidOf("build");
  session.steer?.(message("more"));
  session.cancel();
  await turn;
  expect(receipts).toEqual(["read: go", ...expected]);
});

it.each([unknown, pi])("takes up a session without replaying it, and gives a lost one a new id", async (subject) => {
  const { begin, message, reported, steps } = await drive(subject);
  const first = await begin();
  await first.prompt(message("one"));
  const again = await begin({ resume: first.id });
  await again.prompt(message("two"));
  expect([again.id, steps()[1].userText]).toEqual([first.id, "one\ntwo"]);
  expect(reported("text").map(({ text }) => text)).toEqual(["Done.", "Done."]);
  expect((await begin({ resume: "lost" })).id).not.toBe("lost");
});

it.each([
  [SUBJECTS["ACP with steering"], "[image/png]"],
  [unknown, "which you cannot be sent"],
])("sends an image, or says that there was one", async (subject, seen) => {
  const { begin, message, steps } = await drive(subject);
  await (await begin()).prompt({ ...message("look"), images: [{ mediaType: "image/png", data: "AAAA" }] });
  expect(steps()[0].userText).toContain(seen);
});

it.each([SUBJECTS["ACP with steering"], SUBJECTS["ACP with a second prompt"], pi])(
  "reads progress from live output",
  async (subject) => {
    const { replies, run, begin, message, reported } = await drive(subject);
    replies.push(run(String.raw`perl -e '$| = 1; print "\e[32m[$_/10]\e[0m built\n" for 1..4; sleep 60'`));
    const session = await begin();
    const turn = session.prompt(message("go"));
    const output = await until(() => reported("output").find(({ tail }) => tail.includes("[4/10] built")));
    expect(output.progress).toBeCloseTo(0.4);
    session.cancel();
    await turn;
  },
);

it("lets no call pass for more harmless than it can be shown to be", () => {
  const acp = (fields: object) => describeAcp({ toolCallId: "c", title: "ls", ...fields }, "/w", {});
  expect(acp({ kind: "execute" }).kind).toBe("other");
  expect(acp({ kind: "execute", rawInput: { command: "rm x" } })).toMatchObject({ kind: "command", title: "rm x" });
  expect(acp({ kind: "execute", rawInput: { command: "cat key", cwd: "/my keys" } }).title).toBe(
    "cd '/my keys' && cat key",
  );
  expect(acp({ kind: "execute", rawInput: { command: ["sh", "-c", "ls; rm x"] } }).title).toBe("sh -c 'ls; rm x'");
  expect(acp({ kind: "delete", locations: [{ path: "/w/a" }] }).kind).toBe("other");
  expect(acp({ kind: "edit" }).kind).toBe("other");
  expect(
    acp({ kind: "edit", content: [{ type: "diff", path: "../a", oldText: "x\n", newText: "y\n" }] }),
  ).toMatchObject({
    paths: ["/a"],
    diff: expect.stringContaining("-x\n+y"),
  });

  const ofPi = (toolName: string, args: Record<string, unknown>) =>
    describePi({ toolCallId: "c", toolName, args }, "/w");
  expect(ofPi("write", { path: "@/etc/x", content: "" }).paths).toEqual(["/etc/x"]);
  expect(ofPi("read", { path: "~/.ssh/id" }).paths?.[0]).not.toMatch(/^\/w\//);
  expect(ofPi("deploy", {}).kind).toBe("other");
});
