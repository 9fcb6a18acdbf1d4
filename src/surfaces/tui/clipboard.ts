import { execFile } from "node:child_process";
import { promisify } from "node:util";

const OPTIONS = { encoding: "buffer", maxBuffer: 64 * 2 ** 20, timeout: 5000 } as const;

async function outputOf(program: string, ...args: string[]): Promise<Buffer> {
  return (await promisify(execFile)(program, args, OPTIONS)).stdout;
}

async function readPng(): Promise<Buffer> {
  if (process.env.WAYLAND_DISPLAY) return outputOf("wl-paste", "--type", "image/png");
  if (process.platform !== "darwin") return outputOf("xclip", "-selection", "clipboard", "-t", "image/png", "-o");
  const written = await outputOf("osascript", "-e", "the clipboard as «class PNGf»");
  return Buffer.from(/PNGf([0-9A-F]+)/.exec(written.toString())?.[1] ?? "", "hex");
}

/** The image on the clipboard, if there is one and the system's tool for reading it is installed. */
export async function clipboardImage(): Promise<Buffer | undefined> {
  const image = await readPng().catch(() => undefined);
  return image?.toString("latin1", 1, 4) === "PNG" ? image : undefined;
}
