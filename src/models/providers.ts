import type { Api, Model } from "@earendil-works/pi-ai";

/** What pi-ai knows of one model: its address, its API, its limits and its prices. */
export type ModelSpec = Model<Api>;

export interface Provider {
  id: string;
  keyVariable: string;
  /** The default model for each role. */
  executor: string;
  reception: string;
  /** Loads this provider's catalog and no other. */
  catalog(): Promise<Record<string, ModelSpec>>;
}

/** The providers that take a plain API key. When several have one and no model is named, the first is used. */
export const PROVIDERS: readonly Provider[] = [
  {
    id: "anthropic",
    keyVariable: "ANTHROPIC_API_KEY",
    executor: "claude-sonnet-5-6",
    reception: "claude-haiku-5-5",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/anthropic.models")).ANTHROPIC_MODELS,
  },
  {
    id: "openai",
    keyVariable: "OPENAI_API_KEY",
    executor: "gpt-6.2-sol",
    reception: "gpt-6-luna",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/openai.models")).OPENAI_MODELS,
  },
  {
    id: "google",
    keyVariable: "GEMINI_API_KEY",
    executor: "gemini-pro-latest",
    reception: "gemini-flash-lite-latest",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/google.models")).GOOGLE_MODELS,
  },
  {
    id: "deepseek",
    keyVariable: "DEEPSEEK_API_KEY",
    executor: "deepseek-v4-pro",
    reception: "deepseek-flash",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/deepseek.models")).DEEPSEEK_MODELS,
  },
  {
    id: "openrouter",
    keyVariable: "OPENROUTER_API_KEY",
    executor: "anthropic/claude-sonnet-5.6",
    reception: "anthropic/claude-haiku-5.5",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/openrouter.models")).OPENROUTER_MODELS,
  },
  {
    id: "xai",
    keyVariable: "XAI_API_KEY",
    executor: "grok-4.7",
    reception: "grok-4.3",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/xai.models")).XAI_MODELS,
  },
  {
    id: "mistral",
    keyVariable: "MISTRAL_API_KEY",
    executor: "mistral-medium-latest",
    reception: "mistral-small-latest",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/mistral.models")).MISTRAL_MODELS,
  },
  {
    id: "moonshotai",
    keyVariable: "MOONSHOT_API_KEY",
    executor: "kimi-k3.1-pro",
    reception: "kimi-k2.6",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/moonshotai.models")).MOONSHOTAI_MODELS,
  },
  {
    id: "moonshotai-cn",
    keyVariable: "MOONSHOT_API_KEY",
    executor: "kimi-k3.1-pro",
    reception: "kimi-k2.6",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/moonshotai-cn.models")).MOONSHOTAI_CN_MODELS,
  },
  {
    id: "zai",
    keyVariable: "ZAI_API_KEY",
    executor: "glm-5.4",
    reception: "glm-5.3-flash",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/zai.models")).ZAI_MODELS,
  },
  {
    id: "zai-coding-cn",
    keyVariable: "ZAI_CODING_CN_API_KEY",
    executor: "glm-5.4",
    reception: "glm-5.3-flash",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/zai-coding-cn.models")).ZAI_CODING_CN_MODELS,
  },
  {
    id: "minimax",
    keyVariable: "MINIMAX_API_KEY",
    executor: "MiniMax-M4",
    reception: "MiniMax-M3.1-Flash",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/minimax.models")).MINIMAX_MODELS,
  },
  {
    id: "minimax-cn",
    keyVariable: "MINIMAX_CN_API_KEY",
    executor: "MiniMax-M4",
    reception: "MiniMax-M3.1-Flash",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/minimax-cn.models")).MINIMAX_CN_MODELS,
  },
  {
    id: "xiaomi",
    keyVariable: "XIAOMI_API_KEY",
    executor: "mimo-v2.6-pro",
    reception: "mimo-v2.6-flash",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/xiaomi.models")).XIAOMI_MODELS,
  },
  {
    id: "groq",
    keyVariable: "GROQ_API_KEY",
    executor: "openai/gpt-oss-120b",
    reception: "openai/gpt-oss-20b",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/groq.models")).GROQ_MODELS,
  },
  {
    id: "cerebras",
    keyVariable: "CEREBRAS_API_KEY",
    executor: "gpt-oss-120b",
    reception: "gpt-oss-120b",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/cerebras.models")).CEREBRAS_MODELS,
  },
  {
    id: "together",
    keyVariable: "TOGETHER_API_KEY",
    executor: "moonshotai/Kimi-K3.1-Pro",
    reception: "zai-org/GLM-5.3-Flash",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/together.models")).TOGETHER_MODELS,
  },
  {
    id: "baseten",
    keyVariable: "BASETEN_API_KEY",
    executor: "moonshotai/Kimi-K3.1-Pro",
    reception: "openai/gpt-oss-120b",
    catalog: async () => (await import("@earendil-works/pi-ai/providers/baseten.models")).BASETEN_MODELS,
  },
  {
    id: "vercel-ai-gateway",
    keyVariable: "AI_GATEWAY_API_KEY",
    executor: "anthropic/claude-sonnet-5.6",
    reception: "anthropic/claude-haiku-5.5",
    catalog: async () =>
      (await import("@earendil-works/pi-ai/providers/vercel-ai-gateway.models")).VERCEL_AI_GATEWAY_MODELS,
  },
];
