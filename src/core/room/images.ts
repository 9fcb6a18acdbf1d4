import type { CommandOf } from "../../protocol/commands.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Image } from "../../protocol/model.ts";
import type { Words } from "../words.ts";

/** How the formats that every provider takes begin, in base64. */
const SIGNATURES = Object.entries({
  "image/png": /^iVBORw0KGg/,
  "image/jpeg": /^\/9j\//,
  "image/gif": /^R0lGOD/,
  "image/webp": /^UklGR.{7}V0VCU/,
});

/** A remark's images with their formats, or what is wrong with them. */
export function admitImages(
  words: Words,
  given: CommandOf<"say">["images"] = [],
): { images?: Image[]; fault?: string } {
  if (given.length > LIMITS.images) return { fault: words.tooManyImages(LIMITS.images) };
  const images: Image[] = [];
  for (const [index, { name, data: wrapped }] of given.entries()) {
    const label = name ?? String(index + 1);
    const data = wrapped.replace(/^data:[\w/+.-]*;base64,|\s+/g, "");
    const mediaType = SIGNATURES.find(([, start]) => start.test(data))?.[0];
    if (data.length * 0.75 > LIMITS.imageBytes)
      return { fault: words.imageTooLarge(label, LIMITS.imageBytes / 2 ** 20) };
    if (!mediaType || /[^\w+/=]|_/.test(data)) return { fault: words.notAnImage(label) };
    images.push({ mediaType, data, name });
  }
  return images.length > 0 ? { images } : {};
}

/** Images with no words leave triage nothing to read: they are a supplement, which their names stand for. */
export function captioned(say: CommandOf<"say">, images: Image[]): CommandOf<"say"> {
  if (say.text.trim() !== "") return say;
  return {
    ...say,
    text: images.map(({ name }) => `[${name ?? "image"}]`).join(" "),
    as: say.as ?? { kind: "supplement" },
  };
}
