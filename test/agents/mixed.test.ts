import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { isAlive } from "../support/posy.ts";
import { SUBJECTS, type Subject, stage } from "./subjects.ts";

it("mixes an agent with the built-in executor: status tells of both, and a stop of one spares the other", async () => {
  const [builtIn, pi] = [SUBJECTS["built-in"], SUBJECTS["Pi's RPC"]];
  const both: Subject = { ...builtIn, setUp: (box, url) => pi.setUp(box, url) && builtIn.setUp(box, url) };
  const { replies, run, slow, pidOf, path, has, open } = await stage(both);
  replies.push(run(`: building; ${slow("build")}`), run(`: documenting; ${slow("docs")}`));
  const posy = await open();
  posy.say("run the build");
  const build = await pidOf("build");
  await posy.event("reply", { remark: posy.say("/hire writer pi") });
  posy.say("@writer write the docs");
  const docs = await pidOf("docs");

  const { text } = await posy.event("reply", { remark: posy.say("/status") });
  expect(text).toMatch(/main.*building.*writer.*documenting/s);

  const stop = posy.say("@writer stop");
  await posy.event("stopped");
  expect([isAlive(build), isAlive(docs)]).toEqual([true, false]);
  writeFileSync(path("build.end"), "");
  await posy.idleAfter(stop);
  expect(has("build.done")).toBe(true);
});

it("forwards a question to the agent when Posy has no model to answer it", async () => {
  const { replies, run, slow, pidOf, path, has, open, heard } = await stage(SUBJECTS["Pi's RPC"]);
  replies.push(run(slow("build")));
  const posy = await open();
  posy.say("run the build");
  await pidOf("build");
  await posy.event("receipt", { remark: posy.say("what is the difference between a mutex and a semaphore?") });
  writeFileSync(path("build.end"), "");
  await heard("a mutex and a semaphore");
  expect(has("build.done")).toBe(true);
});
