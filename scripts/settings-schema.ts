import { writeFileSync } from "node:fs";
import { settingsJsonSchema } from "../src/project/schema.ts";

writeFileSync("docs/settings.schema.json", `${JSON.stringify(settingsJsonSchema(), null, 2)}\n`);
