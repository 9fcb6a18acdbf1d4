import type { FileSettings } from "./schema.ts";

/** Lays more particular settings over more general ones. What belonged to a model or a server goes with it. */
export function overlay(below: FileSettings, settings: FileSettings): FileSettings {
  const above: FileSettings = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  const kept = { ...below };
  const newServer = above.baseUrl !== undefined && above.baseUrl !== (below.baseUrl ?? "");
  if (newServer)
    for (const key of ["model", "receptionModel", "decisionModel", "api", "contextWindow"] as const) delete kept[key];
  if (!kept.baseUrl && above.model && kept.model && above.model !== kept.model) delete kept.contextWindow;

  const merged = { ...kept, ...above };
  if (below.keys && above.keys) merged.keys = { ...below.keys, ...above.keys };
  if (below.agents && above.agents) merged.agents = { ...below.agents, ...above.agents };
  if (below.mcpServers && above.mcpServers) merged.mcpServers = { ...below.mcpServers, ...above.mcpServers };
  if (merged.baseUrl === "") delete merged.baseUrl;
  return merged;
}
