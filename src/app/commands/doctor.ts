import manifest from "../../../package.json" with { type: "json" };
import { EXIT } from "../../surfaces/exit-status.ts";
import { printable } from "../../surfaces/printable.ts";
import { checkConfiguration, checkMachine, type Finding, fault } from "../checks.ts";
import { configure, type Flags } from "../configuration.ts";
import { posyHome } from "../home.ts";

const MARKS = { ok: "✓", note: "!", fault: "✗" };
const SUBJECT_WIDTH = 14;

export async function runDoctor(flags: Flags): Promise<void> {
  console.log(`Posy ${manifest.version}, Node ${process.versions.node}, ${process.platform} ${process.arch}`);
  const checks = [
    ...checkMachine(posyHome(process.env), process.env),
    ...(await configure(flags).then(checkConfiguration, (error): Finding[][] => [[fault("settings", error)]])),
  ];
  // They run side by side, and are told in order.
  for (const check of checks) {
    for (const { level, subject, text } of await check) {
      const indented = text.replaceAll("\n", `\n${" ".repeat(SUBJECT_WIDTH + 3)}`);
      console.log(printable(`${MARKS[level]} ${subject.padEnd(SUBJECT_WIDTH)} ${indented}`));
      if (level === "fault") process.exitCode = EXIT.failed;
    }
  }
}
