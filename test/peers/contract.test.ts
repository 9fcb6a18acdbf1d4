import { describe } from "vitest";
import { contract } from "../agents/contract.ts";
import { isIsolated } from "./harness.ts";
import { particulars } from "./particulars.ts";
import { PEERS, type PeerName } from "./peers.ts";
import { subjectOf } from "./subjects.ts";

const chosen = isIsolated() ? (process.env.POSY_PEERS ?? "").split(",") : [];

// Opt-in: `npm run test:peers`.
for (const name of Object.keys(PEERS) as PeerName[]) {
  describe.runIf(chosen.includes(name))(`the real ${name}`, () => {
    contract(subjectOf(name));
    particulars(name);
  });
}
