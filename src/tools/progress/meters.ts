import type { Invocation } from "../shell/unwrap.ts";

/** For meters that count finished tests against an announced total. */
export interface Tally {
  done: number;
  total: number;
}

/** One way in which programs print their progress. */
interface Meter {
  /** Whose meter it is. Printed by anything else, it measures one stage at best. Without this, it is anyone's. */
  owner?: RegExp;
  /** Undefined if the line is not this meter's, and NaN if it is but gives no figure. */
  read(line: string, tally: Tally): number | undefined;
}

function matching(pattern: RegExp, owner?: RegExp): Meter {
  return {
    owner,
    read(line): number | undefined {
      const match = pattern.exec(line);
      return match ? Number(match[1]) / Number(match[2] ?? 100) : undefined;
    },
  };
}

function announce(tally: Tally, total: string): number {
  Object.assign(tally, { done: 0, total: Number(total) });
  return Number.NaN;
}

const pytest: Meter = {
  owner: /^py\.?test\b/,
  read(line, tally): number | undefined {
    const collected = /collected (\d+) items?(?:.* (\d+) selected)?/.exec(line);
    if (collected) return announce(tally, collected[2] ?? collected[1] ?? "");
    // It prints its percentage only when a line is full, so until then the marks are counted.
    const [, marks = "", percent] = /^(?:\S+\.py )?([.sFExX]+) *(?:\[ *(\d+)%\])?$/.exec(line) ?? [];
    tally.done += marks.length;
    const stated = percent ?? /\b(?:PASSED|FAILED|SKIPPED|ERROR|XFAIL|XPASS)\b.*\[ *(\d+)%\]$/.exec(line)?.[1];
    if (stated) return Number(stated) / 100;
    return marks ? tally.done / tally.total : undefined;
  },
};

/** Plain `cargo test` runs one test program after another, and does not say how many there are. */
const cargoTest: Meter = {
  owner: /^cargo test(?!.* --(workspace|all)\b)(?!(.* --(lib|doc|test|bin)\b){2}).* --(lib|doc|test|bin)( |$)/,
  read(line, tally): number | undefined {
    const total = /^running (\d+) tests?$/.exec(line)?.[1];
    if (total) return announce(tally, total);
    return /^test .* \.\.\. (ok|FAILED|ignored)/.test(line) ? ++tally.done / tally.total : undefined;
  },
};

const BUILDER = /^(cmake|g?make|ninja|meson)\b/;
const BUILD_STEP = String.raw`(?:(?:Building|Compiling) \S+ object|Linking \S+ (?:executable|\w+ library)|Built target)`;
const DOWNLOADER = /^(curl|wget)\b(?!.*:\/\/.*:\/\/)/;
const TRANSFER = /download|upload|fetch|pulling|receiving|resolving deltas|[\d?] ?[kMG]?i?B\/s|\d[KM] [. ]{10}/i;
/** Figures that measure something else than how far the work has come. */
const MEASUREMENT =
  /cover|% *\( *\d+\/\d+ \)|\bcov\b|\bcpu\b|\bmem|\bdisk\b|\bus(age|ed)\b|accura|\bscore\b|\brate\b|similar|attempt|retry|passed/i;
const PROGRESS_WORD = /(?:\b(?:progress|\w{2,}ing|step|epoch|processed|completed?|done)\b|进度|正在|完成)/.source;
const PERCENT = String.raw`(\d{1,3}(?:\.\d+)?) ?%`;
const COUNT = String.raw`(\d+)(?: ?/ ?| of )(\d+)(?![\w/.-]*[\w/])`;

/** The first that recognises a line has it. */
const METERS: Meter[] = [
  pytest,
  cargoTest,
  matching(new RegExp(String.raw`^\[ *(\d+)%\] ${BUILD_STEP}`), BUILDER),
  matching(new RegExp(String.raw`^\[(\d+)/(\d+)\] ${BUILD_STEP}`), BUILDER),
  matching(/^ *(\d+) +[\d.]+[kMGT]? +\d+ +[\d.]+[kMGT]? +\d+ +[\d.]+[kMGT]? .*:/, DOWNLOADER),
  { owner: DOWNLOADER, read: (line) => (TRANSFER.test(line) ? Number(/(\d+)%/.exec(line)?.[1]) / 100 : undefined) },
  matching(/(\d+)%\|.*\| *\d/), // tqdm
  { read: (line) => (MEASUREMENT.test(line) ? Number.NaN : undefined) },
  matching(new RegExp(String.raw`\[ *${PERCENT} *\]`)),
  matching(new RegExp(String.raw`[[(] *${COUNT} *[\])]`)),
  matching(new RegExp(String.raw`(?:^|[#=>█░]{3}[ .\]|-]*) *${PERCENT}(?: *$| (?:done|complete))`)),
  matching(new RegExp(String.raw`${PROGRESS_WORD}[^\d%]{0,40}${PERCENT}`, "i")),
  matching(new RegExp(String.raw`(?:^|${PROGRESS_WORD}[^\d/]{0,40})${COUNT}`, "i")),
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: this is how a terminal is told of progress
export const OSC_PROGRESS = /\x1b\]9;4;1;(\d{1,3})(?:\x07|\x1b\\)/g;

/** What a cleaned line says of the progress of a whole command with these stages, if anything. */
export function readLine(line: string, stages: readonly Invocation[], tally: Tally): number | undefined {
  for (const { owner, read } of METERS) {
    const fraction = read(line, tally);
    if (fraction === undefined) continue;
    const counts = owner ? endsWithOnly(stages, owner) : stages.length === 1;
    return counts && fraction <= 1 ? fraction : undefined;
  }
  return undefined;
}

/** In `cmake -B build && cmake --build build`, only the second prints a meter. */
function endsWithOnly(stages: readonly Invocation[], owner: RegExp): boolean {
  const phrases = stages.map((stage) => stage.join(" "));
  const metered = (phrase: string): boolean =>
    owner.test(phrase) && !/^(cmake (?!.*--build)|meson setup|make clean$)/.test(phrase);
  return phrases.length > 0 && phrases.findIndex(metered) === phrases.length - 1;
}
