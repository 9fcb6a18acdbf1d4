import { closest, distance } from "fastest-levenshtein";
import * as z from "zod/mini";

const NEAR = 2;
const SHOWN_CHARACTERS = 60;

/** An object in which a misspelt key is an error, since it would otherwise be passed over in silence. */
export function fields<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const refusal = (key: string): string => {
    const nearest = closest(key, known);
    const advice = distance(key, nearest) <= NEAR ? `Did you mean "${nearest}"?` : `There is: ${known.join(", ")}`;
    return `there is no "${key}". ${advice}`;
  };
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? refusal(issue.keys[0]?.slice(0, SHOWN_CHARACTERS) ?? "") : undefined,
  });
}
