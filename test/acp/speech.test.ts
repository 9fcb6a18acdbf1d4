import fc from "fast-check";
import { expect, test } from "vitest";
import { Speech } from "../../src/surfaces/acp/speech.ts";

test("however voices overlap, each message is said exactly once, and only one is ever cut into", () => {
  const move = fc.record({ voice: fc.nat(2), text: fc.stringMatching(/^[a-z]{1,3}$/), ends: fc.boolean() });
  fc.assert(
    fc.property(fc.array(move, { maxLength: 40 }), (moves) => {
      const speech = new Speech();
      const speaking = new Map<number, string>();
      const [meant, heard] = [new Map<string, string>(), new Map<string, string>()];
      const unfinished = new Set<string>();
      const endings = [0, 1, 2].map((voice) => ({ voice, text: ".", ends: true }));
      for (const [index, { voice, text, ends }] of [...moves, ...endings].entries()) {
        const id = speaking.get(voice) ?? `m${index}`;
        const sofar = (meant.get(id) ?? "") + text;
        meant.set(id, sofar);
        speaking.set(voice, id);
        for (const { messageId, content } of ends ? speech.finish(id, "", sofar) : speech.stream(id, "", text, sofar)) {
          heard.set(messageId, (heard.get(messageId) ?? "") + content.text.trim());
          unfinished.add(messageId);
        }
        if (ends) speaking.delete(voice) && unfinished.delete(id);
        expect(unfinished.size).toBeLessThanOrEqual(1);
      }
      expect(heard).toEqual(meant);
    }),
    { seed: 7 },
  );
});
