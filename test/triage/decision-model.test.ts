import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { formatCase } from "../../src/triage/cases.ts";
import { bash, inTurn, isAlive, sandbox, until } from "../support/posy.ts";
import { team, working } from "./scenes.ts";

/** The offline tiers are never sure of this script. */
const DOUBTFUL = "это не та ветка";
const DEFAULTS = { void: "no", second: "none", scope: "session", afterwards: "no", forbidding: "no", target: "none" };

/** A server with a scripted decision model, which passes chat requests on to the sandbox's. A choice may come with its chance. */
async function withDecisions(choices, replies = []) {
  const box = await sandbox(inTurn(...replies));
  const asked = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    if (url !== "/v1/systemone") {
      const onward = forward(new URL(url, box.model.url()), { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      return request.pipe(onward.on("error", () => response.destroy()));
    }
    const body = await json(request);
    asked.push({ ...body, authorization: headers.authorization });
    if (!choices) return response.writeHead(404).end();
    const answers = Object.keys(body.questions).map((id) => {
      const [choice, chance = 0.9] = [{ ...DEFAULTS, ...choices }[id]].flat();
      return [id, { type: "choice", choice, probabilities: { [choice]: chance }, confidence: chance }];
    });
    response.end(JSON.stringify({ answers: Object.fromEntries(answers), usage: { input_tokens: 321 } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const flags = ["--base-url", `http://127.0.0.1:${server.address().port}/v1`, "--decision-model", "judge"];

  /** What `posy eval` makes of the model, on one case. */
  const score = async (context, ...acts) => {
    writeFileSync(box.path("case.jsonl"), formatCase({ text: DOUBTFUL, context, acts }));
    return box.run(["eval", "case.jsonl", "--systems", "model", ...flags]);
  };
  return { ...box, asked, flags, score };
}

describe("a (scripted) decision model", () => {
  it("settles a doubtful remark in reception's place, and the journal holds what it was asked", async () => {
    const replies = [bash("echo $$ > a.new; mv a.new a.pid; sleep 60")];
    const box = await withDecisions({ void: "yes", first: "supplement" }, replies);
    box.env.POSY_API_KEY = "key-for-this-server";
    const posy = await box.rpc([...box.flags, "--approve", "all"]);
    posy.say("run the build");
    const pid = await box.pidOf("a");
    const remark = posy.say(DOUBTFUL);

    await box.heard(DOUBTFUL);
    await until(() => !isAlive(pid));
    expect(box.asked).toMatchObject([
      { model: "judge", state: { remark: DOUBTFUL }, authorization: "Bearer key-for-this-server" },
    ]);
    expect(box.model.requests.filter(({ tools }) => !tools.includes("bash"))).toEqual([]);
    expect(await posy.event("consulted", { remark })).toMatchObject({ outcome: { usage: { input: 321 } } });
    expect(readFileSync(`${box.home}/rooms/test/journal.jsonl`, "utf8")).toContain(
      box.asked[0].questions.first.instructions,
    );
  });

  it("gives scope, target and a second act", async () => {
    const box = await withDecisions({ first: "stop", scope: "step", second: "status", target: "2" });
    const target = team.executors[1].name;
    const { stdout } = await box.score(team, { kind: "stop", scope: "step", target }, { kind: "status" });
    for (const row of ["accuracy", "scope", "target", "two acts"])
      expect(stdout).toMatch(new RegExp(`^${row} +1\\.000$`, "m"));
  });

  it.each([
    ["a guess at the kind", { first: ["stop", 0.4] }],
    ["a guess at the executor", { first: "stop", target: ["1", 0.5] }],
    ["an option that was not offered", { first: "stop", target: "7" }],
  ])("has no verdict from %s", async (_, choices) => {
    const { stdout } = await (await withDecisions(choices)).score(team, { kind: "stop" });
    expect(stdout).toMatch(/^accuracy +0\.000$/m);
  });

  it("is checked by posy doctor and posy eval, which name a server that lacks it", async () => {
    const box = await withDecisions(undefined);
    const missing = 'There is no decision model "judge"';
    expect((await box.run(["doctor", ...box.flags, "--model", "scripted"])).stdout).toContain(missing);
    expect((await box.score(working("make"), { kind: "redirect" })).stderr).toContain(missing);
  });

  it.each([
    ["jev", "as provider/id"],
    ["typesafe/nonesuch", "jev-latest"],
    ["typesafe/jev-latest", "Set TYPESAFE_API_KEY"],
  ])("says what is wrong with the name %s", async (name, cure) => {
    const box = await sandbox();
    writeFileSync(box.path("case.jsonl"), formatCase({ text: DOUBTFUL, context: team, acts: [{ kind: "stop" }] }));
    const { stderr, status } = await box.run(["eval", "case.jsonl", "--decision-model", name]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(cure)]);
  });
});
