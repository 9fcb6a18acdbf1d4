import { House, isLoopback } from "../../surfaces/web/server/index.ts";
import { formatLink } from "../../surfaces/web/wire.ts";
import { configure } from "../configuration.ts";
import { host } from "../host.ts";
import { roomsIn } from "../host-rooms.ts";
import { type Flags, openSession, requireModels, warn } from "../session.ts";
import { userTriage } from "../triage.ts";

export interface ServeOptions {
  port: number;
  host: string;
  allowHost?: string[];
}

export async function runServe(options: ServeOptions, flags: Flags): Promise<void> {
  const { home, settings } = await configure(flags);
  const triage = userTriage(home, warn);
  // With no model, it fails now and not when somebody first opens a room.
  await Promise.all([(settings.executor ?? "posy") === "posy" && requireModels(flags), triage.load()]);

  const house = new House(
    roomsIn(home, ({ name, reader }) => openSession({ ...flags, room: name, continue: false }, { triage, reader })),
  );
  const hosting = await host(home, house, { ...options, allowedHosts: options.allowHost });
  try {
    const room = flags.room === undefined ? undefined : (await house.create(flags.room.normalize())).name;
    const stopped = new Promise((resolve) => {
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, resolve);
      // It ends with its terminal, unless it was started away from one, as by nohup.
      process.on("SIGHUP", process.stdout.isTTY || process.stderr.isTTY ? resolve : () => {});
    });
    for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

    process.stdout.write(`${formatLink({ ...hosting.link, room })}\n`);
    process.stderr.write(
      `Open that in a browser, or give it to posy attach. Whoever has it can run commands as you.\nNew rooms work in ${process.cwd()}. Ctrl+C stops the server and its work.\n`,
    );
    if (!isLoopback(options.host))
      warn(
        "Other machines can reach this port, and nothing on it is encrypted. An SSH tunnel or an HTTPS proxy is safer.",
      );
    await stopped;
  } finally {
    await hosting.close();
  }
}
