import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { UserError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";

/** A file as one of a remark's images. The room checks its format. */
export async function readImage(path: string): Promise<{ data: string; name: string }> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw new UserError(`There is no image file ${path}.`);
  if (stats.size > LIMITS.imageBytes)
    throw new UserError(`${path} is over ${LIMITS.imageBytes / 2 ** 20} MB. Crop it, or save it as a JPEG.`);
  return { data: await readFile(path, "base64"), name: basename(path).slice(-LIMITS.idCharacters).toWellFormed() };
}
