import { expect, test } from "vitest";
import { checkCommand } from "../../src/surfaces/parse-command.ts";
import { packCommand, unpackCommand } from "../../src/surfaces/web/packed-command.ts";

test("a paste crosses the wire once, and arrives as it was", () => {
  const log = "😀 连接被重置\n".repeat(1000);
  const command = { type: "say" as const, text: `看 🙂 ${log} and this`, pasted: [log, "this", "since deleted"] };
  const json = JSON.stringify(packCommand(command));
  expect(json.length).toBeLessThan(JSON.stringify(log).length + 200);
  expect(checkCommand(unpackCommand(JSON.parse(json)))).toEqual({ command });
});

test.each([[[[9, 2]]], [[["a", 2]]], [Array(1000).fill([0, 1e6])]])(
  "places that make no sense are refused: %#",
  (pasted) => {
    const refused = checkCommand(unpackCommand({ type: "say", text: "x".repeat(1e6), pasted }));
    expect(refused).toMatchObject({ error: { message: expect.stringContaining("pasted.") } });
  },
);
