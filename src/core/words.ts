import type { Usage } from "../protocol/model.ts";
import type { Language, Settings } from "../protocol/settings.ts";

const en = {
  empty: "The remark is empty.",
  tooLong: (length: number, limit: number): string =>
    `That is ${length} characters, and the limit is ${limit}. Save it to a file and name the file instead.`,
  idTaken: (id: string): string => `The id "${id}" is taken in this room. Use a new one, or leave it out.`,
  tooManyImages: (limit: number): string => `A remark takes at most ${limit} images. Send the rest in another.`,
  imageTooLarge: (name: string, megabytes: number): string =>
    `The image ${name} is over ${megabytes} MB. Crop it, or save it as a JPEG.`,
  notAnImage: (name: string): string => `The image ${name} is not a PNG, JPEG, GIF or WebP in base64.`,
  tooManyUnread: (limit: number): string => `${limit} are unread already. Let some be read before sending more.`,
  refusedWhileBusy: 'Work is running, and this room refuses remarks until it ends. Say "stop", or /mode triage.',
  noSuchExecutor: (name: string, names: string[]): string =>
    `There is no executor "${name}". There is: ${names.join(", ")}.`,
  tooManyExecutors: (limit: number): string => `A room holds at most ${limit} executors. This goes to main.`,
  noSuchRemark: (id: string): string => `There is no remark "${id}" to change.`,
  alreadyRead: "Too late: it has been read.",
  alreadySent: "Too late: it has been sent to the agent.",
  notWaiting: "That remark is not waiting in an inbox.",
  withdrawn: (text: string): string => `Withdrawn before it was read: ${text}`,
  partlyWithdrawn: (readers: string[]): string => `Withdrawn from the others, but ${readers.join(", ")} had read it.`,
  noted: "All right.",
  noSuchApproval: "No such approval is waiting. It may have been cancelled.",
  whichApproval: (waiting: string[]): string => `Name the approval by its id: ${waiting.join("; ")}`,

  stopped: {
    session: 'Stopped. Say "continue" to take it up again.',
    turn: 'Stopped this turn. Say "continue" to take it up again.',
    step: "Ended it. The task goes on.",
    pause: 'Paused. Say "continue" to go on.',
  },
  pausedInDoubt: 'I could not tell whether you meant stop, so work is paused. Say "continue" or "stop".',
  stillHeld: 'Kept for later. Work stays held until you say "continue" or give a new order.',
  nothingRunning: "Nothing is running.",
  onlyJobs: "No turn is running. Background jobs go on: /stop session ends them.",
  ended: "Ended it.",
  goesOn: 'All right. The work goes on: say "stop" to end it.',
  staysHeld: 'All right. Work stays held until you say "continue".',
  stillWorking: "Still at it.",
  needsApproval: (step: string, title: string): string => `It waits for approval: ${title}. /allow ${step} gives it.`,
  continuing: "Going on.",
  nothingToContinue: "There is nothing to continue.",
  nothingToBackground: "No running command can move to the background.",
  nothingToCompact: "There is nothing to compact yet.",
  unanswered: "That went unanswered. Ask again if you still want it.",

  direct: (name: string): string => `You are talking straight to ${name}. /reception gives the seat back.`,
  reception: "Reception hears you again.",
  settings: ({ approve, mode, delivery, guard }: Settings): string =>
    `Approve: ${approve}. Mode: ${mode}. Delivery: ${delivery}. Guard: ${guard ? "on" : "off"}.`,
  models: (executor: string, window: number, effort: string, reception: string): string =>
    `Executors: ${executor} (window ${window} tokens, effort ${effort}). Reception: ${reception}.`,
  wordsAlone: (reason: string, name: string): string => `${reason} ${name} goes on with the words alone.`,
  noChanges: "Nothing has changed.",
  busyToUndo: (name: string): string => `${name} is at work. Stop it first, then /undo.`,
  nothingToUndo: (name: string): string => `${name} has no file edits to undo. What commands changed cannot be undone.`,
  undone: {
    restored: (path: string): string => `Restored ${path}`,
    removed: (path: string): string => `Removed ${path}`,
    merged: (path: string): string => `Restored ${path}, keeping the changes made to it since`,
    clash: (path: string, earlier?: string): string =>
      `Left ${path} alone: undoing would overwrite later changes.${earlier ? ` Its earlier text is in ${earlier}` : ""}`,
    failed: (path: string, reason?: string): string => `Left ${path} alone: ${reason}`,
  },
  usage: (form: string): string => `Usage: ${form}`,
  terminalOnly: (name: string): string =>
    `/${name} works only in the terminal that has this room open. Nothing was sent to the executor.`,
  emptyQueue: "Nothing is queued.",
  cost: (role: string, { input, cacheRead, cacheWrite, output, cost }: Usage): string =>
    `${role}: ${input + cacheWrite} tokens in, ${cacheRead} from cache, ${output} out; $${cost.toFixed(4)}`,

  hired: (name: string, agent: string): string => `${name} is ${agent}. Give it work with @${name}.`,
  notAName: (name: string): string => `"${name}" cannot be a name: use up to 32 letters, digits, - and _.`,
  roomIsFull: (limit: number): string => `A room holds at most ${limit} executors.`,
  busyToAssign: (name: string): string => `${name} is at work. Stop it first.`,
  ownHistory: (agent: string): string => `${agent} keeps its own history, and compacts it by itself.`,
  agentHung: (agent: string): string => `${agent} did not answer a cancel, so it was ended. Nothing you said is lost.`,
  cannotFreeze: (name: string): string => `${name} cannot be frozen, so its running step goes on. "Stop" ends it.`,
  stillRuns: (name: string, title: string): string => `${name} cannot end its jobs, so this may still run: ${title}`,

  finished: (name: string): string => `${name} finished.`,
  failed: (name: string, reason: string): string =>
    `${name} could not go on: ${reason}\nNothing is lost. Say "continue" to try again.`,
  needsAnswer: (name: string): string => `${name} is waiting for your answer.`,
  jobEnded: (title: string, failed: boolean): string => `Background job ${failed ? "failed" : "finished"}: ${title}`,
  jobForbidden: (title: string): string => `Ending a background job that would do what you ruled out: ${title}`,
  emptyAnswer:
    "The model answered with no words and no call. It may not be able to use tools: try another with /model.",
  cutOff: (name: string): string => `${name}'s answer was cut off by the output limit. Say "continue" for the rest.`,
  compacted: (name: string): string => `${name}'s history was compacted.`,
  interrupted: (name: string, task: string, unread: number): string =>
    `${name} has unfinished work: ${task}${unread > 0 ? ` (${unread} unread)` : ""}. Nothing was rerun. Say "continue" to take it up.`,
  worktree: (name: string, path: string): string =>
    `${name} works in a worktree of its own, without the files that git ignores (node_modules, .env): ${path}`,
  toMerge: (name: string, summary: string, command: string): string =>
    `${name}'s changes:\n${summary}\nTo merge them: ${command}`,
  notCollected: (name: string, path: string, reason: string): string =>
    `${name}'s changes are in ${path}, but could not be committed: ${reason}`,
};

export type Words = typeof en;

const zh: Words = {
  empty: "这句话是空的。",
  tooLong: (length, limit) => `共 ${length} 个字符，超过了 ${limit} 的上限。请存成文件，再告诉我文件名。`,
  idTaken: (id) => `这个房间已经用过 id "${id}"。请换一个，或者不填。`,
  tooManyImages: (limit) => `一句话最多带 ${limit} 张图片，其余的请另发。`,
  imageTooLarge: (name, megabytes) => `图片 ${name} 超过了 ${megabytes} MB。请裁小一些，或存成 JPEG。`,
  notAnImage: (name) => `图片 ${name} 不是 base64 编码的 PNG、JPEG、GIF 或 WebP。`,
  tooManyUnread: (limit) => `已有 ${limit} 条未读，请等读掉一些再发。`,
  refusedWhileBusy: "正在干活，这个房间在做完前不收新话。可以说“停”，或用 /mode triage。",
  noSuchExecutor: (name, names) => `没有叫“${name}”的执行者。现在有：${names.join("、")}。`,
  tooManyExecutors: (limit) => `一个房间最多 ${limit} 个执行者，这件事交给 main。`,
  noSuchRemark: (id) => `没有可改的话“${id}”。`,
  alreadyRead: "来不及了，已经被读到。",
  alreadySent: "来不及了，已经发给 agent。",
  notWaiting: "这句话不在收件箱里。",
  withdrawn: (text) => `已撤回，还没被读到：${text}`,
  partlyWithdrawn: (readers) => `已从其他人那里撤回，但 ${readers.join("、")} 已经读到。`,
  noted: "好的。",
  noSuchApproval: "没有这条待批准的请求，可能已经取消。",
  whichApproval: (waiting) => `请写明要批的 id：${waiting.join("；")}`,

  stopped: {
    session: "已停止。说“继续”可以接着做。",
    turn: "这一轮已停止。说“继续”可以接着做。",
    step: "已结束它，任务继续。",
    pause: "已暂停。说“继续”就恢复。",
  },
  pausedInDoubt: "拿不准你是不是要停，先暂停了。请说“继续”或“停”。",
  stillHeld: "先记下了。等你说“继续”或给新指令再动。",
  nothingRunning: "现在没有在跑的活。",
  onlyJobs: "现在没有在跑的任务。后台任务还在跑，用 /stop session 可以结束它们。",
  ended: "已结束它。",
  goesOn: "好的。活还在继续，要停就说“停”。",
  staysHeld: "好的。活还停着，说“继续”就恢复。",
  stillWorking: "还在做。",
  needsApproval: (step, title) => `它在等批准：${title}。用 /allow ${step} 批准。`,
  continuing: "继续。",
  nothingToContinue: "没有可以继续的活。",
  nothingToBackground: "没有可以转到后台的命令。",
  nothingToCompact: "还没有可压缩的内容。",
  unanswered: "这个问题没答完，需要的话请再问一次。",

  direct: (name) => `现在直连 ${name}。用 /reception 交还给接待。`,
  reception: "接待回来了。",
  settings: ({ approve, mode, delivery, guard }) =>
    `免批：${approve}。模式：${mode}。递话：${delivery}。快完成保护：${guard ? "开" : "关"}。`,
  models: (executor, window, effort, reception) =>
    `执行者：${executor}（上下文 ${window} token，推理强度 ${effort}）。接待：${reception}。`,
  wordsAlone: (reason, name) => `模型看不了图片，${name} 只按文字继续。${reason}`,
  noChanges: "没有改动。",
  busyToUndo: (name) => `${name} 正在干活。先停下，再 /undo。`,
  nothingToUndo: (name) => `${name} 没有可撤销的文件改动。命令造成的改动无法撤销。`,
  undone: {
    restored: (path) => `已还原 ${path}`,
    removed: (path) => `已删除 ${path}`,
    merged: (path) => `已还原 ${path}，之后的改动都保留着`,
    clash: (path, earlier) => `没动 ${path}：撤销会覆盖之后的改动。${earlier ? `原来的内容在 ${earlier}` : ""}`,
    failed: (path, reason) => `没动 ${path}：${reason}`,
  },
  usage: (form) => `用法：${form}`,
  terminalOnly: (name) => `/${name} 只能在打开这个房间的终端里用。没有发给执行者。`,
  emptyQueue: "没有排队的话。",
  cost: (role, { input, cacheRead, cacheWrite, output, cost }) =>
    `${role === "reception" ? "接待" : "执行"}：输入 ${input + cacheWrite} token，缓存 ${cacheRead}，输出 ${output}；$${cost.toFixed(4)}`,

  hired: (name, agent) => `${name} 由 ${agent} 担任。用 @${name} 给它派活。`,
  notAName: (name) => `“${name}”不能用作名字：最多 32 个字母、数字、- 或 _。`,
  roomIsFull: (limit) => `一个房间最多 ${limit} 个执行者。`,
  busyToAssign: (name) => `${name} 正在干活，请先停下。`,
  ownHistory: (agent) => `${agent} 自己保管历史，也自己压缩。`,
  agentHung: (agent) => `${agent} 对取消没有反应，已强制结束。你说的话都还在。`,
  cannotFreeze: (name) => `${name} 没法冻结，当前这一步会继续跑。说“停”可以结束它。`,
  stillRuns: (name, title) => `${name} 没法结束后台任务，它可能还在跑：${title}`,

  finished: (name) => `${name} 做完了。`,
  failed: (name, reason) => `${name} 没法继续：${reason}\n内容都还在，说“继续”可以重试。`,
  needsAnswer: (name) => `${name} 在等你回答。`,
  jobEnded: (title, failed) => `后台任务${failed ? "失败" : "完成"}：${title}`,
  jobForbidden: (title) => `这个后台任务会做你禁止的事，正在结束它：${title}`,
  emptyAnswer: "模型的回答里既没有文字也没有工具调用。它可能不会用工具，可以用 /model 换一个。",
  cutOff: (name) => `${name} 的回答到了输出上限，被截断了。说“继续”可以看剩下的。`,
  compacted: (name) => `${name} 的历史已压缩。`,
  interrupted: (name, task, unread) =>
    `${name} 有没做完的活：${task}${unread > 0 ? `（${unread} 条未读）` : ""}。没有重跑任何命令，说“继续”可以接着做。`,
  worktree: (name, path) =>
    `${name} 在自己的 worktree 里干活，里面没有 git 忽略的文件（如 node_modules、.env）：${path}`,
  toMerge: (name, summary, command) => `${name} 的改动：\n${summary}\n合并方法：${command}`,
  notCollected: (name, path, reason) => `${name} 的改动在 ${path}，但没能提交：${reason}`,
};

export const WORDS: Record<Language, Words> = { en, zh };
