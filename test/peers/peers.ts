import { DIALECTS } from "../support/model-dialects.ts";
import type { Api, SeenRequest } from "../support/model-server.ts";
import { codeMode, gemini } from "./dialects.ts";

const KEY = "sk-dummy-0123456789abcdefghijklmnop";

/** A real agent from npm, and what it takes to point it at a scripted model. */
export interface Peer {
  packages: string[];
  /** Scripts of those packages' own that put their program in place, relative to node_modules. */
  finish?: string[];
  api: Api;
  dialects?: typeof DIALECTS;
  /** Its whole environment but PATH and HOME, and the files of its HOME. */
  setup(url: string, workspace: string): { env: Record<string, string>; files: Record<string, string | object> };
  /** The tool call that runs a command. */
  shell(command: string): { tool: string; args: object | string };
  /** Tells a request for the next step from one for a title or a summary. */
  isStep(request: SeenRequest): boolean;
}

const offers = (tool: string) => (request: SeenRequest) => JSON.stringify(request.body).includes(`"name":"${tool}"`);

export const PEERS = {
  claude: {
    packages: ["@agentclientprotocol/claude-agent-acp@0.117.1", "@anthropic-ai/claude-code@2.1.358"],
    finish: ["@anthropic-ai/claude-code/install.cjs"],
    api: "anthropic-messages",
    setup: (url, workspace) => ({
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        DISABLE_TELEMETRY: "1",
        DISABLE_ERROR_REPORTING: "1",
        DISABLE_AUTOUPDATER: "1",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      },
      files: {
        ".claude.json": {
          hasCompletedOnboarding: true,
          customApiKeyResponses: { approved: [KEY.slice(-20)] },
          projects: { [workspace]: { hasTrustDialogAccepted: true } },
        },
      },
    }),
    shell: (command) => ({ tool: "Bash", args: { command } }),
    isStep: offers("Bash"),
  },

  codex: {
    packages: ["@agentclientprotocol/codex-acp@2.14.1", "@openai/codex@0.177.4"],
    api: "openai-responses",
    dialects: { ...DIALECTS, "openai-responses": codeMode },
    setup: (url, workspace) => ({
      // Its sandbox cannot start inside ours.
      env: { SCRIPTED_KEY: KEY, INITIAL_AGENT_MODE: "agent-full-access" },
      files: {
        ".codex/config.toml": `model_provider = "scripted"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "danger-full-access"
analytics.enabled = false
feedback.enabled = false
features.plugins = false
[model_providers.scripted]
name = "scripted"
base_url = "${url}"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
[projects.${JSON.stringify(workspace)}]
trust_level = "trusted"
`,
        ".codex/app-server-daemon/settings.json": { updater: { autoUpdateEnabled: false } },
      },
    }),
    shell: (cmd) => ({ tool: "exec", args: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` }),
    isStep: (request) => offers("exec")(request) && !request.body.text?.format,
  },

  pi: {
    packages: ["@earendil-works/pi-coding-agent@1.11.0"],
    api: "openai-completions",
    setup: (baseUrl) => ({
      env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1" },
      files: {
        ".pi/agent/models.json": {
          providers: { scripted: { baseUrl, api: "openai-completions", apiKey: KEY, models: [{ id: "scripted" }] } },
        },
        ".pi/agent/settings.json": { defaultProvider: "scripted", defaultModel: "scripted", enableAnalytics: false },
      },
    }),
    shell: (command) => ({ tool: "bash", args: { command } }),
    isStep: offers("bash"),
  },

  gemini: {
    packages: ["@google/gemini-cli@0.72.0"],
    api: "openai-completions",
    dialects: { ...DIALECTS, "openai-completions": gemini },
    setup: (url) => ({
      env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_MODEL: "scripted" },
      files: {
        ".gemini/settings.json": {
          security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          tools: { useRipgrep: false },
        },
      },
    }),
    shell: (command) => ({ tool: "run_shell_command", args: { command } }),
    isStep: offers("run_shell_command"),
  },

  qwen: {
    packages: ["@qwen-code/qwen-code@0.24.4"],
    api: "openai-completions",
    setup: (url) => ({
      env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: url, OPENAI_MODEL: "scripted" },
      files: {
        ".qwen/settings.json": {
          security: { auth: { selectedType: "openai" } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false },
          tools: { approvalMode: "default" },
          memory: { enableManagedAutoMemory: false },
        },
      },
    }),
    shell: (command) => ({ tool: "run_shell_command", args: { command, is_background: false } }),
    isStep: offers("run_shell_command"),
  },

  opencode: {
    packages: ["opencode-ai@1.19.5"],
    finish: ["opencode-ai/postinstall.mjs"],
    api: "openai-completions",
    setup: (baseURL) => ({
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      },
      files: {
        ".config/opencode/opencode.json": {
          model: "scripted/scripted",
          share: "disabled",
          provider: {
            scripted: { npm: "@ai-sdk/openai-compatible", options: { baseURL, apiKey: KEY }, models: { scripted: {} } },
          },
        },
      },
    }),
    shell: (command) => ({ tool: "bash", args: { command, description: "Run it" } }),
    isStep: offers("bash"),
  },
} satisfies Record<string, Peer>;

export type PeerName = keyof typeof PEERS;
