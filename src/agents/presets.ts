/** How to run an agent, and what to tell a user for whom it does not run. */
export interface Launch {
  /** What the user knows it as. */
  title: string;
  protocol: "acp" | "pi";
  /** The program, then its arguments. */
  command: [string, ...string[]];
  /** The npm package that provides the program. */
  package?: string;
  /** Where the program is only an adapter: the program that the agent's users already have. */
  adapts?: string;
  signIn?: string;
  /** It runs its commands on this machine, so a freeze reaches them. An unknown command could be `ssh`. */
  local?: boolean;
  /** It has no mode in which it asks before it changes things, so Posy adds rules to its own. */
  rules?: "opencode";
  /** A variable that it sets for its commands and not for its helpers. */
  commandVariable?: string;
}

export const PRESETS: Record<string, Launch> = {
  claude: {
    title: "Claude Code",
    protocol: "acp",
    command: ["claude-agent-acp"],
    package: "@agentclientprotocol/claude-agent-acp@0.117.1",
    adapts: "claude",
    local: true,
    signIn: "run `claude` and type /login, or set ANTHROPIC_API_KEY",
  },
  codex: {
    title: "Codex",
    protocol: "acp",
    command: ["codex-acp"],
    package: "@agentclientprotocol/codex-acp@2.14.1",
    adapts: "codex",
    local: true,
    signIn: "run `codex login`",
    commandVariable: "CODEX_THREAD_ID",
  },
  gemini: {
    title: "Gemini CLI",
    protocol: "acp",
    command: ["gemini", "--acp"],
    package: "@google/gemini-cli@0.72.0",
    local: true,
    signIn: "run `gemini` and type /auth, or set GEMINI_API_KEY",
  },
  qwen: {
    title: "Qwen Code",
    protocol: "acp",
    command: ["qwen", "--acp"],
    package: "@qwen-code/qwen-code@0.24.4",
    local: true,
    signIn: "run `qwen` and type /auth",
  },
  opencode: {
    title: "opencode",
    protocol: "acp",
    command: ["opencode", "acp"],
    package: "opencode-ai@1.19.5",
    local: true,
    signIn: "run `opencode auth login`",
    rules: "opencode",
  },
  pi: {
    title: "Pi",
    protocol: "pi",
    command: ["pi", "--mode", "rpc"],
    package: "@earendil-works/pi-coding-agent@1.11.0",
    local: true,
    signIn: "run `pi` and type /login, or set a provider's key",
  },
};

export function installCommand(launch: Launch): string {
  return `npm install -g ${launch.package}`;
}
