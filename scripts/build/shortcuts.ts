import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

/** By library file: slow code, and quicker code with the same result. */
const SHORTCUTS: Record<string, [slow: string, quick: string][]> = {
  "pi-tui/dist/utils.js": [
    // Compiling the set of every emoji takes as long as starting Node. A lone UTF-16 unit is in that set exactly when
    // it is shown as an emoji by default.
    [
      String.raw`const rgiEmojiRegex = /^\p{RGI_Emoji}$/v;`,
      String.raw`let wholeEmojiSet;
      const rgiEmojiRegex = { test: (text) => text.length === 1
        ? /\p{Emoji_Presentation}/u.test(text)
        : (wholeEmojiSet ??= new RegExp("^\\p{RGI_Emoji}$", "v")).test(text) };`,
    ],
    // The first segmenter loads the list of locales, and the first frame needs none.
    ...["grapheme", "word"].map((unit): [string, string] => {
      const made = `new Intl.Segmenter(undefined, { granularity: "${unit}" })`;
      return [made, `{ segment(text) { return (this.made ??= ${made}).segment(text); } }`];
    }),
    // On Node 20, each segment holds its own copy of the line, so a key in a long paragraph would lag. The editor and
    // the search get the quick way that the library has for measuring widths.
    [
      "return graphemeSegmenter;",
      `return { *segment(input) {
        let index = 0;
        for (const segment of graphemesOf(input)) {
          yield { segment, index, input };
          index += segment.length;
        }
      } };`,
    ],
  ],
  // An import of this module loads all of its lazy parts too.
  "pi-tui/dist/terminal.js": [['import * as fs from "node:fs";', 'const fs = require("node:fs");']],
  // A paste would be taken apart character by character.
  "pi-tui/dist/components/editor.js": [
    [
      String.raw`.split("")
            .filter((char) => char === "\n" || char.charCodeAt(0) >= 32)
            .join("")`,
      String.raw`.replace(/[\0-\t\v-\x1f]/g, "")`,
    ],
  ],
  // Every request would search its whole history with a regular expression.
  "pi-ai/dist/utils/sanitize-unicode.js": [
    ["return text.replace(", "return text.isWellFormed() ? text : text.replace("],
  ],
};

/** Takes out of the bundle what libraries spend on start-up, a key, a paste or a request, to no use. */
export const shortcuts: Plugin = {
  name: "shortcuts",
  setup(build): void {
    for (const [file, changes] of Object.entries(SHORTCUTS)) {
      build.onLoad({ filter: new RegExp(`${file}$`) }, async ({ path }) => {
        let contents = await readFile(path, "utf8");
        for (const [slow, quick] of changes) {
          if (!contents.includes(slow)) throw new Error(`${file} no longer holds this. Update its shortcut: ${slow}`);
          contents = contents.replace(slow, () => quick);
        }
        return { contents };
      });
    }
    // Only zod's English messages are used, and the others are most of its size.
    build.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};
