/** Sizes past which Posy refuses at once. All are far above real use. */
export const LIMITS = {
  remarkCharacters: 4_000_000,
  noticeCharacters: 64_000,
  idCharacters: 200,
  /** One line of `posy rpc`: room for the longest remark with every character escaped. */
  lineBytes: 32 * 1024 * 1024,
  pastes: 1000,
  images: 4,
  /** 5 MB as base64, which is the most that every provider takes. */
  imageBytes: 3.75 * 1024 * 1024,
  unreadRemarks: 1000,
  unreadNotices: 100,
  executors: 32,
  subagentDepth: 2,
} as const;
