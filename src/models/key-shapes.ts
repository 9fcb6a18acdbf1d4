import { PROVIDERS } from "./providers.ts";

export interface KeySource {
  /** The provider's. */
  id: string;
  label: string;
  keyVariable: string;
  /** Where its keys are made. */
  url?: string;
}

const KNOWN: Record<string, { label: string; url?: string; shape?: RegExp }> = {
  anthropic: { label: "Anthropic", url: "https://console.anthropic.com/settings/keys", shape: /^sk-ant-/ },
  openai: { label: "OpenAI", url: "https://platform.openai.com/api-keys", shape: /^sk-(proj|svcacct)-/ },
  google: { label: "Google Gemini", url: "https://aistudio.google.com/apikey", shape: /^AIza/ },
  deepseek: { label: "DeepSeek", url: "https://platform.deepseek.com/api_keys" },
  openrouter: { label: "OpenRouter", url: "https://openrouter.ai/keys", shape: /^sk-or-/ },
  xai: { label: "xAI", url: "https://console.x.ai", shape: /^xai-/ },
  mistral: { label: "Mistral", url: "https://console.mistral.ai/api-keys" },
  moonshotai: { label: "Moonshot Kimi", url: "https://platform.moonshot.ai/console/api-keys" },
  "moonshotai-cn": { label: "Moonshot Kimi (中国)", url: "https://platform.moonshot.cn/console/api-keys" },
  zai: { label: "Z.ai GLM", url: "https://z.ai/manage-apikey/apikey-list" },
  "zai-coding-cn": { label: "智谱 GLM (中国)", url: "https://open.bigmodel.cn/usercenter/apikeys" },
  minimax: { label: "MiniMax", url: "https://platform.minimax.io" },
  "minimax-cn": { label: "MiniMax (中国)", url: "https://platform.minimaxi.com" },
  xiaomi: { label: "Xiaomi MiMo" },
  groq: { label: "Groq", url: "https://console.groq.com/keys", shape: /^gsk_/ },
  cerebras: { label: "Cerebras", url: "https://cloud.cerebras.ai", shape: /^csk-/ },
  together: { label: "Together", shape: /^tgp_v1_/ },
  baseten: { label: "Baseten" },
  "vercel-ai-gateway": { label: "Vercel AI Gateway", shape: /^vck_/ },
};

export const KEY_SOURCES: readonly KeySource[] = PROVIDERS.map(({ id, keyVariable }) => ({
  id,
  keyVariable,
  label: KNOWN[id]?.label ?? id,
  url: KNOWN[id]?.url,
}));

export type Pasted = { kind: "key"; key: string; provider?: KeySource } | { kind: "server"; baseUrl: string };

/**
 * Tells an address from a key, which may come in quotes or as a line from a shell's profile. A provider is named only
 * when there is no doubt, since checking the key sends it there.
 */
export function recognise(pasted: string): Pasted | undefined {
  const text = pasted.replace(/\p{Cf}/gu, "").trim();
  const [, variable, rest = text] = /^(?:export\s+)?([A-Z_]+_KEY)\s*[=:]\s*(.*)$/s.exec(text) ?? [];
  const value = rest.replace(/^["'`“‘]|["'`”’]?;?$/g, "").replace(/^Bearer\s+/i, "");
  if (/^https?:\/\/\S+$/i.test(value)) return { kind: "server", baseUrl: value };
  if (/^(localhost|[\w.-]+:\d+|\[[\da-f:]+\]:\d+)(\/\S*)?$/i.test(value))
    return { kind: "server", baseUrl: `http://${value}` };
  if (/^([a-z\d-]+\.)+([a-z]{2,6}|\d{1,3})(\/\S*)?$/.test(value))
    return { kind: "server", baseUrl: `https://${value}` };
  // A terminal may have wrapped it.
  const key = value.replace(/\s*\n\s*/g, "");
  if (!/^[!-~]{16,4096}$/.test(key)) return undefined;
  const shaped = KEY_SOURCES.find(({ id }) => KNOWN[id]?.shape?.test(key));
  const named = KEY_SOURCES.filter(({ keyVariable }) => keyVariable === variable);
  return { kind: "key", key, provider: shaped ?? (named.length === 1 ? named[0] : undefined) };
}
