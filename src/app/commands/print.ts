import { text } from "node:stream/consumers";
import { UserError } from "../../protocol/errors.ts";
import { runTask } from "../../surfaces/plain/print.ts";
import { type Flags, withRoom } from "../session.ts";

export async function runPrint(argument: string, flags: Flags): Promise<void> {
  const task = argument === "-" ? await text(process.stdin) : argument;
  if (task.trim() === "") throw new UserError("The task is empty. Give it after -p, in quotes.");
  await withRoom(flags, { settings: { unattended: true } }, async ({ room }) => {
    process.exitCode = await runTask(room, task, process.stdout, process.stderr);
  });
}
