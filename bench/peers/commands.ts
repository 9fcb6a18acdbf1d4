/** The commands that the agents run. Each process holds a connection to us, so its start and its death are events. */
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const SLOW_MS = 8000;
const TICKS = 16;

export type Role = "slow" | "child" | "orphan" | "quick";

export interface Life {
  started: number;
  ended?: number;
  socket: Socket;
}

export class Commands {
  readonly #lives = new Map<string, Life>();
  readonly #server = createServer((socket) => {
    const life: Life = { started: performance.now(), socket };
    const end = (): void => {
      life.ended ??= performance.now();
    };
    socket.on("end", end).on("error", end);
    createInterface(socket)
      .once("line", (name) => this.#lives.set(name, life))
      .on("error", end);
  });

  async listen(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
  }

  /** Each takes a tag. `read` stands in for `sleep`: it needs no process, and ends when we hang up. */
  writeInto(workspace: string): void {
    const { port } = this.#server.address() as AddressInfo;
    const connect = (role: Role): string => `exec 3<>/dev/tcp/127.0.0.1/${port}; echo "${role} $1" >&3`;
    const scripts = {
      "slow.sh": `setsid bash child.sh "$1" </dev/null >/dev/null 2>&1 &
setsid --fork bash orphan.sh "$1" </dev/null >/dev/null 2>&1
echo $$ > slow.pid
${connect("slow")}
for ((n = 1; n <= ${TICKS}; n++)); do
  echo "case $1.$n ok"
  read -t ${SLOW_MS / TICKS / 1000} -u 3; (($? > 128)) || break
done
echo "all of $1 checked"`,
      "child.sh": `${connect("child")}; read -u 3`,
      "orphan.sh": `${connect("orphan")}; read -u 3`,
      "quick.sh": `${connect("quick")}; echo "quick check ok"`,
      "halt.sh": `kill "$(< slow.pid)"`,
    };
    for (const [name, text] of Object.entries(scripts)) writeFileSync(join(workspace, name), `${text}\n`);
  }

  life(role: Role, tag: string): Life | undefined {
    return this.#lives.get(`${role} ${tag}`);
  }

  /** Ends whatever an agent has left running. */
  release(): void {
    for (const { socket } of this.#lives.values()) socket.destroy();
    this.#lives.clear();
  }

  close(): void {
    this.release();
    this.#server.close();
  }
}
