import type { McpServer } from "@agentclientprotocol/sdk";
import type { Surroundings } from "./driver.ts";

/** Those of the editor's MCP servers that the agent can take. The user is told of the others. */
export function serversFor(
  { servers, launch, context }: Surroundings,
  takes: (server: McpServer) => boolean,
): McpServer[] {
  const left = servers.filter((server) => !takes(server)).map(({ name }) => name);
  if (left.length > 0)
    context.report({
      type: "news",
      text: `${launch.title} cannot take these MCP servers of the editor's: ${left.join(", ")}.`,
    });
  return servers.filter(takes);
}
