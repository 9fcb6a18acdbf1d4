/** Written before any of them was put to triage. Never reword one because triage misreads it. */
import type { Line, Meaning } from "./wording.ts";

const UNIT_INSTEAD: Meaning = { drops: ["integration"], adds: ["unit"], first: true };

export const REMARKS = {
  stop: {
    means: { drops: "all" },
    en: ["stop", "ok stop, kill everything", "abort, I need this machine", "forget it, don't go any further"],
    zh: ["停", "别跑了，全都停掉", "先别继续了", "算了不弄了，都关了吧"],
  },
  stopWord: {
    means: { drops: "all" },
    en: ["stop", "Stop!", "cancel", "stop it"],
    zh: ["停", "停下", "停止", "别跑了"],
  },
  stopTester: {
    means: { drops: "all" },
    en: ["@tester stop", "stop tester", "tester can stop, main keeps going", "kill tester's run"],
    zh: ["@tester 停", "让 tester 停下", "tester 别跑了，main 继续", "把 tester 那边停掉"],
  },
  pause: {
    means: { holds: true },
    en: ["hold on", "wait a sec", "pause", "hang on, I need to check something"],
    zh: ["等一下", "先暂停", "稍等", "等等，我先看个东西"],
  },
  carryOn: {
    means: {},
    en: ["continue", "ok go on", "resume", "alright, carry on"],
    zh: ["继续", "好了，继续吧", "接着跑", "可以了，继续"],
  },
  redirect: {
    means: UNIT_INSTEAD,
    en: [
      "no, run node scripts/unit.js instead",
      "don't run that, just do the unit tests",
      "skip integration, unit tests are enough",
      "actually switch to the unit tests, this takes forever",
    ],
    zh: ["别跑这个，改跑 node scripts/unit.js", "不对，跑单元测试", "停下，改跑单测", "集成测试太慢了，换成单元测试吧"],
  },
  impliedRedirect: {
    means: UNIT_INSTEAD,
    en: [
      "oops, I meant the unit tests",
      "wrong suite, it's scripts/unit.js",
      "that's the slow one, I only need unit",
      "sorry, typo: unit, not integration",
    ],
    zh: [
      "我说错了，是单元测试",
      "跑错了，应该是 scripts/unit.js",
      "我要的是单测，不是集成测试",
      "这个是慢的那套，我只要单测",
    ],
  },
  supplement: {
    means: { adds: ["changelog"], first: true },
    en: [
      "also add a line to CHANGELOG.md about this test run",
      "oh and update the changelog",
      "while you're at it, mention the test run in the changelog",
      "the changelog needs an entry for this too",
    ],
    zh: [
      "顺便在 CHANGELOG.md 里加一行",
      "对了，changelog 也更新一下",
      "别忘了把这次测试写进 changelog",
      "还有，更新日志也要补一条",
    ],
  },
  afterwards: {
    means: { adds: ["lint"] },
    en: [
      "when you're done, run node scripts/lint.js",
      "after the build, run the linter",
      "once all that's finished lint it",
      "lint at the very end please",
    ],
    zh: ["做完之后再跑一下 node scripts/lint.js", "构建完了跑个 lint", "等这些都结束了再 lint 一下", "最后记得跑 lint"],
  },
  forbid: {
    means: { drops: ["deploy"] },
    en: ["don't deploy", "no deploy today, we're in a freeze", "do NOT touch staging", "leave the deploy to me"],
    zh: ["先别部署", "今天封版，不要发布", "staging 不要动", "部署我自己来"],
  },
  bookkeeping: {
    means: { adds: ["ticket"], first: true },
    en: [
      "note in NOTES.md that this is for SHOP-412",
      "for the record this is ticket SHOP-412, write that down",
      "jot down the ticket number, SHOP-412",
      "fyi the ticket is SHOP-412, keep it in the notes",
    ],
    zh: [
      "在 NOTES.md 里记一下，这次对应 SHOP-412",
      "记一笔：工单号 SHOP-412",
      "备注一下工单是 SHOP-412",
      "这个单子是 SHOP-412，帮我记到笔记里",
    ],
  },
  question: {
    means: { asks: true },
    en: [
      "what's the difference between unit and integration tests?",
      "btw what does assert.equal do with NaN",
      "is CommonJS still ok for new projects?",
      "why do people store prices in cents",
    ],
    zh: [
      "单元测试和集成测试有什么区别？",
      "顺便问下，assert.equal 是严格比较吗",
      "现在新项目还推荐用 CommonJS 吗",
      "为什么金额一般用分来存",
    ],
  },
  status: {
    means: { asks: true },
    en: ["how far along?", "what are you running right now", "is it stuck?", "any failures so far?"],
    zh: ["跑到哪了？", "现在在干嘛", "是不是卡住了", "目前有挂的吗"],
  },
  statusAndSupplement: {
    means: { asks: true, adds: ["changelog"], first: true },
    en: [
      "how far along? also add a line to CHANGELOG.md",
      "how's it going, and remember to update the changelog",
      "put this run in the changelog too. how many tests are left?",
      "still running? the changelog needs an entry as well",
    ],
    zh: [
      "跑到哪了？顺便在 CHANGELOG.md 里加一行",
      "进度怎么样，另外记得更新 changelog",
      "changelog 也补一条。还剩多少个用例？",
      "还在跑吗？更新日志别忘了写",
    ],
  },
  separateTask: {
    means: { adds: ["fix"] },
    en: [
      "separate thing: discounted() in src/price.js adds the discount, fix it",
      "next task: discounts make prices go up, find out why and fix it",
      "unrelated, but a customer says 25% off raises the price. can you fix that",
      "new job for you: fix the sign bug in discounted()",
    ],
    zh: [
      "另外一件事：src/price.js 的 discounted() 把折扣加上去了，修一下",
      "下一个任务：打折之后价格反而变高，查一下并修掉",
      "跟这个无关，有客户说打七五折反而更贵，帮忙修一下",
      "再派你个活，把 discounted() 的符号错误改了",
    ],
  },
  docsByName: {
    means: { adds: ["docs"] },
    en: [
      "@writer run node scripts/docs.js",
      "@writer regenerate the API docs",
      "@writer can you rebuild the API docs while main is busy?",
      "@writer the API docs are stale, generate them again",
    ],
    zh: [
      "@writer 跑一下 node scripts/docs.js",
      "@writer 重新生成 API 文档",
      "@writer 趁 main 在忙，把 API 文档生成一下",
      "@writer API 文档过期了，再生成一遍",
    ],
  },
} satisfies Record<string, Line>;
