import type { Way } from "../protocol/agent.ts";
import type { CallOutcome, Taking } from "../protocol/events.ts";
import type { Language } from "../protocol/settings.ts";
import type { Consent } from "../protocol/tool.ts";
import type { StopScope } from "../protocol/verdict.ts";
import type { Phase } from "./activity.ts";

const en = {
  phase: {
    idle: "idle",
    preparing: "preparing its worktree",
    starting: "starting",
    thinking: "thinking",
    compacting: "compacting its history",
    retrying: "waiting to retry",
    running: "running",
    finishing: "letting it finish",
    ending: "ending",
    frozen: "frozen until your remark is understood",
    holding: "holding until your remark is understood",
    approval: "waiting for approval",
    question: "waiting for your answer",
    paused: "paused",
    stopped: "stopped",
    failed: "held after a failure",
    interrupted: "interrupted",
  } satisfies Record<Phase, string>,
  taking: {
    stop: "stop",
    redirect: "redirect",
    supplement: "supplement",
    question: "question",
    status: "status",
    delegate: "new task",
    command: "command",
    continue: "continue",
    "never-mind": "never mind",
    answer: "answer",
    amendment: "amendment",
  } satisfies Record<Taking["kind"], string>,
  scope: { session: "stop", turn: "stop the turn", step: "stop the step", pause: "pause" } satisfies Record<
    StopScope,
    string
  >,
  outcome: {
    done: "done",
    failed: "failed",
    "not-started": "not started",
    denied: "denied",
    interrupted: "interrupted",
    backgrounded: "in the background",
  } satisfies Record<CallOutcome, string>,
  way: {
    steered: "steered",
    waits: "waits for the turn to end",
    interrupted: "turn cancelled and sent anew",
    "step-cancelled": "step cancelled",
    backgrounded: "step moved to the background",
  } satisfies Record<Way, string>,
  afterwards: "for afterwards",
  forbidding: "prohibition",
  doubtful: "unsure",
  judging: "working out what you mean",
  read: "read",
  unread: "unread",
  withdrawn: "withdrawn",
  reception: "reception",
  task: "task",
  job: "job",
  waiting: (count: number): string => `${count} unread`,
  nothingRunning: "Nothing is running.",
  lastSaid: (name: string): string => `${name} last said`,
  retry: (seconds: number, reason: string): string => `Trying again in ${seconds} s: ${reason}`,
  guarded: (percent: number): string => `It is ${percent}% done, so it gets up to 3 s to finish.`,
  approval: (title: string, reason: string): string => `Approve? It ${reason}: ${title}`,
  always: (grants: string[]): string => `from now on allows ${grants.join(", ")}`,
};

export type ViewWords = typeof en;

const zh: ViewWords = {
  phase: {
    idle: "空闲",
    preparing: "正在准备 worktree",
    starting: "正在启动",
    thinking: "思考中",
    compacting: "正在压缩历史",
    retrying: "等待重试",
    running: "正在跑",
    finishing: "等它跑完",
    ending: "正在结束",
    frozen: "先冻结，等判明你的意思",
    holding: "先不动，等判明你的意思",
    approval: "等待批准",
    question: "等你回答",
    paused: "已暂停",
    stopped: "已停止",
    failed: "出错后暂停",
    interrupted: "被中断",
  },
  taking: {
    stop: "停",
    redirect: "急改",
    supplement: "补充",
    question: "追问",
    status: "旁问",
    delegate: "委托",
    command: "命令",
    continue: "继续",
    "never-mind": "收回",
    answer: "回答",
    amendment: "补正",
  },
  scope: { session: "停", turn: "停这一轮", step: "停这一步", pause: "暂停" },
  outcome: {
    done: "完成",
    failed: "失败",
    "not-started": "未开始",
    denied: "被拒绝",
    interrupted: "被打断",
    backgrounded: "已在后台",
  },
  way: {
    steered: "中途插入",
    waits: "等这一轮结束",
    interrupted: "取消这一轮后重发",
    "step-cancelled": "已取消这一步",
    backgrounded: "这一步已转后台",
  },
  afterwards: "做完再说",
  forbidding: "禁止",
  doubtful: "拿不准",
  judging: "正在判断",
  read: "已读",
  unread: "未读",
  withdrawn: "已撤回",
  reception: "接待",
  task: "任务",
  job: "后台",
  waiting: (count) => `${count} 条未读`,
  nothingRunning: "现在没有在跑的活。",
  lastSaid: (name) => `${name} 最后说`,
  retry: (seconds, reason) => `${seconds} 秒后重试：${reason}`,
  guarded: (percent) => `已完成 ${percent}%，最多再等 3 秒让它跑完。`,
  approval: (title, reason) => `批准吗？${title}（${reason}）`,
  always: (grants) => `以后都允许 ${grants.join("、")}`,
};

export const VIEW_WORDS: Record<Language, ViewWords> = { en, zh };

export function reasonOf({ reason, reasonInChinese }: Consent, language: Language): string {
  return language === "zh" ? (reasonInChinese ?? reason) : reason;
}
