import { type JSX, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { TIMELINE_WORDS } from "../../../views/timeline/words.ts";
import { DATA_ID, type RoomTimeline } from "../json.ts";
import { COLOUR_VARIABLES } from "./colours.ts";
import { Explorer } from "./explorer.tsx";
import "./standalone.css";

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
        <Explorer timeline={timeline} room={timeline.room} language={language} />
      </main>
    </div>
  );
}

const data = document.getElementById(DATA_ID);
const timeline: RoomTimeline = JSON.parse(data?.textContent ?? "");
data?.remove();
render(<Page timeline={timeline} />, document.body.appendChild(document.createElement("div")));
