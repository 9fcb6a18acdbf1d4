import type { Language } from "../../protocol/settings.ts";

const ADDRESSES = ["Ollama      localhost:11434", "LM Studio   localhost:1234", "llama.cpp   localhost:8080"];

const en = {
  help: {
    new: "start a new room",
    rooms: "resume another room",
    setup: "add a key or a server",
    timeline: "draw what happened when, or write it to a file",
  },
  setUp: {
    firstTitle: "Posy needs a model to work with.",
    title: "Add a model",
    key: { label: "Paste an API key", description: "Anthropic, OpenAI, Gemini, DeepSeek and others" },
    server: { label: "Give a server's address", description: "Ollama, llama.cpp, or any compatible one" },
    agent: (title: string): { label: string; description: string } => ({
      label: `Use ${title}`,
      description: "installed here; it works with its own sign-in",
    }),
    practice: { label: "Practise first", description: "a scripted model, with no key" },
    needs: (title: string, command: string): string => `${title} could do the work after: ${command}`,
    pasteKey: "Paste the key",
    keyKept: "It is checked with one tiny request, and kept in a file that only you can read.",
    whoseKey: "Whose key is it?",
    address: "The server's address",
    addresses: ADDRESSES,
    neither: "That is neither a key nor an address.",
    asking: (address: string): string => `Asking ${address} for its models…`,
    serverKey: "The server wants a key",
    whichModel: "Which model?",
    checking: "Checking that the model answers…",
    ready: (model: string): string => `${model} answers, and is now your model. /model changes it.`,
  },
  howToSetUp: "To work with a real model: /setup",
  model: {
    whose: "Whose model?",
    others: "/effort sets how much it reasons. /setup adds a key or a server.",
    executor: "Executors",
    reception: "Reception",
    listing: "Listing the models…",
    name: "The model's name",
    thisRoom: "For this room",
    newRoomsToo: "For new rooms too",
  },
  trust: {
    title: (folder: string): string => `Trust the settings in ${folder}?`,
    changed: (folder: string): string => `The settings in ${folder} have changed. Trust them?`,
    why: "They can run programs as you. They ask for:",
    no: "Go on without them",
    yes: "Trust them",
  },
  leaving: { title: "Work is running, and leaving this room ends it.", no: "Stay", yes: "End it and go" },
  timelineAt: (path: string): string => `The timeline is in ${path}`,
  hosted: { link: "Paste the link that posy serve or /web printed", room: "Which room?", fresh: "A new room" },
  resume: "Resume a room",
  noRooms: "There is no other room to resume.",
  newInstead: "This is a new room.",
  toResume: (room: string): string => `To come back: posy --room ${room}`,
};

const zh: typeof en = {
  help: {
    new: "开一个新房间",
    rooms: "回到别的房间",
    setup: "添加密钥或服务器",
    timeline: "画出时间线，或写入文件",
  },
  setUp: {
    firstTitle: "Posy 需要一个模型才能干活。",
    title: "添加模型",
    key: { label: "粘贴 API 密钥", description: "DeepSeek、Kimi、智谱、Anthropic、OpenAI 等" },
    server: { label: "填写服务器地址", description: "Ollama、llama.cpp 或任何兼容的服务" },
    agent: (title) => ({ label: `使用 ${title}`, description: "本机已安装，沿用它自己的登录" }),
    practice: { label: "先练练手", description: "脚本模型，不需要密钥" },
    needs: (title, command) => `${title} 也能干活，先运行：${command}`,
    pasteKey: "粘贴密钥",
    keyKept: "会发一个很小的请求来验证，然后存进只有你能读的文件。",
    whoseKey: "这是哪一家的密钥？",
    address: "服务器地址",
    addresses: ADDRESSES,
    neither: "这既不像密钥，也不像地址。",
    asking: (address) => `正在向 ${address} 查询模型…`,
    serverKey: "服务器需要密钥",
    whichModel: "用哪个模型？",
    checking: "正在确认模型能回答…",
    ready: (model) => `${model} 可以用了，已设为你的模型。/model 可以更换。`,
  },
  howToSetUp: "想用真模型干活：/setup",
  model: {
    whose: "换谁的模型？",
    others: "/effort 调推理强度，/setup 添加密钥或服务器。",
    executor: "执行者",
    reception: "接待",
    listing: "正在列出模型…",
    name: "模型的名字",
    thisRoom: "只用于这个房间",
    newRoomsToo: "以后的新房间也用",
  },
  trust: {
    title: (folder) => `信任 ${folder} 里的设置吗？`,
    changed: (folder) => `${folder} 里的设置变了，还信任吗？`,
    why: "它们能以你的身份运行程序。它们要求：",
    no: "不用它们，继续",
    yes: "信任",
  },
  leaving: { title: "还有活在跑，离开这个房间会结束它。", no: "留下", yes: "结束并离开" },
  timelineAt: (path) => `时间线已写入 ${path}`,
  hosted: { link: "粘贴 posy serve 或 /web 打印的链接", room: "进哪个房间？", fresh: "新房间" },
  resume: "回到哪个房间？",
  noRooms: "没有别的房间。",
  newInstead: "这是一个新房间。",
  toResume: (room) => `想回来：posy --room ${room}`,
};

export const APP_WORDS: Record<Language, typeof en> = { en, zh };

export function helpFor(command: keyof typeof en.help): Record<Language, string> {
  return { en: en.help[command], zh: zh.help[command] };
}
