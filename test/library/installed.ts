import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const MODULES = join(CHECKOUT, "node_modules");

/** Runs a program to its end. A failure's message holds all that it printed. */
export async function run(program: string, args: string[], options: object) {
  return promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** Packs the built package and installs it, with npm and no network, into a new project under `root`. */
export async function installInto(root: string) {
  const [source, project] = [join(root, "source"), join(root, "project")];
  const env = { PATH: process.env.PATH, HOME: root };
  const npm = (cwd: string, ...args: string[]) => run("npm", [...args, "--offline", "--no-audit"], { cwd, env });

  // Packed from a copy with no `prepare`, which would rebuild dist/ under the other tests.
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
  for (const name of manifest.files.filter((file) => existsSync(join(CHECKOUT, file))))
    cpSync(join(CHECKOUT, name), join(source, name), { recursive: true });
  writeFileSync(join(source, "package.json"), JSON.stringify(manifest));
  const tarball = join(source, (await npm(source, "pack")).stdout.trim());

  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }));
  const ripgrep = readdirSync(join(MODULES, "@vscode")).map((name) => join(MODULES, "@vscode", name));
  await npm(project, "install", "--install-links", tarball, ...ripgrep);

  return {
    project,
    /** Gives the project a dependency of its own. */
    add(name: string) {
      mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
      symlinkSync(join(MODULES, name), join(project, "node_modules", name));
    },
    /** Type-checks the files strictly, and leaves JavaScript beside them. */
    compile: (...args: string[]) =>
      run(
        process.execPath,
        [
          join(MODULES, "typescript/bin/tsc"),
          ..."--strict --module nodenext --target es2022 --lib es2022 --types node".split(" "),
          ...args,
        ],
        { cwd: project, env },
      ),
  };
}
