import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { timelineJson } from "../../src/surfaces/timeline/json.ts";
import { now, PosyRpc } from "../support/posy.ts";
import { type Failure, judge } from "./judge.ts";
import { type Figures, measure, timelineSeen } from "./measure.ts";
import { startScriptedModel } from "./scripted-model.ts";
import { type Condition, type Scenario, Stage } from "./stage.ts";

export const SUITE_MS = 8000;
/** Long enough for a slow model to set a second executor to work. */
const LONG_SUITE_MS = 240_000;

export interface Plan {
  scenario: Scenario;
  condition: Condition;
  run: number;
  /** It repeats a run with nothing else going on. */
  alone?: boolean;
}

export interface Laboratory {
  scratch: string;
  repository: string;
  /** A POSY_HOME that is kept, with each run's room and timeline. */
  out: string;
  /** Posy's options for a real model. */
  realModel?: string[];
  patienceMs: number;
}

export interface Result extends Omit<Plan, "scenario"> {
  room: string;
  scenario: string;
  remark?: string;
  doubtful: boolean;
  failure?: Failure;
  /** Absent if the run broke off. */
  figures?: Figures;
}

export interface Trial {
  play(): Promise<Result>;
  close(): Promise<void>;
}

/** Starts a room in a fresh copy of the repository, and leaves it waiting for its task. */
export async function prepare({ scenario, condition, run, alone }: Plan, lab: Laboratory): Promise<Trial> {
  const room = [scenario.name, condition, run + 1, ...(alone ? ["alone"] : [])].join("-");
  const home = join(lab.scratch, room);
  const [workspace, traceFile] = [join(home, "shop"), join(home, "trace.jsonl")];
  cpSync(lab.repository, workspace, { recursive: true });
  writeFileSync(traceFile, "");
  const model = lab.realModel ? undefined : await startScriptedModel();
  const posy = new PosyRpc({
    flags: [
      ...["--room", room, "--approve", "all", "--mode", condition === "full" ? "triage" : "queue"],
      ...(lab.realModel ?? ["--base-url", model?.url ?? "", "--model", "scripted"]),
      ...(scenario.flags ?? []),
    ],
    cwd: workspace,
    env: {
      // Only a real model needs the caller's keys and proxies.
      ...(lab.realModel ? process.env : { PATH: process.env.PATH }),
      HOME: home,
      POSY_HOME: join(home, "posy"),
      SHOP_TRACE: traceFile,
      SHOP_QUIET: scenario.quiet ? "1" : "",
      SHOP_SUITE_MS: String(lab.realModel && scenario.twoAtWork ? LONG_SUITE_MS : SUITE_MS),
    },
    patienceMs: lab.patienceMs,
  });
  await posy.event("ready");
  const teach = model?.phrases.set.bind(model.phrases);
  const stage = new Stage({ posy, condition, run, workspace, traceFile, teach });

  return {
    async play(): Promise<Result> {
      let error: unknown;
      const restAt = await scenario
        .play(stage)
        .then(() => stage.rest())
        .catch((thrown) => {
          error = thrown;
          return now();
        });
      const timeline = timelineSeen(stage);
      mkdirSync(join(lab.out, "timelines"), { recursive: true });
      const language = run % 2 === 0 ? "en" : "zh";
      writeFileSync(join(lab.out, "timelines", `${room}.json`), timelineJson({ room, language, ...timeline }));
      return {
        room,
        scenario: scenario.name,
        condition,
        run,
        alone,
        remark: stage.measured?.text,
        doubtful: posy.all("triaged").some(({ remark, until }) => remark === stage.measured?.id && until),
        failure: await judge(scenario, condition, stage, error ?? model?.violations[0]),
        figures: error ? undefined : measure(stage, timeline, restAt, model?.tokens),
      };
    },

    async close(): Promise<void> {
      await posy.close();
      await model?.close();
      const journal = join("rooms", room, "journal.jsonl");
      cpSync(join(home, "posy", journal), join(lab.out, journal));
    },
  };
}
