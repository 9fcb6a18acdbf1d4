export const APPROVE_LEVELS = ["ask", "edits", "all"] as const;
export const MODES = ["triage", "queue", "refuse"] as const;
export const DELIVERIES = ["all", "one-at-a-time"] as const;
export const EFFORTS = ["auto", "off", "low", "medium", "high", "xhigh"] as const;
export const ROLES = ["executor", "reception"] as const;

export type Effort = (typeof EFFORTS)[number];
export type Role = (typeof ROLES)[number];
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
  /** How much the executors' model reasons. */
  effort: Effort;
  /** Of stock answers. It follows the user's remarks, unless it is fixed. */
  language: Language;
  languageFixed: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  approve: "edits",
  mode: "triage",
  delivery: "all",
  guard: true,
  unattended: false,
  contextWindow: 128_000,
  effort: "auto",
  language: "en",
  languageFixed: false,
};
