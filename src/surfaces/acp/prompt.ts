import { fileURLToPath } from "node:url";
import { type ContentBlock, RequestError } from "@agentclientprotocol/sdk";
import type { CommandOf } from "../../protocol/commands.ts";
import { fenced } from "./markdown.ts";

type Words = Pick<CommandOf<"say">, "text" | "pasted" | "images">;

/** A prompt as one remark. What the editor attached counts as pasted, so only the typed words are triaged. */
export function remarkOf(prompt: ContentBlock[]): Words {
  const images: { data: string }[] = [];
  const mentions: string[] = [];
  const attachments: string[] = [];
  let text = "";
  let previous: ContentBlock["type"] | undefined;

  const mention = (uri: string): void => {
    mentions.push(`\`${placeOf(uri)}\``);
    text += mentions.at(-1);
  };
  for (const block of prompt) {
    if (block.type === "audio") throw RequestError.invalidParams(undefined, "Posy takes no audio. Send text instead");
    if (block.type === "text") text += (previous === "text" ? "\n" : "") + block.text;
    else if (block.type === "image") images.push({ data: block.data });
    else if (block.type === "resource_link") mention(block.uri);
    else {
      const { resource } = block;
      mention(resource.uri);
      if ("text" in resource) attachments.push(`${mentions.at(-1)}:\n${fenced(resource.text)}`);
      else if (resource.mimeType?.startsWith("image/")) images.push({ data: resource.blob });
    }
    previous = block.type;
  }
  const attached = attachments.map((attachment) => `\n\n${attachment}`).join("");
  return { text: text + attached, pasted: attached ? [attached] : undefined, images };
}

/** A local file goes by its path, which the tools take, with the lines that the editor selected. */
function placeOf(uri: string): string {
  try {
    const url = new URL(uri);
    return fileURLToPath(url) + url.hash;
  } catch {
    return uri;
  }
}
