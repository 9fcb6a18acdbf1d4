import { serveRpc } from "../../surfaces/rpc/index.ts";
import { type Flags, withRoom } from "../session.ts";

export async function runRpc(flags: Flags): Promise<void> {
  await withRoom(flags, {}, async ({ room, triage }) => {
    await triage.load();
    await serveRpc(room, process.stdin, process.stdout);
  });
}
