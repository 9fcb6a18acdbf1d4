import { REDACTED_KEY } from "../protocol/tool.ts";

/** Anything shorter is a placeholder for a local server, such as "ollama", and hiding it would mangle ordinary text. */
const SHORTEST_KEY = 12;
/** Posy's own tokens, which a pasted link or a log could bring in. */
const WEB_TOKEN = /posy-(?:room|notice)-[\w-]{27,}/g;

/** Returns the data itself if it holds no key, and otherwise a copy without them. */
export function redact<Data>(data: Data, keys: string[]): Data {
  const secrets = keys.filter((key) => key.length >= SHORTEST_KEY).map((key) => JSON.stringify(key).slice(1, -1));
  const json = JSON.stringify(data);
  const hidden = secrets.reduce(
    (text, secret) => text.replaceAll(secret, REDACTED_KEY),
    json.replace(WEB_TOKEN, REDACTED_KEY),
  );
  return hidden === json ? data : JSON.parse(hidden);
}
