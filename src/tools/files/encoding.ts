const UTF16_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

export type Decoder = InstanceType<typeof TextDecoder>;

/** For a file that starts with these bytes: UTF-16 by its byte-order mark, and otherwise UTF-8. */
export function decoderFor(start: Buffer): Decoder {
  return new TextDecoder(UTF16_MARKS[start.toString("hex", 0, 2)]);
}
