import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/protocol/limits.ts";
import { bash, inTurn, sandbox } from "../support/posy.ts";

describe("posy -p", () => {
  it("prints only the answer, as plain text, and exits 0", async () => {
    const box = await sandbox(inTurn(bash("ls"), { text: "All \u001b[31mgood\u001b]0;title\u0007." }));
    expect(await box.run(["-p", "check it", ...box.modelFlags])).toMatchObject({
      stdout: "All good.\n",
      stderr: expect.stringContaining("main ▸ ls"),
      status: 0,
    });
  });

  it("gives the task to the executor whatever it looks like, also from standard input", async () => {
    const box = await sandbox();
    await box.run(["-p", "-", ...box.modelFlags], "what is in here?");
    expect(box.model.requests).toMatchObject([
      { userText: "what is in here?", tools: expect.arrayContaining(["bash"]) },
    ]);
  });

  it("refuses a call that needs approval, with the reason, and exits 3", async () => {
    const box = await sandbox(inTurn(bash("touch x"), { calls: [{ tool: "ask_user", args: { question: "May I?" } }] }));
    const { status, stderr } = await box.run(["-p", "make a file", ...box.modelFlags]);
    expect([status, box.has("x")]).toEqual([3, false]);
    expect(stderr).toMatch(/needs approval.*--approve all/s);
  });

  it.each([
    ["/undo", 2, "stderr"],
    ["/mode fast", 2, "stderr"],
    ["/cost", 0, "stdout"],
  ])("tells whether a slash command worked: %s", async (command, status, stream) => {
    const box = await sandbox();
    const expected = { status, stdout: "", [stream]: expect.stringMatching(/\w/) };
    expect(await box.run(["-p", command, ...box.modelFlags])).toMatchObject(expected);
  });

  it("exits 1 on a wrong key, names the cure, and keeps the task for later", async () => {
    const box = await sandbox(inTurn({ status: 401, message: "Invalid key" }));
    const flags = ["--room", "kept", ...box.modelFlags];
    expect(await box.run(["-p", "build it", ...flags])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("POSY_API_KEY"),
    });
    await box.run(flags, "continue\n");
    expect(box.model.requests.at(-1)?.userText).toMatch(/^build it.*continue/s);
  });

  it("exits 1 on an unreachable server, and names it", async () => {
    const box = await sandbox();
    await box.model.close();
    expect(await box.run(["-p", "build it", ...box.modelFlags])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(new URL(box.model.url()).host),
    });
  });
});

describe("posy with no terminal", () => {
  it("takes a remark a line, as editors save them, and finishes the work before it exits", async () => {
    const box = await sandbox(inTurn(bash("ls"), { text: "Listed." }));
    const { stdout, status } = await box.run(box.modelFlags, "\uFEFFtidy the files\r\n\r\n");
    expect([box.model.requests[0].userText, status]).toEqual(["tidy the files", 0]);
    expect(stdout).toMatch(/→ main · read.*main ▸ ls.*main: Listed\..*main finished/s);
  });

  it("and no model says how to add one and opens the practice room, where each delay is measured", async () => {
    const box = await sandbox();
    const { stdout, stderr, status } = await box.run([]);
    expect([stderr, status]).toEqual([expect.stringContaining("ANTHROPIC_API_KEY"), 0]);
    expect(stdout).toMatch(
      /model is scripted.*compiling petal.*supplement → main.*interrupted: node build\.mjs\n.*--fast.*Stopped/s,
    );
    expect(stdout.match(/\d ms {2}\w/g)).toHaveLength(4);
  });
});

describe("bad input", () => {
  it.each([
    [["--modle", "x"], /unknown option '--modle'.*--model/s],
    [["--approve", "never"], /ask, edits, all/],
    [["rpc", "--model", "no-such-model"], /no-such-model/],
    [["-p", "go on", "--resume"], /--room NAME or --continue/],
    [["--resume"], /--room NAME or --continue/],
    [["rpc", "-p", "build it"], /does not go with posy rpc/],
    [["fix the build"], /no command "fix the build".*after -p/],
    [["-p", "fix", "the build"], /in quotes/],
    [["rpc"], /No model is set up/],
    [["demo", "--room", "../up"], /cannot name a room/],
  ])("on the command line is named, with status 2: %j", async (args, message) => {
    expect(await (await sandbox()).run(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });

  it("comes back with the id that any command may carry", async () => {
    const box = await sandbox();
    const commands = [
      { type: "stop", id: "a" },
      { type: "configure", id: "b", guard: false },
      { type: "seat", id: "c", target: "nobody" },
    ];
    const { stdout } = await box.run(["rpc", ...box.modelFlags], commands.map((one) => JSON.stringify(one)).join("\n"));
    const events = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(events.filter(({ type }) => type === "error")).toMatchObject([{ id: "c" }]);
    expect(events.map(({ settings }) => settings)).toContainEqual({ guard: false });
  });

  it("on an RPC line is named, and the room goes on", async () => {
    const box = await sandbox();
    const posy = await box.rpc();
    posy.child.stdin.write(
      `{"type":"say"\n[]\n{"type":"shout"}\n{"type":"say","id":"a","text":7}\n${"x".repeat(LIMITS.lineBytes + 1)}\n`,
    );
    await posy.idleAfter(posy.say("build it"));
    expect(posy.events.filter(({ type }) => type === "error")).toMatchObject([
      { message: expect.stringMatching(/^Line 1: Not JSON/) },
      { message: expect.stringMatching(/^Line 2: .*expected object/) },
      { message: expect.stringMatching(/^Line 3: .*must be one of say, /) },
      { message: expect.stringMatching(/^Line 4: .*text: .*expected string/), id: "a" },
      { message: expect.stringMatching(/^Line 5: .*over 32 MB/) },
    ]);
    expect(box.model.requests).toHaveLength(1);
  });

  it("such as a misspelt field is refused, and not dropped", async () => {
    const box = await sandbox(inTurn({ hang: true }));
    const posy = await box.rpc();
    posy.say("build it");
    posy.send({ type: "stop", taget: "bob" });
    posy.send({ type: "say", id: "a", text: "halt", as: { kind: "stop", scop: "step" } });
    await posy.event("reply", { remark: posy.say("/cost") });
    expect(posy.events.filter(({ type }) => ["error", "latched"].includes(type))).toMatchObject([
      { message: expect.stringMatching(/no "taget". Did you mean "target"/) },
      { message: expect.stringContaining('as: there is no "scop"'), id: "a" },
    ]);
  });

  it("is not what a byte-order mark, CRLF or a blank line on RPC is", async () => {
    const posy = await (await sandbox()).rpc();
    posy.child.stdin.write('\ufeff{"type":"say","id":"a","text":"/cost"}\r\n\r\n');
    await posy.idleAfter(posy.say("build it"));
    expect(posy.events.filter(({ type }) => type === "error" || type === "reply")).toMatchObject([{ remark: "a" }]);
  });

  it("from the model, an unknown tool or broken arguments, comes back to it as a failed call", async () => {
    const box = await sandbox(
      inTurn({
        calls: [
          { tool: "teleport", args: {} },
          { tool: "bash", args: '{"command": "tou' },
          { tool: "bash", args: { cmd: "ls" } },
        ],
      }),
    );
    const posy = await box.rpc();
    await posy.idleAfter(posy.say("build it"));
    expect(posy.events.filter(({ type }) => type === "call-ended").map(({ outcome }) => outcome)).toEqual([
      "failed",
      "failed",
      "failed",
    ]);
    expect([box.model.requests.at(-1)?.toolText, box.model.violations]).toEqual([
      expect.stringContaining('no tool "teleport"'),
      [],
    ]);
  });
});
