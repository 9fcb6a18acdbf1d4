import { describe } from "vitest";
import { contract } from "./contract.ts";
import { SUBJECTS } from "./subjects.ts";

describe.each(Object.entries(SUBJECTS))("%s", (_, subject) => contract(subject));
