/** Any script written without spaces that Posy has words for. */
export const HAN = /\p{Script=Han}/u;

/** The form in which remarks are compared: one width, one case, one apostrophe, single spaces. */
export function normalise(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/\s+/g, " ")
    .trim();
}

/** The start and the end of a long text: what a user says about a paste stands before or after it. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text;
  const half = Math.floor(most / 2);
  const head = text.slice(0, half).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(-half).replace(/^[\udc00-\udfff]/, "");
  return `${head} … ${tail}`;
}

const READ_LENGTH = 1000;

/** As much of a remark as the offline tiers read, so that a long paste costs no more than a short one. */
export function readablePart(text: string): string {
  return clip(text.trim(), READ_LENGTH);
}

/** Latin words and numbers, and pairs of neighbouring Chinese characters. */
export function termsOf(text: string): string[] {
  return (text.match(/[a-z0-9]+|\p{Script=Han}+/gu) ?? []).flatMap((run) => {
    if (!HAN.test(run) || run.length === 1) return [run];
    return Array.from({ length: run.length - 1 }, (_, index) => run.slice(index, index + 2));
  });
}
