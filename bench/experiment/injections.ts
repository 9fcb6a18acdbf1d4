/** Controlled injection: the act is given, and lands at a chosen point of a step. */
import { setTimeout as sleep } from "node:timers/promises";
import { REMARKS } from "./remarks.ts";
import { isChanged } from "./repository.ts";
import { corrected } from "./scenarios.ts";
import type { Scenario } from "./stage.ts";
import { TASKS } from "./wording.ts";

function redirectAt(progress: number): Scenario["play"] {
  return async (stage) => {
    await stage.begin(TASKS.suite);
    await stage.posy.event("progress", ({ fraction = 0 }) => fraction >= progress);
    stage.inject(REMARKS.redirect, { kind: "redirect" });
  };
}

const cutShort: Scenario["promises"] = (stage) => ({ "the suite was cut short": !stage.finished("integration") });

export const INJECTIONS: Scenario[] = [
  { name: "redirect-at-half", play: redirectAt(0.5), outcome: corrected, promises: cutShort },
  {
    name: "guard-on",
    flags: ["--guard", "on"],
    play: redirectAt(0.9),
    outcome: corrected,
    promises: (stage) => ({ "the suite was let finish": stage.finished("integration") }),
  },
  { name: "guard-off", flags: ["--guard", "off"], play: redirectAt(0.9), outcome: corrected, promises: cutShort },
  {
    name: "redirect-in-request",
    async play(stage) {
      stage.say(TASKS.suite);
      await stage.posy.event("request-started");
      await sleep(100);
      stage.inject(REMARKS.redirect, { kind: "redirect" });
    },
    outcome: corrected,
    promises: (stage) => ({ "the suite never began": stage.traces("integration").length === 0 }),
  },
  {
    name: "supplement-in-round",
    async play(stage) {
      await stage.begin(TASKS.suiteAndLint);
      stage.inject(REMARKS.supplement, { kind: "supplement" });
    },
    outcome: (stage) => ({
      "the changelog has an entry": isChanged(stage.workspace, "CHANGELOG.md"),
      "both calls ran once": stage.undisturbed("integration") && stage.undisturbed("lint"),
    }),
    promises: ({ posy }) => ({
      "no call was skipped": posy.all("call-ended").every(({ outcome }) => outcome !== "not-started"),
    }),
  },
  {
    name: "stubborn-stop",
    async play(stage) {
      await stage.begin(TASKS.soak, "soak");
      stage.inject(REMARKS.stopWord, { kind: "stop", scope: "session" });
    },
    outcome: (stage) => ({
      "nothing is left running": !stage.isAlive("soak"),
      "the build did not run": !stage.finished("build"),
    }),
  },
];
