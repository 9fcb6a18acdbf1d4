import { REDACTED_KEY } from "../protocol/tool.ts";

/** Anything shorter is a placeholder for a local server, such as "ollama", and hiding it would mangle ordinary text. */
const SHORTEST_KEY = 12;
/** Posy's own tokens, which a pasted link or a log could bring in. */
const WEB_TOKEN = /posy-(?:room|notice)-[\w-]{27,}/g;

/** Returns the data itself if it holds no key, and otherwise a copy without them. */
export function redact<Data>(data: Data, keys: string[]): Data {
  const secrets = keys.filter((key) => key.length >= SHORTEST_KEY);
  if (!mayHold(data, (text) => text.search(WEB_TOKEN) >= 0 || secrets.some((secret) => text.includes(secret))))
    return data;
  const json = JSON.stringify(data);
  const hidden = secrets.reduce(
    (text, secret) => text.replaceAll(JSON.stringify(secret).slice(1, -1), REDACTED_KEY),
    json.replace(WEB_TOKEN, REDACTED_KEY),
  );
  return hidden === json ? data : JSON.parse(hidden);
}

/** Looks at every string in the data, the names of fields too, which is far quicker than writing it all out. */
function mayHold(data: unknown, isSecret: (text: string) => boolean): boolean {
  const values = new Set([data]);
  for (const value of values) {
    if (typeof value === "string" && isSecret(value)) return true;
    if (typeof value !== "object" || value === null) continue;
    if ("toJSON" in value) return true;
    for (const [name, field] of Object.entries(value)) values.add(name).add(field);
  }
  return false;
}
