import { afterEach, describe, expect, test, vi } from "vitest";
import { chooseModels, KEY_VARIABLES, splitKeys } from "../../src/models/index.ts";
import { PROVIDERS } from "../../src/models/providers.ts";
import { wireFor } from "../../src/models/wires.ts";
import { UserError } from "../../src/protocol/errors.ts";

afterEach(() => vi.unstubAllEnvs());

const keysFor = (...variables: string[]) => Object.fromEntries(variables.map((name) => [name, "dummy"]));

async function names(...choice: Parameters<typeof chooseModels>) {
  const models = await chooseModels(...choice);
  return [models?.executor.name, models?.reception.name];
}

describe.each(PROVIDERS)("$id", (provider) => {
  test("has defaults in the catalog, and reception's costs no more", async () => {
    const catalog = await provider.catalog();
    expect(catalog[provider.reception].cost.output).toBeLessThanOrEqual(catalog[provider.executor].cost.output);
    expect(await names({ model: provider.id }, keysFor(provider.keyVariable))).toEqual([
      `${provider.id}/${provider.executor}`,
      `${provider.id}/${provider.reception}`,
    ]);
  });

  test("lists only models whose API Posy speaks", async () => {
    for (const { api } of Object.values(await provider.catalog())) expect(() => wireFor(api)).not.toThrow();
  });
});

test.each(KEY_VARIABLES)("%s alone is enough", async (variable) => {
  const [executor] = await names({}, keysFor(variable));
  expect(PROVIDERS.find(({ id }) => executor?.startsWith(`${id}/`))?.keyVariable).toBe(variable);
});

test("general tokens, blank keys and the process's own environment select nothing", async () => {
  vi.stubEnv("OPENAI_API_KEY", "dummy");
  const env = { ...keysFor("HF_TOKEN", "GITHUB_TOKEN", "ANTHROPIC_OAUTH_TOKEN", "POSY_API_KEY"), XAI_API_KEY: " " };
  expect(await chooseModels({}, env)).toBeUndefined();
});

test.each([
  ["deepseek/deepseek-flash", ["OPENAI_API_KEY", "DEEPSEEK_API_KEY"], "deepseek/deepseek-flash"],
  [" GPT-4.1 ", ["ANTHROPIC_API_KEY", "OPENAI_API_KEY"], "openai/gpt-4.1"],
  ["openai/gpt-oss-20b", ["GROQ_API_KEY"], "groq/openai/gpt-oss-20b"],
  ["openai/gpt-4.1", ["OPENROUTER_API_KEY"], "openrouter/openai/gpt-4.1"],
  ["openai/gpt-4.1", ["OPENROUTER_API_KEY", "OPENAI_API_KEY"], "openai/gpt-4.1"],
])("%s with %j is %s, and reception stays with that provider", async (model, variables, expected) => {
  const [executor, reception] = await names({ model }, keysFor(...variables));
  expect(executor).toBe(expected);
  expect(reception?.split("/")[0]).toBe(expected.split("/")[0]);
});

test("reception may be with another provider", async () => {
  const env = keysFor("ANTHROPIC_API_KEY", "GROQ_API_KEY");
  expect((await names({ receptionModel: "groq" }, env))[1]).toBe("groq/openai/gpt-oss-20b");
});

test("with a base URL any name goes, and reception defaults to the same model", async () => {
  const choice = { baseUrl: "http://127.0.0.1:8080/v1", model: "openai/mine:7b" };
  expect(await names(choice, keysFor("OPENAI_API_KEY"))).toEqual(["openai/mine:7b", "openai/mine:7b"]);
  expect(await names({ ...choice, receptionModel: "small" }, {})).toEqual(["openai/mine:7b", "small"]);
  expect((await chooseModels({ ...choice, contextWindow: 8192 }, {}))?.reception.contextWindow).toBe(8192);
});

const local = { baseUrl: "http://127.0.0.1:8080/v1", model: "m" };

test.each([
  [{ model: "deepseek-flsh" }, keysFor("DEEPSEEK_API_KEY"), /nearest names are deepseek\/deepseek-flash,/],
  [{ model: "sonnet" }, keysFor("ANTHROPIC_API_KEY"), /nearest names are anthropic\/claude-sonnet-/],
  [{ model: "x".repeat(1_000_000) }, {}, /^Unknown model "x{200}"/],
  [{ model: "gpt-4.1" }, keysFor("XAI_API_KEY"), /no key for openai\/gpt-4.1. Set OPENAI_API_KEY/],
  [{ receptionModel: "gpt-4.1" }, keysFor("XAI_API_KEY"), /Set OPENAI_API_KEY/],
  [{ receptionModel: "gpt-4.1" }, {}, /Add --model/],
  [{}, { ANTHROPIC_API_KEY: "sk-ant-oat01-secret" }, /subscription token.*API key/],
  [{}, { OPENAI_API_KEY: "secret\nmore" }, /OPENAI_API_KEY holds a line break/],
  [{ api: "openai-responses" }, {}, /--base-url/],
  [{ ...local, model: undefined }, {}, /Add --model/],
  [{ ...local, api: "openai" }, {}, /one of openai-completions, openai-responses, anthropic-messages/],
  [{ ...local, baseUrl: "localhost:8080" }, {}, /not an http or https address/],
  [{ ...local, baseUrl: "" }, {}, /not an http or https address/],
  [{ ...local, baseUrl: "http://me:secret@localhost/v1" }, {}, /POSY_API_KEY/],
  [{ ...local, baseUrl: "me:secret@localhost/v1" }, {}, /POSY_API_KEY/],
  [{ ...local, baseUrl: "http://localhost/v1?key=secret" }, {}, /POSY_API_KEY/],
  [{ ...local, contextWindow: Number.NaN }, {}, /whole number of tokens/],
  [local, { HTTPS_PROXY: "ftp://me:secret@proxy" }, /HTTPS_PROXY is not a proxy's address/],
])("bad choice %# is refused with its cure, and no secret", async (choice, env, expected) => {
  const error = await chooseModels(choice, env).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(expected);
  expect(error.message).not.toContain("secret");
});

test("splits the keys from the rest of an environment", () => {
  const rest = { PATH: "/bin", HF_TOKEN: "general" };
  const keys = { POSY_API_KEY: "a", OPENAI_API_KEY: " b\n", ANTHROPIC_AUTH_TOKEN: "c", XAI_API_KEY: "" };
  expect(splitKeys({ ...keys, ...rest })).toEqual({ keys: ["a", "b", "c"], rest });
});
