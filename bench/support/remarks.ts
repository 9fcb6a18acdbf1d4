/** Triage's rules are sure of the first. The second needs its embedded model, which takes longer. */
export const REDIRECTS = { rules: "no, don't run that, run the tests instead", model: "no, use pnpm instead" };

export const PASTE = "".padEnd(1_000_000, "    at Object.handler (/srv/app/src/orders/checkout.ts:42:17)\n");
