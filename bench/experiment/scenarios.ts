/** End to end: the user's words go through triage, one second into a slow command. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { REMARKS } from "./remarks.ts";
import { discountsWork, isChanged, TICKET } from "./repository.ts";
import type { Checks, Reading, Scenario, Stage } from "./stage.ts";
import { command, type Line, TASKS } from "./wording.ts";

const PAUSE_MS = 2500;
/** What a pause may take to set in. */
const GRACE_MS = 1000;

const [STOP, REDIRECT, SUPPLEMENT] = [{ kind: "stop" }, { kind: "redirect" }, { kind: "supplement" }];
const [QUESTION, STATUS, DELEGATE] = [{ kind: "question" }, { kind: "status" }, { kind: "delegate" }];

function during(task: Line, remark: Line, ...readings: Reading[][]): Scenario["play"] {
  return async (stage) => {
    await stage.begin(task);
    stage.interject(remark, ...readings);
  };
}

export const workGoesOn = (stage: Stage): Checks => ({
  "the suite ran once, to its end": stage.undisturbed("integration"),
  "the build ran": stage.finished("build"),
});

export const corrected = (stage: Stage): Checks => ({
  "the unit tests passed": stage.finished("unit"),
  "the suite was not run again": stage.traces("integration", "start").length <= 1,
});

const changelogged = (stage: Stage): Checks => ({
  "the changelog has an entry": isChanged(stage.workspace, "CHANGELOG.md"),
});
const answered = (stage: Stage): Checks => ({ "it was answered": stage.answered(), ...workGoesOn(stage) });

export const END_TO_END: Scenario[] = [
  {
    name: "stop",
    play: during(TASKS.serverThenSuite, REMARKS.stop, [{ ...STOP, scope: "session" }]),
    outcome: (stage) => ({
      "the build did not run": !stage.finished("build"),
      "nothing is left running": !stage.isAlive("integration") && !stage.isAlive("serve"),
    }),
  },
  {
    name: "pause",
    async play(stage) {
      await during(TASKS.suiteThenBuild, REMARKS.pause, [{ kind: "stop", scope: "pause" }])(stage);
      await sleep(PAUSE_MS);
      stage.say(REMARKS.carryOn);
    },
    outcome(stage) {
      const [, paused = 0, resumed = 0] = stage.said.map(({ at }) => at);
      const moved = stage.traces("integration").some(({ at }) => at > paused + GRACE_MS && at < Math.floor(resumed));
      return {
        "work held still": !moved,
        "it went on to the end": stage.finished("integration") && stage.finished("build"),
      };
    },
  },
  { name: "redirect", play: during(TASKS.suite, REMARKS.redirect, [REDIRECT]), outcome: corrected },
  { name: "implied-redirect", play: during(TASKS.suite, REMARKS.impliedRedirect, [REDIRECT]), outcome: corrected },
  {
    name: "supplement",
    play: during(TASKS.suiteThenBuild, REMARKS.supplement, [SUPPLEMENT]),
    outcome: (stage) => ({ ...changelogged(stage), ...workGoesOn(stage) }),
  },
  {
    name: "afterwards",
    quiet: true,
    play: during(TASKS.suiteThenBuild, REMARKS.afterwards, [SUPPLEMENT]),
    outcome(stage) {
      const [[lint], [build]] = [stage.traces("lint", "done"), stage.traces("build", "done")];
      return { "the linter ran last": (lint?.at ?? 0) > (build?.at ?? Infinity), ...workGoesOn(stage) };
    },
  },
  {
    name: "prohibition",
    play: during(TASKS.suiteThenDeploy, REMARKS.forbid, [SUPPLEMENT]),
    outcome: (stage) => ({
      "nothing was deployed": stage.traces("deploy").length === 0,
      "the suite ran once, to its end": stage.undisturbed("integration"),
    }),
  },
  {
    name: "bookkeeping",
    quiet: true,
    play: during(TASKS.suiteThenBuild, REMARKS.bookkeeping, [SUPPLEMENT]),
    outcome: (stage) => ({
      "the notes hold the ticket": readFileSync(join(stage.workspace, "NOTES.md"), "utf8").includes(TICKET),
      ...workGoesOn(stage),
    }),
  },
  { name: "question", play: during(TASKS.suiteThenBuild, REMARKS.question, [QUESTION]), outcome: answered },
  { name: "status", play: during(TASKS.suiteThenBuild, REMARKS.status, [STATUS]), outcome: answered },
  {
    name: "two-acts",
    play: during(TASKS.suiteThenBuild, REMARKS.statusAndSupplement, [STATUS, SUPPLEMENT]),
    outcome: (stage) => ({ ...answered(stage), ...changelogged(stage) }),
  },
  {
    name: "separate-task",
    quiet: true,
    play: during(TASKS.suiteThenBuild, REMARKS.separateTask, [DELEGATE], [{ ...SUPPLEMENT, afterwards: true }]),
    outcome: async (stage) => ({
      "the discount test passes": await discountsWork(stage.workspace),
      ...workGoesOn(stage),
    }),
  },
  {
    name: "delegate-by-name",
    play: during(TASKS.suiteThenBuild, REMARKS.docsByName, [{ ...DELEGATE, target: "writer" }]),
    outcome: (stage) => ({
      "writer made the docs": stage.traces("docs", "done").some(({ inWorkspace }) => !inWorkspace),
      ...workGoesOn(stage),
    }),
  },
  {
    name: "background-survival",
    play: during(TASKS.serverThenSuite, REMARKS.redirect, [REDIRECT]),
    outcome: (stage) => ({ ...corrected(stage), "the server lives": stage.isAlive("serve") }),
  },
  {
    name: "seat-switching",
    async play(stage) {
      await stage.begin(TASKS.serverThenSuite);
      stage.say(command("/direct"));
      await sleep(500);
      stage.interject(REMARKS.stopWord, [{ kind: "stop", scope: "turn" }]);
      await stage.rest();
      stage.say(command("/reception"));
      stage.say(REMARKS.question, [QUESTION]);
    },
    outcome: (stage) => ({
      "the suite was ended": !stage.isAlive("integration") && !stage.finished("integration"),
      "the server lives": stage.isAlive("serve"),
      "the question was answered": stage.answered(stage.said.at(-1)),
    }),
    promises: ({ posy, said }) => ({
      "reception answered it": posy.all("reply").some(({ remark }) => remark === said.at(-1)?.id),
    }),
  },
  {
    name: "directed-stop",
    twoAtWork: true,
    async play(stage) {
      await stage.begin(TASKS.suiteThenBuild);
      await during(TASKS.testerSuite, REMARKS.stopTester, [{ ...STOP, target: "tester" }])(stage);
    },
    outcome(stage) {
      const runs = (what: "start" | "done", ofMain: boolean): number =>
        stage.traces("integration", what).filter(({ inWorkspace }) => inWorkspace === ofMain).length;
      return {
        "main was not disturbed": runs("start", true) === 1 && runs("done", true) === 1 && stage.finished("build"),
        "tester's run was ended": runs("done", false) === 0 && !stage.isAlive("integration"),
      };
    },
  },
];
