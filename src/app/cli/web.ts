import type { Command } from "commander";
import type { Flags } from "../session.ts";

export function addWebCommands(_posy: Command, _flags: () => Flags): void {}
