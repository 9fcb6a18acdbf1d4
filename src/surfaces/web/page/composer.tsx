import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CommandOf } from "../../../protocol/commands.ts";
import { isShellCommand } from "../../../protocol/slash.ts";
import type { Preview } from "../../../state/room.ts";
import { describePreview } from "../../../views/preview.ts";
import { isWorking, PLACEHOLDERS, placeholderFor } from "../../../views/prompt.ts";
import { Attachments, attachImages, ImagePicker, takePaste } from "./attachments.tsx";
import { commandsFor, type Places, runPageCommand } from "./commands.ts";
import { BLANK, type Composition, isBlank, saidOf } from "./draft.ts";
import { Button } from "./icon.tsx";
import { isComposing, isSubmit, isTouch } from "./keys.ts";
import type { Visit } from "./visit.ts";

/** A preview waits for a gap in the typing. */
const PREVIEW_MS = 60;
const AFTERWARDS = { as: { kind: "supplement", afterwards: true } } as const;
const NOW = { now: true };

export function Composer({ visit, places }: { visit: Visit; places: Places }): JSX.Element {
  const { draft, state, words, language } = visit;
  const box = useRef<HTMLTextAreaElement>(null);
  const [chosen, setChosen] = useState(0);
  const [dismissed, setDismissed] = useState<string>();
  const preview = usePreview(visit, draft);
  const working = isWorking(state);
  const offers = draft.text === dismissed ? [] : commandsFor(draft.text);
  const selected = Math.min(chosen, offers.length - 1);

  useLayoutEffect(() => void (isTouch() || box.current?.focus()), []);
  useLayoutEffect(() => {
    if (!box.current) return;
    // Setting the value, even to itself, would end a composition.
    if (box.current.value !== visit.draft.text) box.current.value = visit.draft.text;
    box.current.style.height = "auto";
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [draft]);
  useLayoutEffect(() => document.getElementById(`offer-${selected}`)?.scrollIntoView({ block: "nearest" }), [selected]);

  // The box is written to at once, since the next key may come before the next frame.
  const write = (composition: Partial<Composition> & { text: string }): void => {
    visit.compose(composition);
    if (box.current) box.current.value = composition.text;
    box.current?.focus();
  };
  const say = (how: Pick<CommandOf<"say">, "as" | "now"> = {}): void => {
    if (isBlank(visit.draft)) return;
    const said = saidOf(visit.draft);
    write(BLANK);
    if (!runPageCommand(said, visit, places)) visit.say(said, how);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    const { key } = event;
    const { text } = visit.draft;
    const open = text === dismissed ? [] : commandsFor(text);
    const [name] = open[Math.min(chosen, open.length - 1)] ?? [];
    if (name && (key === "ArrowDown" || key === "ArrowUp"))
      setChosen((selected + (key === "ArrowUp" ? open.length - 1 : 1)) % open.length);
    else if (name && key === "Escape") setDismissed(text);
    else if (name && ((key === "Tab" && !event.shiftKey) || (isSubmit(event) && text !== `/${name}`)))
      write({ text: `/${name} ` });
    else if (isSubmit(event)) say(event.altKey ? AFTERWARDS : event.ctrlKey || event.metaKey ? NOW : {});
    else if (key === "Escape" && !event.repeat && !visit.state.idle)
      visit.send({ type: "stop", scope: "turn", target: state.seat });
    else return;
    event.preventDefault();
  };

  const effect = preview ? describePreview(preview, state) : isShellCommand(draft.text) && words.runsInShell;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping is a shortcut for the button inside
    <div
      class="composer"
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => attachImages(visit, event.dataTransfer?.files) && event.preventDefault()}
    >
      {offers.length > 0 && (
        <div class="offers" id="offers" role="listbox">
          {offers.map(([name, command], index) => (
            <button
              type="button"
              key={name}
              id={`offer-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === selected}
              onClick={() => write({ text: `/${name} ` })}
            >
              <code>/{name}</code>
              <span>{command[language]}</span>
              <span class="quiet">{command.args}</span>
            </button>
          ))}
        </div>
      )}
      <Attachments visit={visit} />
      <textarea
        id="draft"
        ref={box}
        rows={1}
        aria-label={words.say}
        aria-activedescendant={offers.length > 0 ? `offer-${selected}` : undefined}
        placeholder={state.remarks.size > 0 ? placeholderFor(state) : PLACEHOLDERS[language].idle}
        onInput={(event) => {
          visit.compose({ text: event.currentTarget.value });
          setChosen(0);
        }}
        onKeyDown={onKeyDown}
        onPaste={(event) => takePaste(visit, event)}
      />
      <div class="composer-foot">
        <ImagePicker visit={visit} />
        {state.seat && <span class="tag">{words.directTo(state.seat)}</span>}
        {effect ? (
          <span class="effect">{effect}</span>
        ) : (
          <span class="hint">{working ? words.hintAtWork : words.hint}</span>
        )}
        {working && !isBlank(draft) && (
          <>
            <Button label={words.afterwards} title="Alt+Enter" onClick={() => say(AFTERWARDS)} />
            <Button label={words.now} title="Ctrl+Enter" onClick={() => say(NOW)} />
          </>
        )}
        <Button label={words.send} icon="send" bare class="primary" disabled={isBlank(draft)} onClick={() => say()} />
      </div>
    </div>
  );
}

/** What the room would take the draft for. It is asked again when the work moves on. */
function usePreview({ room, state }: Visit, draft: Composition): Preview | undefined {
  const [preview, setPreview] = useState<Preview>();
  useEffect(() => {
    // A command has no verdict, and one such as /timeline is no reason to open a closed room.
    if (isBlank(draft) || /^\/[a-z]*(\s|$)/.test(draft.text)) return setPreview(undefined);
    let wanted = true;
    const timer = setTimeout(
      () => room.preview(saidOf(draft)).then((found) => wanted && setPreview(found)),
      PREVIEW_MS,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [draft, state.counts.steps, state.idle, room.connection]);
  return isBlank(draft) ? undefined : preview;
}
