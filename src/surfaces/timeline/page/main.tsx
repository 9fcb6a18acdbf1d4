import { type JSX, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { TIMELINE_WORDS } from "../../../views/timeline/words.ts";
import { DATA_ID, OUTPUTS_ID, type RoomTimeline } from "../json.ts";
import { COLOUR_VARIABLES } from "./colours.ts";
import { Explorer } from "./explorer.tsx";
import "./standalone.css";

const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
let outputs: string[] | undefined;

async function outputOf(span: number): Promise<string | undefined> {
  await parsed;
  outputs ??= take(OUTPUTS_ID);
  return outputs?.[span];
}

function take<Data>(id: string): Data {
  const element = document.getElementById(id);
  element?.remove();
  return JSON.parse(element?.textContent ?? "");
}

function Page({ timeline }: { timeline: RoomTimeline }): JSX.Element {
  const [language, setLanguage] = useState(timeline.language);
  const words = TIMELINE_WORDS[language];
  const root = document.documentElement;
  useLayoutEffect(() => {
    root.lang = language;
  }, [language]);
  const switchTheme = (): void => {
    const { colorScheme } = root.style;
    const dark = colorScheme ? colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.style.colorScheme = dark ? "light" : "dark";
  };

  return (
    <div class="page posy-timeline" style={COLOUR_VARIABLES}>
      <header>
        <div>
          <p>
            Posy · {words.timeline} ·{" "}
            {new Date(timeline.start).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" })}
          </p>
          <h1>{timeline.room}</h1>
        </div>
        <button type="button" onClick={() => setLanguage(language === "en" ? "zh" : "en")}>
          {words.otherLanguage}
        </button>
        <button type="button" aria-label={words.theme} title={words.theme} onClick={switchTheme}>
          ◐
        </button>
      </header>
      <main>
        <Explorer timeline={timeline} room={timeline.room} language={language} outputOf={outputOf} />
      </main>
    </div>
  );
}

render(<Page timeline={take(DATA_ID)} />, document.body.appendChild(document.createElement("div")));
