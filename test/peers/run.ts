/** `npm run test:peers -- [NAME…] [vitest's options]`: the contract, against the real agents. By default, all six. */
import { install, isolated } from "./harness.ts";
import { PEERS, type PeerName } from "./peers.ts";

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith("-"));
const options = firstOption < 0 ? [] : args.splice(firstOption);
const names = args.length > 0 ? args : Object.keys(PEERS);
const unknown = names.find((name) => !Object.hasOwn(PEERS, name));
if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(PEERS).join(", ")}.`);

for (const name of names) install(name as PeerName);
const vitest = ["node", "node_modules/vitest/vitest.mjs", "run", "test/peers", "--maxWorkers=1", "--reporter=verbose"];
process.exitCode =
  isolated([...vitest, "--hideSkippedTests", ...options], {
    POSY_PEERS: names.join(","),
    NO_COLOR: process.env.NO_COLOR ?? "",
  }) ?? 1;
