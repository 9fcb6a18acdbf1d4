import { render } from "preact";
import { App } from "./app.tsx";
import "./styles/base.css";
import "./styles/rooms.css";
import "./styles/frame.css";
import "./styles/conversation.css";
import "./styles/call.css";
import "./styles/text.css";
import "./styles/dock.css";
import "./styles/composer.css";
import "./styles/tasks.css";

render(<App />, document.body);
