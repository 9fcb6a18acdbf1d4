import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../protocol/errors.ts";

/** A workspace by its real path, as a terminal gives it, so that every way in finds the same rooms and the same trust. */
export function realFolder(path: string): string {
  try {
    if (statSync(path).isDirectory()) return realpathSync(path);
  } catch {}
  throw new UserError(`There is no folder ${resolve(path)} to work in.`);
}
