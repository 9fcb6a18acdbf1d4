import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { PS_ENVIRONMENT } from "./table.ts";

/**
 * Ends the running commands when Posy dies, however it dies. It is a shell script so that it can wait in about a
 * megabyte. Each line that it reads lists the marks and groups of all that is running; its input closes with Posy.
 * `members` finds what ProcessTree finds.
 */
const SCRIPT = `
while read -r line; do running=$line; done
[ -n "$running" ] || exit 0

# Prints "pid parent group" for every process, and "pid" alone for one that carries a mark.
table() {
  if [ "$source" = proc ]; then
    cat /proc/[0-9]*/stat | sed 's/ (.*) . / /'
    for mark in $running; do grep -lF "$mark=1" /proc/[0-9]*/environ | cut -d/ -f3; done
  else
    ps -A -o pid=,ppid=,pgid=
    for mark in $running; do ps -A -ww ${PS_ENVIRONMENT} -o pid=,command= | grep "$mark=[1]" | awk '{ print $1 }'; done
  fi
}

members() {
  { printf '%s\\n' $found; table; } | awk -v groups=" $groups " '
    NF == 1 || (NF > 1 && index(groups, " " $3 " ")) { member[$1] = 1 }
    NF > 1 { parent[$1] = $2 }
    END {
      do {
        grew = 0
        for (pid in parent) if (!(pid in member) && (parent[pid] in member)) grew = member[pid] = 1
      } while (grew)
      for (pid in member) print pid
    }'
}

source=$1 groups=\${running#*/} running=\${running%/*} found=
found=$(members)
kill -TERM $found; kill -CONT $found
sleep 1
found=$(members)
for group in $groups; do kill -s KILL -- "-$group"; done
kill -KILL $found
`;

export class Watcher {
  readonly #source: "proc" | "ps";
  /** Groups by mark. */
  readonly #running = new Map<string, number | undefined>();
  #input: Socket | undefined;

  constructor(source: "proc" | "ps" = process.platform === "linux" ? "proc" : "ps") {
    this.#source = source;
  }

  /** Call it before the command starts, so that no moment is unwatched, and again once its group is known. */
  watch(mark: string, group?: number): void {
    this.#running.set(mark, group);
    this.#tell();
  }

  release(mark: string): void {
    this.#running.delete(mark);
    this.#tell();
  }

  #tell(): void {
    this.#input ??= this.#start();
    const [marks, groups] = [[...this.#running.keys()], [...this.#running.values()]];
    this.#input?.write(marks.length === 0 ? "\n" : `${marks.join(" ")}/${groups.join(" ")}\n`);
  }

  #start(): Socket | undefined {
    const child = spawn("/bin/sh", ["-c", SCRIPT, "posy-watcher", this.#source], {
      cwd: "/",
      env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: "C" },
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    // If it is lost, the next word for it starts another.
    const forget = (): void => {
      this.#input = undefined;
    };
    child.on("error", forget).on("exit", forget).unref();
    return (child.stdin as Socket | undefined)?.on("error", () => {}).unref();
  }
}
