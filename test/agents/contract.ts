import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { isAlive, until } from "../support/posy.ts";
import { type Subject, stage } from "./subjects.ts";

const TASK = "run the build";
const CORRECTION = "no, wrong one, run the linter instead";
const SUPPLEMENT = "also add a test for it";

/** What every executor does behind Posy. The built command runs, and remarks go through its triage. */
export function contract(subject: Subject) {
  /** The task is under way, and its command runs until the test ends it. */
  async function atWork(command = (slow: string) => slow) {
    const room = await stage(subject);
    room.replies.push(room.run(command(room.slow("build"))));
    const posy = await room.open();
    posy.say(TASK);
    const pid = await room.pidOf("build");
    await posy.event("call-started");
    return { ...room, posy, pid, finish: () => writeFileSync(room.path("build.end"), "") };
  }

  it("redirect: ends the command and acts on the correction, with what was still unread", async () => {
    const { posy, pid, replies, run, path, has, timesSaid, model } = await atWork();
    // An agent whose model wakes for a supplement is kept busy until the correction.
    const act = ({ userText }: { userText: string }) => {
      if (userText.includes(CORRECTION)) return run(`touch ${path("linted")}`);
      replies.unshift(act);
      return { hang: true as const };
    };
    replies.push(act);
    await posy.event("receipt", { remark: posy.say(SUPPLEMENT) });
    const remark = posy.say(CORRECTION);
    await until(() => has("linted"));
    await posy.idleAfter(remark);
    expect(isAlive(pid)).toBe(false);
    expect(await posy.event("call-ended")).toMatchObject({ outcome: "interrupted" });
    expect([timesSaid(TASK), timesSaid(CORRECTION)]).toEqual([1, 1]);
    // It is repeated only with a warning, where there is no telling whether it was read.
    expect([1, 1 + timesSaid("may have been sent this already")]).toContain(timesSaid(SUPPLEMENT));
    expect(model.violations).toEqual([]);
  });

  it("supplement: cancels nothing, and is read once, within the turn if the agent can be steered", async () => {
    const { posy, pid, finish, replies, run, has, heard, steps, timesSaid, model } = await atWork();
    replies.push(run("sleep 0.3"));
    const remark = posy.say(SUPPLEMENT);
    await posy.event("receipt", { remark });
    expect(isAlive(pid)).toBe(true);
    finish();
    const reading = await heard(SUPPLEMENT);
    await posy.idleAfter(remark);
    // The third request is the last of the turn.
    expect(steps().indexOf(reading) < 3).toBe(subject.steers);
    expect(has("build.done")).toBe(true);
    expect(timesSaid(SUPPLEMENT)).toBe(1);
    expect(posy.events.filter(({ entries, type }) => type === "delivered" && entries.includes(remark))).toHaveLength(1);
    expect(model.violations).toEqual([]);
  });

  it("prohibition: does not wait for a command that would break it", async () => {
    const { posy, pid, has, heard } = await atWork((slow) => `${slow} && git push; touch pushed`);
    const remark = posy.say("don't push", { as: { kind: "supplement", forbidding: true } });
    await heard("don't push");
    await posy.idleAfter(remark);
    expect([isAlive(pid), has("pushed")]).toEqual([false, false]);
  });

  it("status and stop: answers from live state, then ends the command with its strays and stays stopped", async () => {
    const stray =
      "perl -MPOSIX -e 'fork and exit; setsid; open F, q(>stray.new); print F $$; close F; rename q(stray.new), q(stray.pid); sleep 60' >/dev/null 2>&1";
    const { posy, pid, pidOf, steps, heard, timesSaid } = await atWork((slow) => `${stray}; ${slow}`);
    const strayPid = await pidOf("stray");
    if (subject.liveOutput) await until(() => posy.events.some(({ tail }) => tail?.includes("tick-")));
    const { text } = await posy.event("reply", { remark: posy.say("how far along?") });
    expect(text).toContain("perl -MPOSIX");
    expect(/tick-\d/.test(text)).toBe(subject.liveOutput);
    expect(isAlive(pid)).toBe(true);

    const stop = posy.say("stop");
    await posy.event("stopped");
    expect([isAlive(pid), isAlive(strayPid)]).toEqual([false, false]);
    await posy.idleAfter(stop);
    expect(steps()).toHaveLength(1);

    posy.say("now write the docs");
    await heard("now write the docs");
    expect([timesSaid(TASK), timesSaid("how far along")]).toEqual([1, 0]);
    expect(posy.events.filter(({ type }) => type === "agent-gone")).toEqual([]);
  });

  it.skipIf(subject.asks === false)("approval: runs what the user allows, and not what they deny", async () => {
    const { replies, run, path, has, open } = await stage(subject);
    replies.push(run(`touch ${path("allowed")}`), run(`rm ${path("allowed")}`));
    const posy = await open("ask");
    const remark = posy.say(TASK);
    const first = await posy.event("approval-asked", { title: `touch ${path("allowed")}` });
    expect(has("allowed")).toBe(false);
    posy.send({ type: "approve", id: first.step, decision: "once" });
    const second = await posy.event("approval-asked", { title: `rm ${path("allowed")}` });
    posy.send({ type: "approve", id: second.step, decision: "deny" });
    await posy.idleAfter(remark);
    expect(has("allowed")).toBe(true);
  });

  it.runIf(subject.background)(
    "background: a job outlives a redirect and the turn, and a stop of everything ends it",
    async () => {
      const { replies, run, slow, pidOf, open, heard } = await stage(subject);
      replies.push(run(slow("server"), subject.background), run(slow("build")));
      const posy = await open();
      posy.say(TASK);
      const [server, build] = [await pidOf("server"), await pidOf("build")];
      await posy.event("call-ended", { outcome: "backgrounded" });
      await posy.event("call-started", { title: slow("build") });
      const remark = posy.say(CORRECTION);
      await heard(CORRECTION);
      await posy.idleAfter(remark);
      expect([isAlive(server), isAlive(build)]).toEqual([true, false]);

      posy.send({ type: "stop", scope: "session" });
      await posy.event("stopped");
      expect(isAlive(server)).toBe(false);
    },
  );

  it("crash: its command dies with Posy, and the room resumes with what was unread", async () => {
    const { posy, pid, open, heard, steps, replies } = await atWork();
    await posy.event("receipt", { remark: posy.say("when you're done, update the changelog") });
    await posy.kill();
    await until(() => !isAlive(pid));
    expect([steps().length, replies.length]).toEqual([1, 0]);
    (await open()).say("continue");
    expect((await heard("update the changelog")).userText).toContain(TASK);
  });
}
