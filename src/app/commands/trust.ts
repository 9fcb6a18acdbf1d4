import { createInterface } from "node:readline/promises";
import { readSettings } from "../../project/store.ts";
import { distrust, readProject, trust } from "../../project/trust.ts";
import { UserError } from "../../protocol/errors.ts";
import { printable } from "../../surfaces/printable.ts";
import { posyHome } from "../home.ts";
import { warn } from "../session.ts";

export async function runTrust({ yes, revoke }: { yes?: boolean; revoke?: boolean }): Promise<void> {
  const home = posyHome(process.env);
  const { request, trusted, problems } = await readProject(
    { home, workspace: process.cwd(), env: process.env },
    await readSettings(home),
  );
  const say = (text: string): void => console.log(printable(text));
  for (const problem of problems) warn(problem);
  if (revoke) {
    const folder = request?.folder ?? process.cwd();
    await distrust(home, folder);
    return say(`${folder} is not trusted. Rooms that are open keep their settings until they close.`);
  }
  if (!request) return say("This project has no settings that need your trust.");

  say(`The settings in ${request.folder} ask for:\n${request.asks.map((ask) => `  ${ask}`).join("\n")}`);
  if (trusted) return say("You have trusted them. To take that back: posy trust --revoke");
  if (!yes && !(await agrees())) return say("Nothing was changed.");
  await trust(home, request);
  say("Trusted. Posy will ask again if they change.");
}

async function agrees(): Promise<boolean> {
  if (!process.stdin.isTTY) throw new UserError("There is no terminal to ask at. To trust them: posy trust --yes");
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question("They can run programs as you. Trust them? [y/N] ").catch(() => "");
  terminal.close();
  return /^(y|yes|是)$/i.test(answer.trim());
}
