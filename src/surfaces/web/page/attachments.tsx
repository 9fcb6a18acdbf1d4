import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { LIMITS } from "../../../protocol/limits.ts";
import { isLong } from "./draft.ts";
import { Button } from "./icon.tsx";
import type { Visit } from "./visit.ts";

/** True if there were any files. The room says so when one is too large, or is no image. */
export function attachImages(visit: Visit, files?: FileList | null): boolean {
  for (const file of files ?? []) {
    const reader = new FileReader();
    reader.onload = () => {
      const image = { name: file.name.slice(-LIMITS.idCharacters) || undefined, data: String(reader.result) };
      visit.compose({ images: [...visit.draft.images, image] });
    };
    reader.onerror = () => visit.tell(`${file.name}: ${reader.error?.message}`);
    // One byte over the limit is enough to be refused.
    reader.readAsDataURL(
      file.slice(0, LIMITS.imageBytes + 1, file.type.startsWith("image/") ? file.type : "image/png"),
    );
  }
  return Boolean(files?.length);
}

/** A paste is content, and the room is told which words it was. One line may be an input method's, and is the user's. */
export function takePaste(visit: Visit, event: ClipboardEvent): void {
  const { clips, pasted } = visit.draft;
  const text = (event.clipboardData?.getData("text/plain") ?? "").replace(/\r\n?/g, "\n");
  if (text === "" && attachImages(visit, event.clipboardData?.files)) event.preventDefault();
  else if (isLong(text)) {
    event.preventDefault();
    visit.compose({ clips: [...clips, text] });
  } else if (text.trim().includes("\n")) visit.compose({ pasted: [...pasted, text.trim()] });
}

export function ImagePicker({ visit }: { visit: Visit }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button label={visit.words.attach} icon="image" bare onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        accept="image/png,image/jpeg,image/gif,image/webp"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          attachImages(visit, currentTarget.files);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

export function Attachments({ visit }: { visit: Visit }): JSX.Element | null {
  const { words } = visit;
  const { clips, images } = visit.draft;
  const lengths = useMemo(() => clips.map((clip) => clip.trimEnd().split("\n").length), [clips]);
  if (clips.length + images.length === 0) return null;
  return (
    <ul class="attachments">
      {lengths.map((lines, index) => (
        <li key={`clip-${index}`}>
          {words.paste(lines)}
          <Button
            label={words.remove}
            icon="close"
            bare
            onClick={() => visit.compose({ clips: clips.toSpliced(index, 1) })}
          />
        </li>
      ))}
      {images.map(({ name, data }, index) => (
        <li key={`image-${index}`}>
          <img src={data} alt="" />
          {name ?? words.image}
          <Button
            label={words.remove}
            icon="close"
            bare
            onClick={() => visit.compose({ images: images.toSpliced(index, 1) })}
          />
        </li>
      ))}
    </ul>
  );
}
