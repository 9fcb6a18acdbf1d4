import type { Subject } from "../agents/subjects.ts";
import { peerEnvironment } from "./harness.ts";
import { PEERS, type PeerName } from "./peers.ts";

const ABILITIES: Record<PeerName, Pick<Subject, "steers" | "liveOutput" | "background" | "asks">> = {
  claude: { steers: true, liveOutput: true, background: { run_in_background: true } },
  codex: { steers: true, liveOutput: true, asks: false },
  pi: { steers: true, liveOutput: true },
  gemini: { steers: false, liveOutput: false, background: { is_background: true } },
  qwen: { steers: true, liveOutput: false, background: { is_background: true } },
  opencode: { steers: true, liveOutput: true },
};

export function subjectOf(name: PeerName): Subject {
  return {
    ...PEERS[name],
    ...ABILITIES[name],
    setUp({ env, root, workspace }, url) {
      Object.assign(env, peerEnvironment(name, root, url, workspace));
      return ["--executor", name];
    },
  };
}
