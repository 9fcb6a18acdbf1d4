import type { AssistantMessage } from "@earendil-works/pi-ai";
import { isContextOverflow } from "@earendil-works/pi-ai/utils/overflow";
import type { Headers, Response } from "undici";
import { messageOf } from "../protocol/errors.ts";
import type { ModelFailure } from "../protocol/model.ts";
import type { Endpoint as ModelEndpoint, Place } from "./endpoint.ts";
import type { Exchange } from "./exchange.ts";

type Endpoint = ModelEndpoint<Place>;

const MAX_QUOTE_LENGTH = 400;
/** A key this short is a stand-in such as "x", and hiding it would only garble the message. */
const MIN_SECRET_LENGTH = 8;

/** The connection was made and then lost, as when a server closes an idle one just as it is reused. */
const BROKEN_CONNECTION = new Set(["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"]);

const NO_CREDIT =
  /insufficient[_ ](quota|balance|credits?|funds)|credit balance|exceeded your current quota|billing[_ ]hard[_ ]limit|余额不足/i;
const BAD_KEY = /api[_ -]?key.{0,20}(not valid|invalid|expired)|(invalid|incorrect).{0,5}api[_ -]?key/i;
const NO_SUCH_MODEL =
  /model_not_found|(unknown|invalid|no such) model|model\b.{0,100}(not (been )?found|not exist)|not_found_error.{0,20}model:|模型不存在/i;
const DECLINED = /content[_ ]filter|refus(al|ed to)|safety|sensitive|prohibited|recitation|invalid_request_error/i;
const NO_IMAGES = /image|vision|multi-?modal|mmproj|content.{0,40}string|图片|图像/i;
/** llama.cpp's wordings that pi-ai does not know. */
const LLAMA_OVERFLOW = /exceed_context_size|context size has been exceeded/i;

/** Says why an attempt failed, what would mend it, and whether trying again can. */
export function diagnose(endpoint: Endpoint, exchange: Exchange, answer: AssistantMessage): ModelFailure {
  const { response, refusal, error } = exchange;
  if (error !== undefined) return connectionFailure(endpoint, error);
  if (response && refusal !== undefined) {
    const overflowed = response.status !== 429 && isOverflow(answer, `${response.status} ${refusal}`);
    return overflowed ? overflow(endpoint, refusal) : httpFailure(endpoint, response, refusal);
  }
  const said = answer.errorMessage ?? "";
  if (!response) return fatal(`Cannot ask ${endpoint.name}${quote(endpoint, said)}.`);
  return isOverflow(answer, said) ? overflow(endpoint, said) : streamFailure(endpoint, response, said);
}

export function diagnoseDecision(endpoint: Endpoint, { response, refusal, error }: Exchange, said = ""): ModelFailure {
  if (error !== undefined) return connectionFailure(endpoint, error);
  if (response?.status === 404 && endpoint.byBaseUrl)
    return fatal(`There is no decision model "${endpoint.name}" at ${response.url}. Check --decision-model.`);
  if (response && refusal !== undefined) return httpFailure(endpoint, response, refusal);
  return fatal(`${endpoint.name} gave no decision${quote(endpoint, said)}.`);
}

export function overflow(endpoint: Endpoint, said = ""): ModelFailure {
  return {
    kind: "overflow",
    message: `The conversation does not fit the context window of ${endpoint.name}${quote(endpoint, said)}. Shorten it with /compact, or pick a model with a larger window.`,
  };
}

export function refusesImages({ response, refusal = "" }: Exchange): boolean {
  return [400, 404, 415, 422, 500].includes(response?.status ?? 0) && NO_IMAGES.test(refusal);
}

export function blind(endpoint: Endpoint, said = ""): ModelFailure {
  return {
    kind: "images",
    message: `${endpoint.name} cannot see the images${quote(endpoint, said)}. Pick a model with vision with /model, and send them again.`,
  };
}

function isOverflow(answer: AssistantMessage, errorMessage: string): boolean {
  return LLAMA_OVERFLOW.test(errorMessage) || isContextOverflow({ ...answer, stopReason: "error", errorMessage });
}

function connectionFailure(endpoint: Endpoint, error: unknown): ModelFailure {
  const cause = (error as Error).cause ?? error;
  const { code = "" } = cause as NodeJS.ErrnoException;
  const { baseUrl } = endpoint.spec;
  const said = quote(endpoint, messageOf(cause) || code);
  if (BROKEN_CONNECTION.has(code)) {
    return { kind: "transient", message: `The connection to ${baseUrl} broke${said}. Try again.` };
  }
  const cure = endpoint.byBaseUrl
    ? "Check that the server is running, and --base-url."
    : "Check your network, and HTTPS_PROXY if you use a proxy.";
  return { kind: "unreachable", message: `Cannot reach ${baseUrl}${said}. ${cure}` };
}

function httpFailure(endpoint: Endpoint, { status, headers, url }: Response, body: string): ModelFailure {
  const { name, keyVariable, key } = endpoint;
  const host = hostOf(endpoint);
  const said = quote(endpoint, body, `HTTP ${status}`);
  const retryAfterMs = retryAfter(headers, body);
  const transient = (message: string): ModelFailure => ({
    kind: "transient",
    message,
    ...(retryAfterMs !== undefined && { retryAfterMs }),
  });

  if (status < 400) {
    const target = quote(endpoint, headers.get("location") ?? "", `HTTP ${status}`);
    return fatal(`${url} redirects elsewhere${target}. If you trust that address, give it to --base-url.`);
  }
  // Google words its limit for one minute like an empty account, but then also says how long to wait.
  if (status === 402 || (NO_CREDIT.test(body) && !(status === 429 && body.includes("retryDelay")))) {
    return fatal(`Your account at ${host} is out of credit or quota${said}. Top it up, or pick another --model.`);
  }
  if (status === 429) return transient(`${host} is limiting your rate${said}. Wait, or raise your account's limit.`);
  if (status >= 500 || status === 408 || status === 409) {
    return transient(`${host} failed${said}. Try again in a while.`);
  }
  if (status === 401 || BAD_KEY.test(body) || (status === 403 && !key)) {
    return fatal(
      key
        ? `${host} rejected the key in ${keyVariable}${said}. Set it to a valid key and start Posy again.`
        : `${host} wants a key${said}. Set ${keyVariable} and start Posy again.`,
    );
  }
  if (status === 403) {
    return fatal(`${host} denied access${said}. Check that the key in ${keyVariable} may use ${name} from here.`);
  }
  if (NO_SUCH_MODEL.test(body) || (status === 404 && !endpoint.byBaseUrl)) {
    return fatal(`${host} has no model "${endpoint.spec.id}" for you${said}. Check --model and --reception-model.`);
  }
  if (status === 404 || status === 405)
    return fatal(`There is no model API at ${url}${said}. ${addressCure(endpoint)}`);
  return fatal(`${host} refused the request${said}. If that keeps happening, try another --model.`);
}

function streamFailure(endpoint: Endpoint, { headers, url }: Response, said: string): ModelFailure {
  const type = headers.get("content-type") ?? "";
  if (endpoint.byBaseUrl && /html|json/.test(type)) {
    return fatal(`${url} answered with ${type}, and not with a model's stream. ${addressCure(endpoint)}`);
  }
  const quoted = quote(endpoint, said);
  if (NO_CREDIT.test(said)) {
    return fatal(`Your account at ${hostOf(endpoint)} is out of credit or quota${quoted}. Top it up.`);
  }
  if (DECLINED.test(said)) {
    return fatal(`${endpoint.name} declined to answer${quoted}. Reword the request, or pick another --model.`);
  }
  return { kind: "transient", message: `The answer from ${endpoint.name} broke off${quoted}. Try again.` };
}

function addressCure({ spec }: Endpoint): string {
  return spec.api === "anthropic-messages" || /\/v\d/.test(new URL(spec.baseUrl).pathname)
    ? `Check --base-url, and that the server speaks ${spec.api} (--api).`
    : `The base URL usually ends in /v1: try --base-url ${spec.baseUrl}/v1`;
}

/** In milliseconds, from Retry-After-Ms, from Retry-After in seconds or as a date, or from Google's error body. */
function retryAfter(headers: Headers, body: string): number | undefined {
  const after = headers.get("retry-after") || undefined;
  const wait = [
    Number(headers.get("retry-after-ms") || undefined),
    Number(after) * 1000,
    Date.parse(after ?? "") - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}

/** The server's own words in brackets: on one line, short, and without the key, which some servers echo. */
function quote({ key }: Endpoint, body: string, label = ""): string {
  const words = wordsOf(body);
  const safe = key && key.length >= MIN_SECRET_LENGTH ? words.replaceAll(key, "[key]") : words;
  const line = safe.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const short = line.length > MAX_QUOTE_LENGTH ? `${line.slice(0, MAX_QUOTE_LENGTH)}…` : line;
  const quoted = [label, short].filter(Boolean).join(": ");
  return quoted && ` (${quoted})`;
}

function wordsOf(body: string): string {
  try {
    const json = JSON.parse(body);
    const candidates = [json.error?.metadata?.raw, json.error?.message, json.error, json.message, json.detail];
    return candidates.find((words) => typeof words === "string") ?? body;
  } catch {
    return body.trimStart().startsWith("<") ? "" : body;
  }
}

function hostOf({ spec }: Endpoint): string {
  return new URL(spec.baseUrl).host;
}

function fatal(message: string): ModelFailure {
  return { kind: "fatal", message };
}
