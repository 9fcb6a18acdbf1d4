/** A failure that the user can mend. Its message names the cause and the cure, and is shown with no stack. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
