import type { Language } from "../../protocol/settings.ts";

const en = {
  intro: "Practice room. The model is scripted; the loop, the triage, the tools and the processes are real.",
  coach: {
    task: (words: string): string => `Give it a task, such as “${words}”.`,
    status: (words: string): string => `Ask about the work, in your own words: “${words}”`,
    redirect: (words: string): string => `Change your mind: “${words}”`,
    supplement: (words: string): string => `Add something. It cancels nothing: “${words}”`,
    stop: (words: string): string => `Now end it, with no special key: “${words}”`,
    done: "That is the whole idea. /timeline draws what happened, /setup adds a real model, and /quit leaves.",
  },
  task: "build the project and run its tests",
  status: "how far along is it?",
  supplement: "also mention the bundle size in the README",
  redirect: "no, don't run that, use the fast build instead",
  stop: "stop",
  you: "you",
  delays: {
    status: "status answered, with live output",
    supplement: "supplement stored and queued, command untouched",
    redirect: "old command dead and correction sent to the model",
    stop: "processes dead",
  },
  summary: "Measured just now, from the remark:",
};

const zh: typeof en = {
  intro: "练习房间。模型是脚本；循环、分级、工具和进程都是真的。",
  coach: {
    task: (words) => `先派个活，比如“${words}”。`,
    status: (words) => `用自己的话问问进度：“${words}”`,
    redirect: (words) => `改个主意：“${words}”`,
    supplement: (words) => `补充一句，不会打断任何事：“${words}”`,
    stop: (words) => `叫它停下，不用按特殊的键：“${words}”`,
    done: "就是这么回事。/timeline 画出刚才的经过，/setup 接上真模型，/quit 退出。",
  },
  task: "把项目构建一遍，再跑测试",
  status: "跑到哪了？",
  supplement: "顺便把打包体积也写进 README",
  redirect: "别跑这个，改跑快速构建",
  stop: "停",
  you: "你",
  delays: {
    status: "答出进度和实时输出",
    supplement: "补充已存盘排队，命令不受影响",
    redirect: "旧命令已结束，更正已发给模型",
    stop: "进程已结束",
  },
  summary: "刚才实测的时延，从说出口算起：",
};

export const DEMO_SCRIPT: Record<Language, typeof en> = { en, zh };
