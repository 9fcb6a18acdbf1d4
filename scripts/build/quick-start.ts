import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

const EAGER = String.raw`const rgiEmojiRegex = /^\p{RGI_Emoji}$/v;`;
/** The same test. A lone UTF-16 unit is in the whole set exactly when it is shown as an emoji by default. */
const LAZY = String.raw`let wholeEmojiSet;
const rgiEmojiRegex = { test: (text) => text.length === 1
  ? /\p{Emoji_Presentation}/u.test(text)
  : (wholeEmojiSet ??= new RegExp("^\\p{RGI_Emoji}$", "v")).test(text) };`;

/** Takes out of start-up two things that libraries do on being loaded, and that the first frame has no use for. */
export const quickStart: Plugin = {
  name: "quick-start",
  setup(build): void {
    // Compiling the set of every emoji takes as long as starting Node.
    build.onLoad({ filter: /pi-tui\/dist\/utils\.js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!source.includes(EAGER)) throw new Error("pi-tui has changed how it finds emoji. Update this plugin.");
      return { contents: source.replace(EAGER, () => LAZY) };
    });
    // Only zod's English messages are used, and the others are most of its size.
    build.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};
