/** The four terminal UIs, and the best way that each offers its users. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { peerEnvironment } from "../../test/peers/harness.ts";
import { PEERS, type Peer } from "../../test/peers/peers.ts";
import { POSY } from "../support/posy.ts";

export const KEYS = {
  Enter: "\r",
  Esc: "\x1b",
  Tab: "\t",
};

/** What is typed before the remark or in its place, and the keys that send it. The clock starts at the first key. */
export interface Way {
  command?: string;
  keys: (keyof typeof KEYS)[];
}

export interface Subject extends Pick<Peer, "api" | "dialects" | "shell" | "isStep"> {
  title: string;
  /** Its npm package, and the folder that it is installed from. */
  package: string;
  environment(home: string, url: string, workspace: string): Record<string, string>;
  launch(url: string): string[];
  /** What begins a conversation that is to be resumed, and what resumes it. */
  first?: string[];
  resume: string[];
  /** Shows once its prompt is drawn. */
  prompt: RegExp;
  /** Absent where no key does better than Enter. */
  correct?: Way;
  stop: Way;
  aside?: Way;
  /** Leaves a remark unread while the command runs. */
  queue: Way;
}

export const PEER_NAMES = ["pi", "codex", "claude"] as const;

export const SUBJECTS = {
  posy: {
    ...PEERS.pi,
    title: "Posy",
    package: "posy",
    environment: (home) => ({ PATH: process.env.PATH ?? "", HOME: home, SHELL: "/bin/bash" }),
    launch: (url) => ["node", POSY, "--base-url", url, "--model", "scripted", "--approve", "all"],
    first: ["--room", "crash"],
    resume: ["--room", "crash"],
    prompt: /Give a task/,
    stop: { keys: ["Esc"] },
    aside: { command: "/status", keys: ["Enter"] },
    queue: { keys: ["Tab"] },
  },
  pi: {
    ...PEERS.pi,
    title: "Pi",
    package: "@earendil-works/pi-coding-agent",
    environment: (...place) => peerEnvironment("pi", ...place),
    launch: () => ["pi"],
    resume: ["--continue"],
    prompt: /scripted/,
    correct: { keys: ["Esc", "Enter"] },
    stop: { keys: ["Esc"] },
    queue: { keys: ["Enter"] },
  },
  codex: {
    ...PEERS.codex,
    title: "Codex",
    package: "@openai/codex",
    environment: (...place) => peerEnvironment("codex", ...place),
    launch: () => ["codex"],
    resume: ["resume", "--last"],
    prompt: /›/,
    stop: { command: "/stop", keys: ["Enter"] },
    aside: { command: "/side", keys: ["Enter"] },
    queue: { keys: ["Tab"] },
  },
  claude: {
    ...PEERS.claude,
    title: "Claude Code",
    package: "@anthropic-ai/claude-code",
    environment(home, url, workspace) {
      const settings = join(home, ".claude/settings.json");
      mkdirSync(dirname(settings), { recursive: true });
      writeFileSync(settings, JSON.stringify({ permissions: { allow: ["Bash"] } }));
      return peerEnvironment("claude", home, url, workspace);
    },
    launch: () => ["claude", "--permission-mode", "manual"],
    resume: ["--continue"],
    prompt: /❯/,
    // Its own "send now", Ctrl+Enter, takes 3 s this early in a command.
    correct: { keys: ["Esc", "Enter"] },
    stop: { keys: ["Esc"] },
    aside: { command: "/btw", keys: ["Enter"] },
    queue: { keys: ["Enter"] },
  },
} satisfies Record<string, Subject>;

export type SubjectName = keyof typeof SUBJECTS;
