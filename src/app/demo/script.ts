import type { Language } from "../../protocol/settings.ts";

const en = {
  intro: "Practice room. The model is scripted; the loop, the triage, the tools and the processes are real.",
  hints: [
    "While it works, say anything in your own words. For instance:",
    '  "how far along is it?"                       answered at once, from live state',
    '  "also mention the size in the README"        read at the next boundary',
    '  "no, don\'t run that, use the fast build"     ends the command now',
    '  "hold on", "continue", "stop"',
  ],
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
  hints: [
    "它干活的时候，随便用自己的话插一句。比如：",
    "  “跑到哪了？”                  立刻按实时状态回答",
    "  “顺便把体积写进 README”       下一个边界读到",
    "  “别跑这个，改跑快速构建”      马上结束当前命令",
    "  “等一下”、“继续”、“停”",
  ],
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
