/** `refused` means that the task ended, but without a call that needed approval. */
export const EXIT = { done: 0, failed: 1, badUsage: 2, refused: 3 } as const;
