import { DOUBT_MS } from "../../core/room/doubt.ts";
import { chooseDecisionModel } from "../../models/index.ts";
import { UserError } from "../../protocol/errors.ts";
import type { Model } from "../../protocol/model.ts";
import type { Ask } from "../../protocol/ports.ts";
import type { TriageCase } from "../../protocol/verdict.ts";
import { EXIT } from "../../surfaces/exit-status.ts";
import { readCaseFile } from "../../triage/cases.ts";
import { formatReport, reportOf } from "../../triage/eval/report.ts";
import { SYSTEMS, type System, tryOn } from "../../triage/eval/systems.ts";
import { configure, modelChoice } from "../configuration.ts";
import { type Flags, requireModels, warn } from "../session.ts";

export interface EvalOptions extends Flags {
  /** Names from `SYSTEMS`, separated by commas. */
  systems?: string;
  /** Take this many cases, evenly spaced. */
  sample?: number;
  json?: boolean;
}

const ASK_A_MODEL: System[] = ["model", "cascade"];
const MOST_PROBLEMS_SHOWN = 20;
/** Far past a room's deadline, so that a slow model's accuracy can still be measured. */
const PATIENCE_MS = 120_000;

/** A key in the environment is not leave to spend it: a model is tried only when it is asked for. */
function systemsOf({ systems, model, receptionModel, decisionModel, baseUrl }: EvalOptions): System[] {
  if (systems === undefined) {
    return SYSTEMS.filter(
      (system) => (model ?? receptionModel ?? decisionModel ?? baseUrl) || !ASK_A_MODEL.includes(system),
    );
  }
  return systems.split(",").map((name) => {
    const system = SYSTEMS.find((known) => known === name.trim());
    if (!system) throw new UserError(`Unknown system "${name}". Give --systems some of ${SYSTEMS.join(",")}.`);
    return system;
  });
}

async function readCases(files: string[], sample = Number.POSITIVE_INFINITY): Promise<TriageCase[]> {
  const read = await Promise.all(files.map(readCaseFile));
  const [cases, problems] = [read.flatMap((file) => file.cases), read.flatMap((file) => file.problems)];
  for (const problem of problems.slice(0, MOST_PROBLEMS_SHOWN)) warn(problem);
  if (problems.length > 0) {
    warn(`Bad lines left out of the figures: ${problems.length}`);
    process.exitCode = EXIT.badUsage;
  }
  if (cases.length === 0) throw new UserError(`There are no cases in ${files.join(", ")}.`);
  if (sample < 1) throw new UserError("Give --sample a number from 1 up.");
  const count = Math.min(sample, cases.length);
  return Array.from({ length: count }, (_, index) => cases[Math.floor((index * cases.length) / count)]).flatMap(
    (one) => one ?? [],
  );
}

/** A model that cannot be asked at all ends the run, rather than score zero. */
function askerOf(model: Model): Ask {
  return async (request) => {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const outcome = await model.complete(request, { signal });
    if (outcome.ok) return outcome;
    if (!signal.aborted && outcome.failure.kind !== "transient") throw new UserError(outcome.failure.message);
    warn(`Counted as no verdict: ${signal.aborted ? `no answer in ${PATIENCE_MS / 1000} s` : outcome.failure.message}`);
    return outcome;
  };
}

/** The one model that is named, though a room would pair it with a cheaper one. With none named, the one a room asks. */
async function modelToTry(options: EvalOptions): Promise<{ model: Model; decides: boolean }> {
  const name = options.receptionModel ?? options.model;
  const flags = { ...options, model: name, receptionModel: name, decisionModel: options.decisionModel ?? (name && "") };
  const configuration = await configure(flags);
  const decision = await chooseDecisionModel(modelChoice(configuration), configuration.env);
  return { model: decision ?? (await requireModels(flags)).reception, decides: decision !== undefined };
}

/** `posy eval`: scores triage's tiers, and a language model if one is named, on case files. */
export async function runEval(files: string[], options: EvalOptions): Promise<void> {
  const systems = systemsOf(options);
  const cases = await readCases(files, options.sample);
  const { model, decides } = systems.some((system) => ASK_A_MODEL.includes(system)) ? await modelToTry(options) : {};

  const showProgress = (done: number): void => {
    process.stderr.write(done < cases.length ? `\r${done} of ${cases.length}` : "\r\x1b[K");
  };
  const results = await tryOn(cases, {
    systems,
    ask: model && askerOf(model),
    decides,
    deadlineMs: DOUBT_MS,
    onProgress: process.stderr.isTTY ? showProgress : undefined,
  });
  const report = reportOf(results, model?.name);
  process.stdout.write(options.json ? `${JSON.stringify(report)}\n` : formatReport(report));
}
