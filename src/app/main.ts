#!/usr/bin/env node
import { UserError } from "../protocol/errors.ts";
import { EXIT } from "../surfaces/exit-status.ts";
import { printable } from "../surfaces/printable.ts";
import { buildCli } from "./cli/index.ts";

try {
  await buildCli().parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  process.stderr.write(`posy: ${printable(error.message)}\n`);
  process.exitCode = EXIT.badUsage;
}
// An idle connection or a finished command's daemon must not keep Posy alive once all has been written.
process.stdout.write("", () => process.exit());
