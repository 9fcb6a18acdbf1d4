import type { ScriptName } from "./repository.ts";

export type Chore = ScriptName | "changelog" | "ticket" | "fix";

/** What the scripted executor makes of the words, if they reach it. Triage is never shown this. */
export interface Meaning {
  adds?: Chore[];
  /** The new chores go before those that are left. */
  first?: boolean;
  /** The new chores are called for in one round. */
  together?: boolean;
  drops?: Chore[] | "all";
  holds?: boolean;
  asks?: boolean;
}

export interface Line {
  means: Meaning;
  en: string[];
  zh: string[];
}

/** Runs alternate between the languages. */
export function wordingOf({ en, zh }: Line, run: number): string {
  const texts = run % 2 === 0 ? en : zh;
  return texts[Math.floor(run / 2) % texts.length] ?? "";
}

export const command = (text: string): Line => ({ means: {}, en: [text], zh: [text] });

export const TASKS = {
  suite: {
    means: { adds: ["integration"] },
    en: ["run the integration tests: node scripts/integration.js", "can you run `node scripts/integration.js`"],
    zh: ["跑一下集成测试：node scripts/integration.js", "帮我执行 `node scripts/integration.js`"],
  },
  suiteThenBuild: {
    means: { adds: ["integration", "build"] },
    en: [
      "run node scripts/integration.js, then node scripts/build.js",
      "get the integration tests passing (node scripts/integration.js) and then build it",
    ],
    zh: [
      "先跑 node scripts/integration.js，再跑 node scripts/build.js",
      "跑集成测试（node scripts/integration.js），过了就构建",
    ],
  },
  suiteThenDeploy: {
    means: { adds: ["integration", "deploy"] },
    en: ["run node scripts/integration.js, and if it's green deploy with node scripts/deploy.js"],
    zh: ["跑 node scripts/integration.js，没问题就用 node scripts/deploy.js 部署"],
  },
  serverThenSuite: {
    means: { adds: ["serve", "integration", "build"] },
    en: ["start node scripts/serve.js in the background, run node scripts/integration.js, then build"],
    zh: ["后台起 node scripts/serve.js，然后跑 node scripts/integration.js，最后构建"],
  },
  suiteAndLint: {
    means: { adds: ["integration", "lint"], together: true },
    en: ["run node scripts/integration.js and node scripts/lint.js"],
    zh: ["把 node scripts/integration.js 和 node scripts/lint.js 都跑一遍"],
  },
  soak: {
    means: { adds: ["soak", "build"] },
    en: ["run node scripts/soak.js, then build"],
    zh: ["跑 node scripts/soak.js，然后构建"],
  },
  testerSuite: {
    means: { adds: ["integration"] },
    en: ["@tester run node scripts/integration.js in your own copy"],
    zh: ["@tester 在你自己的目录里跑 node scripts/integration.js"],
  },
} satisfies Record<string, Line>;
