import type { TriageContext } from "../../src/protocol/verdict.ts";
import { createTriage } from "../../src/triage/index.ts";

export const working = (running: string | null, task = "get the build green"): TriageContext => ({
  executors: [{ name: "main", task, running }],
});

export const idle: TriageContext = { executors: [{ name: "main", task: null, running: null }] };

export const team: TriageContext = {
  executors: [
    { name: "ada", task: "restyle the login page", running: "Edit web/login.css" },
    { name: "小王", task: "migrate the orders database", running: "psql -f migrate_orders.sql" },
  ],
};

export async function loadedTriage() {
  const triage = createTriage();
  await triage.load();
  return triage;
}
