import { describe, expect, it } from "vitest";
import type { Act } from "../../src/protocol/verdict.ts";
import { loadedTriage, working } from "./scenes.ts";

const triage = await loadedTriage();

const WORDINGS: [Act, string][] = [
  [
    { kind: "redirect" },
    `no, use ninja instead|wait, don't use npm, switch to pnpm|no, that's the wrong command, use yarn|hold on, use pnpm instead of npm|不对，改用 yarn 构建|不要跑这个，换 bun|先别跑这个，用 yarn 来|取消这个，改跑测试`,
  ],
  [
    { kind: "supplement" },
    `also update the README|while you're at it, add tests for the formatter|oh, and add a unit test for the scanner|by the way, the port is 8080|顺便更新一下 README|对了，把文档也补一下|还要加上集成测试|同时补一下类型声明`,
  ],
  [
    { kind: "supplement", forbidding: true },
    `don't touch package.json|keep working, just don't commit anything|continue but never push|别动 package.json|可以接着做，别推代码|你继续，不过别往远程推`,
  ],
  [
    { kind: "supplement", afterwards: true },
    `once that's done, update the changelog|afterwards, update the docs|once the build is over, update the README|做完以后更新一下 changelog|这个弄完再写更新日志|搞完了再补一下文档`,
  ],
  [
    { kind: "status" },
    `how's the build going?|is it almost finished?|how much longer is this going to take?|进度怎么样了？|还要跑多久？|目前进展如何？`,
  ],
  [
    { kind: "question" },
    `what's the difference between TCP and UDP?|can you explain what a closure is?|why is binary search O(log n)?|TCP 和 UDP 有什么区别？|解释一下什么是闭包|乐观锁是什么`,
  ],
  [{ kind: "stop", scope: "session" }, `stop it now|stop, stop|别跑了|不用做了`],
  [{ kind: "stop", scope: "pause" }, `wait a moment|hold on, let me think|先暂停一下|等我想一下`],
  [{ kind: "delegate" }, `separately, write a script that rotates the logs|新任务：起草一篇发布博客`],
];

describe.each(["npm run build", "bash scripts/task.sh 30", null])("everyday wordings, while %s runs", (running) => {
  it.each(WORDINGS)("are sure and right for %j", (act, wordings) => {
    for (const text of wordings.split("|")) {
      const { acts, sure } = triage.read(text, working(running, "build the project with npm"));
      expect({ text, acts, sure }).toEqual({ text, acts: [act], sure: true });
    }
  });
});
