import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { isAlive } from "../support/posy.ts";
import { KEY } from "../support/terminal.ts";
import { atWork, desk } from "./kit.ts";

const SECRET = "local-secret-0123456789";

/** Stands before the scripted model as a local server does: it lists its models, and wants a key. */
async function localServer(behind: string) {
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Bearer ${SECRET}`) response.writeHead(401).end("{}");
    else if (request.url?.endsWith("/models"))
      response.end(JSON.stringify({ data: [{ id: "small" }, { id: "large" }] }));
    else {
      const onward = forward(new URL(request.url ?? "", behind), { method: "POST" }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode ?? 500, answer.headers)),
      );
      request.pipe(onward.on("error", () => response.destroy()));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe("a first run", () => {
  it("leads from a server's address to a working model, which /model then changes", async () => {
    const box = await desk();
    const address = await localServer(box.model.url());
    const posy = box.launch();
    await posy.choose("Give a server's address");
    await posy.shows("Ollama ");
    posy.press("nonsense\r");
    await posy.shows("neither a key nor an address");
    posy.paste(address);
    await posy.shows("The server wants a key");
    posy.press("wrong\r");
    await posy.shows("rejected the key");
    posy.paste(SECRET);
    await posy.shows("•••");
    posy.press(KEY.enter);
    await posy.choose("large");
    await posy.shows(/large answers[\s\S]*% context/);
    await posy.say("build the project");
    expect((await box.heard("build the project")).model).toBe("large");
    expect(posy.written).not.toContain(SECRET);
    await posy.shows("main finished");

    await posy.say("/model");
    await posy.choose("Executors");
    await posy.choose("small");
    await posy.choose("For new rooms too");
    await posy.shows("Executors: small");
    await posy.say("/effort");
    await posy.choose("high");
    await posy.shows("small · effort high");
    await box.launch().shows(/small .*% context/);
  });

  it("asks whose key it is before sending it anywhere, and never shows it", async () => {
    const posy = (await desk()).launch();
    await posy.shows("needs a model");
    posy.paste(SECRET);
    await posy.shows(/Whose key is it\?[\s\S]*Anthropic/);
    expect(posy.written).not.toContain(SECRET);
  });

  it("offers an installed agent, in the user's language", async () => {
    const box = await desk();
    box.install("opencode", "exit 1");
    const posy = box.launch({ env: { LANG: "zh_CN.UTF-8" } });
    await posy.choose("使用 opencode");
    await posy.shows("/ 命令");
    expect(readFileSync(join(box.home, "settings.json"), "utf8")).toContain('"executor": "opencode"');
  });

  it("opens the practice room, whose /setup leads back", async () => {
    const posy = (await desk()).launch();
    await posy.choose("Practise first");
    await posy.shows("Practice room");
    await posy.say("/setup");
    await posy.shows("needs a model");
  });
});

describe("posy demo", () => {
  it("coaches the user through the acts in their own words, and ends with the timeline", async () => {
    const box = await desk();
    const posy = box.launch({ flags: ["demo", "--room", "practice"] });
    await posy.shows("Give it a task");
    await posy.say("build it");
    await posy.shows(/compiling petal[\s\S]*1\/4/);
    await posy.say("how is it going?");
    await posy.shows("2/4");
    await posy.say("don't run that, run the quick one instead");
    await posy.shows(/prices a bunch[\s\S]*3\/4/);
    await posy.say("also add a licence", KEY.ctrl("s"));
    await posy.shows(/Wait for[\s\S]*4\/4/);
    await posy.say("stop");
    await posy.shows("That is the whole idea");
    await posy.say("/timeline");
    await posy.shows(/redirect[\s\S]*esc close/);
    posy.press("q");
    await posy.hides("esc close");
    await posy.say("/quit");
    expect(await posy.exited).toBe(0);
    expect(posy.text).toMatch(/redirect[\s\S]*The timeline is in/);
    expect(existsSync(join(box.home, "rooms/practice/timeline.html"))).toBe(true);
  });
});

describe("a project's own settings", () => {
  it("run nothing until they are trusted, and keys typed ahead go to the draft", async () => {
    const box = await desk();
    box.write(".mcp.json", JSON.stringify({ mcpServers: { docs: { command: "touch", args: [box.path("ran")] } } }));
    const wary = box.launch({ flags: box.modelFlags });
    wary.press("hello", KEY.down);
    await wary.shows(/Trust the settings[\s\S]*"command":"touch"/);
    await wary.choose("Go on without them");
    await wary.shows("% context");
    expect(wary.draft).toBe("hello");
    expect(box.has("ran")).toBe(false);

    await box.launch({ flags: box.modelFlags }).choose("Trust them");
    await expect.poll(() => box.has("ran")).toBe(true);
    await box.open();
  });

  it("offer their skills as commands", async () => {
    const box = await desk();
    box.write(".agents/skills/ship-it/SKILL.md", "---\nname: ship-it\ndescription: Cut a release\n---\nSteps.");
    const posy = await box.open();
    await posy.type("/shi");
    await posy.shows(/ship-it +Cut a release/);
    posy.press(KEY.tab);
    await posy.drafts("/ship-it");
    await posy.say("what is left?");
    await box.heard("/ship-it what is left?");
  });
});

describe("rooms", () => {
  it("/new asks before it ends work, and /rooms, --continue and --resume lead back", async () => {
    const { box, posy, pid } = await atWork();
    await posy.say("/new");
    await posy.choose("Stay");
    await posy.shows("esc stop");
    expect(isAlive(pid)).toBe(true);
    await posy.say("/new");
    await posy.choose("End it and go");
    await posy.until(() => posy.text.includes("% context") && !posy.text.includes("build the project"));
    expect(isAlive(pid)).toBe(false);
    await posy.say("write the docs");
    await posy.shows("main finished");
    await posy.say("/rooms");
    await posy.choose("build the project");
    await posy.shows(/› build the project[\s\S]*% context/);

    const other = box.launch({ flags: [...box.modelFlags, "--resume"] });
    await other.choose("write the docs");
    await other.shows("main finished");
    await other.say("/rooms");
    await other.choose("build the project");
    await other.shows(/write the docs[\s\S]*✿ .*(open|use|another)[\s\S]*% context/);

    await Promise.all([posy.close(), other.close()]);
    expect((await box.open({ flags: ["--continue"] })).text).toMatch(/› (write the docs|build the project)/);
  });

  it("/web gives a link that can be copied though it wraps, and /timeline writes a file", async () => {
    const box = await desk();
    const posy = await box.open({ columns: 80 });
    await posy.say("/web");
    await posy.shows("/copy link");
    await posy.say("/copy link");
    await posy.shows("clipboard");
    const link = atob(/\]52;c;([\w+/=]+)/.exec(posy.written)?.[1] ?? "");
    expect(link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\S+$/);
    expect(posy.text.replace(/\s/g, "")).toContain(link);
    await posy.say("/timeline out.json");
    await posy.shows("The timeline is in");
    expect(box.has("out.json")).toBe(true);
  });
});
