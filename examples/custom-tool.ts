// A tool of your own, asked about and corrected while it runs. It uses the model that `posy` is set up with.
import { setTimeout as sleep } from "node:timers/promises";
import { defineTool, openRoom } from "posy";
import { z } from "zod";

const BATCHES = 40;

const reindex = defineTool({
  name: "reindex",
  description: "Rebuild one search index.",
  parameters: z.object({ index: z.string() }),
  title: ({ index }) => `Reindex ${index}`,
  interrupt: "cancel",
  async run({ index }, { signal, print, progress }) {
    for (let batch = 1; batch <= BATCHES; batch++) {
      await sleep(50, undefined, { signal }); // The real work goes here.
      print(`${index}: batch ${batch} of ${BATCHES}`);
      progress(batch / BATCHES);
    }
    return `Rebuilt ${index}.`;
  },
});

const room = await openRoom({ tools: [reindex] });
room.on("call-ended", ({ title, outcome }) => console.log(`${title}: ${outcome}`));

const underWay = new Promise((resolve) => room.on("progress", resolve));
const task = room.run("Rebuild the products index");
await Promise.race([underWay, task]);

console.log((await room.say("how far along?")).reply);
console.log((await room.say("no, do the orders index instead")).takenFor);
console.log((await task).text);
await room.close();
