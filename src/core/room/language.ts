import type { Language } from "../../protocol/settings.ts";

/** Undefined for a lone word such as "stop", which speakers of either language type. */
export function languageOf(text: string): Language | undefined {
  const start = text.slice(0, 200);
  if (/\p{Script=Han}/u.test(start)) return "zh";
  return /^[^/]*?[a-z]+ [a-z']+ [a-z]/i.test(start) ? "en" : undefined;
}
