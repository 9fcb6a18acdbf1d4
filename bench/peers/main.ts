// Posy, Pi, Codex and Claude Code in their terminal UIs, on Linux with tmux: npm run bench:peers -- --help
import { fileURLToPath } from "node:url";
import { install, isolated } from "../../test/peers/harness.ts";
import { readOptions } from "./options.ts";

for (const name of readOptions().agents) if (name !== "posy") install(name);
const rounds = fileURLToPath(new URL("rounds.ts", import.meta.url));
process.exitCode = isolated(["node", "--import", "tsx", rounds, ...process.argv.slice(2)]) ?? 1;
