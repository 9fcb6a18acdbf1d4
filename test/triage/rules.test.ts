import { describe, expect, it } from "vitest";
import { isHarmful } from "../../src/triage/harm.ts";
import { createTriage } from "../../src/triage/index.ts";
import { readSplits } from "../../training/data.ts";
import { idle, team, working } from "./scenes.ts";

const { read } = createTriage();
const busy = working("npm test");
const cueOf = (text: string, context = busy) => read(text, context).cue;

describe("stop words, before the model has loaded", () => {
  it.each([
    ...[
      "stop",
      "STOP!!!",
      "ｓｔｏｐ",
      "stoooop",
      " ok, stop please. ",
      "stop stop stop",
      "wait, no, stop",
      "st\u200bop",
    ],
    ...[
      "停",
      "停停停！",
      "你先停下吧",
      "別做了",
      "やめて",
      "멈춰",
      "¡Para!",
      "Arrête !",
      "Hör auf",
      "fermati",
      "chega",
    ],
    ...["СТОП", "przestań", "durdur", "dừng lại", "berhenti", "หยุด", "توقف", "रुको", "🛑"],
  ])("%j ends the session", (text) => {
    expect(read(text, busy)).toEqual({
      acts: [{ kind: "stop", scope: "session" }],
      sure: true,
      by: "rules",
      cue: "stop-word",
    });
  });

  it.each([
    "wait",
    "hang on…",
    "whoa, hold up a minute",
    "stop for a second",
    "等等",
    "稍等一下哈",
    "ちょっと待って",
    "подожди",
  ])("%j only pauses", (text) => {
    expect(read(text, busy)).toMatchObject({ acts: [{ kind: "stop", scope: "pause" }], cue: "stop-word" });
  });

  it.each([
    ...[
      "don't stop",
      "别停",
      "stop?",
      "停了吗",
      '"stop"',
      "`abort`",
      "add a stop button",
      "停用词",
      "nonstop",
      "ok",
      "no",
    ],
    ...["please", "timeout", "stop words", "wait for the tests", "等待", "parade", "...", ""],
  ])("%j is not one", (text) => {
    expect(cueOf(text)).toBeUndefined();
  });

  it.each([
    ["ada, stop", "ada"],
    ["stop Ada!", "ada"],
    ["@ada 停", "ada"],
    ["让小王停下", "小王"],
  ])("%j is aimed at %s", (text, target) => {
    expect(read(text, team)).toMatchObject({ acts: [{ kind: "stop", target }], cue: "stop-word" });
  });

  it.each(["bob, stop", "adam stop", "stop ada.ts", "ada 小王 停"])("%j is not a plain stop for everyone", (text) => {
    expect(read(text, team).sure).toBe(false);
  });
});

describe("cues", () => {
  it.each(["continue", "OK, carry on.", "nvm, go on", "好了，继续吧", "weiter"])("%j continues", (text) => {
    expect(cueOf(text)).toBe("continue");
  });

  it.each(["never mind", "oh, nevermind", "scratch that", "算了", "当我没说"])("%j takes a remark back", (text) => {
    expect(cueOf(text)).toBe("never-mind");
  });

  it.each(["status?", "so how’s it going", "现在做到哪一步了？", "还要多久啊"])("%j asks only for progress", (text) => {
    expect(read(text, busy)).toMatchObject({ acts: [{ kind: "status" }], sure: true, cue: "progress" });
  });

  it.each(["continue with the parser", "never mind the tests", "update", "status page is broken", "进度条改一下"])(
    "%j says more than a control does",
    (text) => {
      expect(cueOf(text)).toBeUndefined();
    },
  );

  it.each([
    ["rename the helper to formatPirce in utils", "rename the helper to formatPrice in utils"],
    ["add a retry to the upload and", "the download"],
    ["use the blue theme", "*green"],
    ["把超时时间改成三十秒", "把超时时间改成三十秒，重试三次"],
  ])("after %j, %j amends it", (lastRemark, text) => {
    expect(cueOf(text, { ...busy, lastRemark })).toBe("amends");
  });

  it.each([
    ["add a retry to the upload", "add a spinner to the login form"],
    ["why is the upload test failing", "why is the upload test failing?"],
    ["add a retry to the upload and", "no, wrong file"],
  ])("after %j, %j stands by itself", (lastRemark, text) => {
    expect(cueOf(text, { ...busy, lastRemark })).toBeUndefined();
  });

  it("marks new work as parallel only when it is asked for", () => {
    expect(cueOf("in parallel, draft the release notes")).toBe("parallel");
    expect(cueOf("new task: draft the release notes")).toBeUndefined();
    expect(cueOf("make the tests run in parallel")).toBeUndefined();
  });
});

describe("plain phrasings", () => {
  it("lean to the act that loses nothing when none matches", () => {
    expect(read("the port is 8080", busy)).toEqual({ acts: [{ kind: "supplement" }], sure: false, by: "rules" });
    expect(read("the port is 8080", idle).acts).toEqual([{ kind: "delegate" }]);
  });

  it.each(["Great, thank you!", "好的谢谢", "辛苦啦"])("take %j for thanks, unless it may be an answer", (text) => {
    expect(read(text, busy)).toMatchObject({ acts: [{ kind: "question" }], sure: true });
    expect(read(text, { ...busy, lastReply: "Shall I push it?" }).sure).toBe(false);
  });

  it.each(["don't stop", "No need to stop, keep going.", "先别停，接着跑"])("let work go on after %j", (text) => {
    expect(read(text, busy)).toMatchObject({ acts: [{ kind: "supplement" }], sure: true });
  });

  it.each(["don't push", "Please do not git push yet.", "先别推", "不要 push 啊"])(
    "take %j for a prohibition only while the push is still to come",
    (text) => {
      expect(read(text, working("npm test && git push"))).toMatchObject({
        acts: [{ kind: "supplement", forbidding: true }],
        sure: true,
      });
      expect(read(text, working("git push && npm test")).sure).toBe(false);
    },
  );

  it.each(["don't touch package.json", "别动 package.json"])("take %j for a prohibition until it is edited", (text) => {
    expect(read(text, busy)).toMatchObject({ acts: [{ kind: "supplement", forbidding: true }], sure: true });
    expect(read(text, working("Edit package.json")).sure).toBe(false);
  });

  it.each(["also add tests when you're done", "also add a test, but don't push", "顺便做完后加个测试"])(
    "leave %j, which says more than to add something, to the model",
    (text) => {
      expect(read(text, busy).sure).toBe(false);
    },
  );

  it("are right, and harmless, nearly every time that they are sure", async () => {
    const { train, plain, dev } = await readSplits();
    const sure = [...train, ...plain, ...dev]
      .map(({ text, context, acts }) => ({ want: acts, got: read(text, context) }))
      .filter(({ got }) => got.sure);
    expect(sure.length).toBeGreaterThan(150);
    expect(sure.filter(({ want, got }) => want[0].kind !== got.acts[0].kind).length / sure.length).toBeLessThan(0.03);
    expect(sure.filter(({ want, got }) => isHarmful(want, got.acts)).length / sure.length).toBeLessThan(0.005);
  });
});

describe("corrections", () => {
  const correction = { text: "Use the cache.", context: busy, acts: [{ kind: "redirect" as const }] };

  it("hold for the same remark during the same command, whatever the task", () => {
    const triage = createTriage();
    triage.learn(correction);
    expect(triage.read("use  the cache", working("npm test", "another task"))).toEqual({
      acts: correction.acts,
      sure: true,
      by: "user",
    });
    expect(triage.read("use the cache", working("npm install")).by).toBe("rules");
    expect(triage.read("use the cache?", busy).by).toBe("rules");
  });

  it("come back from storage, where the latest stands", () => {
    const triage = createTriage({ corrections: [correction, { ...correction, acts: [{ kind: "delegate" }] }] });
    expect(triage.read(correction.text, busy).acts).toEqual([{ kind: "delegate" }]);
  });

  it("lapse while the executor that they name is gone", () => {
    const triage = createTriage({ corrections: [{ ...correction, acts: [{ kind: "redirect", target: "ada" }] }] });
    expect(triage.read(correction.text, busy).by).toBe("rules");
  });
});
