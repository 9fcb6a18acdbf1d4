import { expect, onTestFinished } from "vitest";
import { chooseModels, type Env, type ModelChoice } from "../../src/models/index.ts";
import type { Message, Model, ModelRequest } from "../../src/protocol/model.ts";
import { type Api, type Script, startModelServer } from "../support/model-server.ts";

export const BASH = {
  name: "bash",
  description: "Runs a command",
  parameters: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
};

export const user = (text: string): Message => ({ role: "user", text });

export async function serverFor(script: Script) {
  const server = await startModelServer(script);
  onTestFinished(async () => {
    await server.close();
    expect(server.violations).toEqual([]);
  });
  return server;
}

/** A scripted server, and a model chosen by its base URL. */
export async function served(api: Api, script: Script, more: ModelChoice & { env?: Env; stallMs?: number } = {}) {
  const { env = {}, stallMs, ...choice } = more;
  const server = await serverFor(script);
  return { server, model: await modelAt(server.url(api), { api, ...choice }, env, stallMs) };
}

export async function modelAt(baseUrl: string, choice: ModelChoice = {}, env: Env = {}, stallMs?: number) {
  const models = await chooseModels({ baseUrl, model: "scripted", ...choice }, env, { stallMs });
  return models?.executor as Model;
}

export function ask(model: Model, messages = [user("Hello")], more: Partial<ModelRequest> = {}) {
  const request = { system: "Be brief.", tools: [BASH], messages, ...more };
  return model.complete(request, { signal: new AbortController().signal });
}

export async function answerOf(...question: Parameters<typeof ask>) {
  const outcome = await ask(...question);
  if (!outcome.ok) throw new Error(outcome.failure.message);
  return outcome;
}

export async function failureOf(...question: Parameters<typeof ask>) {
  const outcome = await ask(...question);
  if (outcome.ok) throw new Error("The request succeeded.");
  return outcome.failure;
}
