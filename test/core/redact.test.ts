import { expect, test } from "vitest";
import { redact } from "../../src/runtime/redact.ts";

const KEY = 'sk-with-a-"quote"-0123456789';

test.each([
  ["deep in a list", { args: [{ env: [`KEY=${KEY}`] }] }],
  ["as the name of a field", { args: { [KEY]: 1 } }],
  ["only once it is written out", { args: { toJSON: () => KEY } }],
])("a key is hidden %s", (_, data) => {
  expect(JSON.stringify(data)).toContain("0123456789");
  expect(JSON.stringify(redact(data, [KEY]))).not.toContain("0123456789");
});

test("data with no key is passed on as it is", () => {
  const data = { text: "ollama", none: null };
  expect(redact(data, [KEY, "ollama"])).toBe(data);
});
