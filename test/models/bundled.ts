/** Bundled by a test: asks each base URL that it is given, and mistypes a model's name. */
import { chooseModels } from "../../src/models/index.ts";
import { wireFor } from "../../src/models/wires.ts";

for (const [api, baseUrl] of Object.entries<string>(JSON.parse(process.argv[2]))) {
  const models = await chooseModels({ api, baseUrl, model: "scripted" }, {});
  const outcome = await models?.executor.complete(
    { system: "", tools: [], messages: [{ role: "user", text: "Hello" }] },
    { signal: new AbortController().signal },
  );
  console.log(outcome?.ok ? "answered" : outcome?.failure.message);
}
for (const api of ["google-generative-ai", "mistral-conversations"]) {
  console.log(typeof (await wireFor(api).load()).streamSimple);
}
await chooseModels({ model: "deepseek-flsh" }, {}).catch((error) => console.log(error.message));
