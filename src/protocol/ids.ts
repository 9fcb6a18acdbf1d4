/** Chosen by the client that says the remark, or by the room when the client gives none. */
export type RemarkId = string;
/** Names one model request or tool call. A job keeps the id of the call that started it. */
export type StepId = string;
export type TurnId = string;
/** Names something in an inbox: a remark's id, or a notice's. */
export type EntryId = string;
export type ExecutorName = string;

/** Starts every notice's id and no remark's, so that the two never collide in an inbox. */
export const NOTICE_PREFIX = "notice:";

export const MAIN: ExecutorName = "main";
