/** Installs real agents and runs them cut off from this machine's keys, settings and network. Linux only. */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { PEERS, type Peer, type PeerName } from "./peers.ts";

const CACHE = fileURLToPath(new URL("../../.cache", import.meta.url));
const modulesOf = (name: PeerName) => join(CACHE, "peers", name, "node_modules");
/** The peers need Node 22 or later: the one in .cache/node24 if it is there, or else the one that runs this. */
const NODE = [join(CACHE, "node24", "bin", "node")].find(existsSync) ?? process.execPath;
const SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin";

/** The only step that uses the network, and it runs none of the packages' code. */
export function install(name: PeerName) {
  const { packages, finish = [] }: Peer = PEERS[name];
  const dir = dirname(modulesOf(name));
  const stamp = join(dir, "installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === packages.join(" ")) return;
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, "package.json"), "{}");
  execFileSync("npm", ["install", "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", ...packages], {
    cwd: dir,
    env: { ...process.env, PATH: `${dirname(NODE)}:${process.env.PATH}` },
    stdio: "inherit",
  });
  for (const script of finish)
    if (isolated(["node", join(modulesOf(name), script)]) !== 0) throw new Error(`${script} failed.`);
  writeFileSync(stamp, packages.join(" "));
}

/** Runs a command with an empty environment and a throwaway HOME, where there is no network but its own loopback. */
export function isolated(command: string[], env: Record<string, string> = {}) {
  const home = mkdtempSync(join(tmpdir(), "posy-peers-"));
  try {
    return spawnSync("unshare", ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command], {
      env: { PATH: `${binWithNode(home)}:${SYSTEM_PATH}`, HOME: home, POSY_ISOLATED: "1", ...env },
      stdio: "inherit",
    }).status;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

export const isIsolated = () => process.env.POSY_ISOLATED === "1" && Object.keys(networkInterfaces()).join() === "lo";

/** Fills `home` with the peer's settings, and returns its whole environment. Refuses outside `isolated`. */
export function peerEnvironment(name: PeerName, home: string, url: string, workspace: string) {
  if (!isIsolated()) throw new Error("Peers run only inside `isolated`.");
  const { env, files }: ReturnType<Peer["setup"]> = PEERS[name].setup(url, workspace);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return {
    ...env,
    HOME: home,
    SHELL: "/bin/bash",
    PATH: `${join(modulesOf(name), ".bin")}:${binWithNode(home)}:${SYSTEM_PATH}`,
  };
}

/** A folder that holds Node alone. Its own folder may also hold the agents that were installed globally. */
function binWithNode(home: string) {
  const bin = join(home, ".bin");
  if (mkdirSync(bin, { recursive: true })) symlinkSync(NODE, join(bin, "node"));
  return bin;
}
