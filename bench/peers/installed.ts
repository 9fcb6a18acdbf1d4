import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SUBJECTS, type SubjectName } from "./subjects.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const manifestIn = (dir: string) => JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));

/** The package's folder, and those of all that npm installed for it. */
function closureOf(dir: string, found = new Set<string>()): Set<string> {
  if (found.has(dir)) return found;
  found.add(dir);
  const { dependencies, optionalDependencies, peerDependencies } = manifestIn(dir);
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })) {
    const places = createRequire(join(dir, "package.json")).resolve.paths(name) ?? [];
    const place = places.map((modules) => join(modules, name)).find(existsSync);
    if (place?.startsWith(ROOT)) closureOf(place, found);
  }
  return found;
}

/** The bytes of its own files and its dependencies'. A file with two links counts once. */
export function installed(name: SubjectName): { version: string; megabytes: number } {
  const dir = name === "posy" ? ROOT : join(ROOT, ".cache/peers", name, "node_modules", SUBJECTS[name].package);
  const { version, files } = manifestIn(dir);
  const tops = [...closureOf(dir)].flatMap((top) =>
    top === ROOT ? (files as string[]).map((entry) => join(ROOT, entry)) : top,
  );
  const sizes = new Map<number, number>();
  const add = (path: string): void => {
    const stats = lstatSync(path);
    if (stats.isDirectory()) for (const entry of readdirSync(path)) add(join(path, entry));
    else sizes.set(stats.ino, stats.size);
  };
  tops.forEach(add);
  return { version, megabytes: [...sizes.values()].reduce((sum, size) => sum + size, 0) / 2 ** 20 };
}
