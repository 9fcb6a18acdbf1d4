export const APPROVE_LEVELS = ["ask", "edits", "all"] as const;
export const MODES = ["triage", "queue", "refuse"] as const;
export const DELIVERIES = ["all", "one-at-a-time"] as const;

export type Language = "en" | "zh";

export interface Settings {
  /** What goes ahead unasked: only reading, edits in the workspace too, or everything. */
  approve: (typeof APPROVE_LEVELS)[number];
  /** What becomes of a remark made while work runs. */
  mode: (typeof MODES)[number];
  delivery: (typeof DELIVERIES)[number];
  /** The nearly-done guard. */
  guard: boolean;
  /** Nobody is there to answer, so approvals and questions are refused instead of awaited. */
  unattended: boolean;
  /** The executors' model's, in tokens. */
  contextWindow: number;
  /** Of stock answers. It follows the user's remarks. */
  language: Language;
}

export const DEFAULT_SETTINGS: Settings = {
  approve: "edits",
  mode: "triage",
  delivery: "all",
  guard: true,
  unattended: false,
  contextWindow: 128_000,
  language: "en",
};
