/** The room's slash commands, with their help in each language. They work through every surface. */
export const SLASH_COMMANDS = {
  stop: { args: "[session|turn|step] [NAME|JOB]", en: "end work", zh: "停止" },
  pause: { args: "[NAME]", en: "freeze the running command and start nothing", zh: "冻结当前命令，不再开新的" },
  continue: { args: "[NAME]", en: "go on after a stop or a pause", zh: "停止或暂停之后继续" },
  status: { args: "[NAME]", en: "show what is running", zh: "查看正在跑什么" },
  background: { args: "[NAME]", en: "move the running command to the background", zh: "把当前命令转到后台" },
  hire: { args: "NAME [AGENT]", en: "add an executor, or change its agent", zh: "添加执行者，或给它换一个 agent" },
  direct: { args: "[NAME]", en: "talk straight to an executor, with no triage", zh: "直连执行者，不再分级" },
  reception: { args: "", en: "give the seat back to reception", zh: "交还给接待" },
  queue: { args: "", en: "list unread remarks with their ids", zh: "列出未读的话和 id" },
  withdraw: { args: "[ID]", en: "take back an unread remark", zh: "撤回未读的话" },
  edit: { args: "ID TEXT", en: "reword an unread remark", zh: "修改未读的话" },
  move: {
    args: "ID [BEFORE]",
    en: "put an unread remark first, or before another",
    zh: "把未读的话排到最前，或另一条之前",
  },
  now: { args: "[ID]", en: "have an unread remark read at once", zh: "让未读的话立刻送达" },
  as: {
    args: "stop|pause|redirect|supplement|afterwards|forbidding|question|status|delegate [ID]",
    en: "overrule a verdict",
    zh: "改判",
  },
  allow: { args: "ID", en: "approve a call once", zh: "批准一次" },
  always: { args: "ID", en: "approve it, and its like in this room", zh: "批准，并在本房间记住" },
  deny: { args: "ID", en: "refuse a call", zh: "拒绝" },
  approve: {
    args: "ask|edits|all",
    en: "what goes ahead unasked, until Posy exits",
    zh: "哪些操作不用问（退出前有效）",
  },
  diff: { args: "[NAME]", en: "show the uncommitted changes", zh: "查看未提交的改动" },
  undo: { args: "[NAME]", en: "take back the last turn's file edits", zh: "撤销上一轮的文件改动" },
  model: { args: "[executor|reception] [NAME]", en: "show or switch a role's model", zh: "查看或切换某个角色的模型" },
  effort: { args: "auto|off|low|medium|high|xhigh", en: "how much the executors reason", zh: "执行者的推理强度" },
  compact: { args: "[NAME]", en: "replace the history with notes", zh: "压缩历史" },
  mode: { args: "triage|queue|refuse", en: "what becomes of remarks while work runs", zh: "干活时怎么处理插话" },
  delivery: { args: "all|one-at-a-time", en: "how many remarks are read at a boundary", zh: "每个边界递几条话" },
  guard: { args: "on|off", en: "let a nearly done step finish on a redirect", zh: "急改时让快完成的一步跑完" },
  cost: { args: "", en: "tokens and cost for each role", zh: "各角色的 token 和费用" },
  help: { args: "", en: "this list", zh: "本列表" },
} as const;

export type SlashName = keyof typeof SLASH_COMMANDS;

/** The terminal carries these out by itself. From any other surface they must not reach an executor as words. */
export const TERMINAL_COMMANDS = [
  "new",
  "clear",
  "rooms",
  "resume",
  "setup",
  "login",
  "timeline",
  "web",
  "copy",
  "quit",
  "exit",
] as const;

/** The terminal's commands are also the names of routes, so what follows one may be a remark: "/login returns a 500". */
export function readsAsProse(rest: string): boolean {
  return /[\s\p{Script=Han}]/u.test(rest);
}

/** A cry such as "!!! stop" is none, and nor is a Markdown image. */
export function isShellCommand(text: string): boolean {
  return /^!\s*[^\s!?=]/.test(text) && !/^!\[[^\]]*\]\(/.test(text);
}
