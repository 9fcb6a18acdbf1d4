import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { Peer } from "../peers/peers.ts";
import { type Reply, type Script, type SeenRequest, startModelServer } from "../support/model-server.ts";
import { POSY, sandbox, until } from "../support/posy.ts";

type Box = Awaited<ReturnType<typeof sandbox>>;

/** An executor to put through the contract. */
export interface Subject extends Pick<Peer, "api" | "dialects" | "shell" | "isStep"> {
  /** Points it at the model, and returns the options that make it Posy's executor. */
  setUp(box: Box, url: string): string[];
  steers: boolean;
  liveOutput: boolean;
  /** What its shell tool takes to run a command in the background, if it can. */
  background?: object;
  /** False where its set-up has it ask for nothing. */
  asks?: boolean;
}

const fakeFile = (name: string) => fileURLToPath(new URL(`fake/${name}.mjs`, import.meta.url));
export const fakeCommand = (habits: string) =>
  `'${process.execPath}' '${fakeFile(habits === "pi" ? "pi" : "acp")}' ${habits === "pi" ? "" : habits}`;

export function provide({ root, env }: Box, program: string, command: string) {
  const bin = join(root, "bin");
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, program), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  env.PATH = `${bin}:${process.env.PATH}`;
}

const withBash = {
  api: "openai-completions",
  shell: (command: string) => ({ tool: "bash", args: { command } }),
  isStep: ({ tools }: SeenRequest) => tools.includes("bash"),
  steers: true,
  liveOutput: true,
  background: { background: true },
} as const;

/** With a `program`, it is found as the preset of that name. */
function fake(habits: string, program?: string, differences: Partial<Subject> = {}): Subject {
  return {
    ...withBash,
    ...differences,
    setUp(box, url) {
      box.env.FAKE_MODEL = url;
      if (program) provide(box, program, fakeCommand(habits));
      return ["--executor", program ? habits : fakeCommand(habits)];
    },
  };
}

const modelAt = (url: string) => ["--base-url", url, "--model", "scripted"];

export const SUBJECTS = {
  "built-in": { ...withBash, setUp: (_, url) => modelAt(url) },
  "posy acp": {
    ...withBash,
    // As over ssh, it has an environment of its own, so Posy cannot see its commands and has to go by its word.
    setUp: ({ root }, url) => [
      "--executor",
      `env -i PATH='${process.env.PATH}' HOME='${root}' '${process.execPath}' '${POSY}' acp ${modelAt(url).join(" ")}`,
    ],
  },
  "unknown ACP": fake("plain", undefined, { steers: false, liveOutput: false }),
  "ACP with steering and receipts": fake("claude", "claude-agent-acp"),
  "ACP with steering": fake("codex", "codex-acp"),
  "ACP that pulls": fake("qwen", "qwen", { liveOutput: false }),
  "ACP with a second prompt": fake("opencode", "opencode"),
  "Pi's RPC": fake("pi", "pi", { background: undefined }),
} satisfies Record<string, Subject>;

/** A workspace, and a model that gives the subject the `replies` in order and then says "Done.". Posy has no model. */
export async function stage(subject: Subject) {
  const replies: (Reply | Script)[] = [];
  const model = await startModelServer((request) => {
    const reply = subject.isStep(request) ? (replies.shift() ?? { text: "Done." }) : { text: "An aside." };
    return typeof reply === "function" ? reply(request) : reply;
  }, subject.dialects);
  onTestFinished(model.close);
  const box = await sandbox();
  box.modelFlags.length = 0;
  const flags = subject.setUp(box, model.url(subject.api));
  const steps = () => model.requests.filter(subject.isStep);
  return {
    ...box,
    model,
    flags,
    replies,
    steps,
    run: (command: string, more?: object): Reply => {
      const { tool, args } = subject.shell(command);
      return { calls: [{ tool, args: more ? { ...(args as object), ...more } : args }] };
    },
    open: (approve = "all") => box.rpc([...flags, "--approve", approve]),
    heard: (words: string) => until(() => steps().find(({ userText }) => userText.includes(words))),
    /** How often the conversation, as it stands, holds these words. */
    timesSaid: (words: string) => (steps().at(-1)?.userText ?? "").split(words).length - 1,
  };
}
