import { messageOf, UserError } from "../../protocol/errors.ts";
import { ROLES, type Role } from "../../protocol/settings.ts";
import { Conversation, type Screen } from "../../surfaces/tui/index.ts";
import { dim } from "../../surfaces/tui/theme.ts";
import { type Configuration, configure, type Flags } from "../configuration.ts";
import { webCommand } from "../host-share.ts";
import { modelsOf, needsModel, type Session, withRoom } from "../session.ts";
import { userTriage } from "../triage.ts";
import { commandsFor } from "./commands.ts";
import { keepHistory } from "./history.ts";
import { askTrust, pickRoom } from "./questions.ts";
import { APP_WORDS } from "./words.ts";

/** Options that would override a model that has just been set up. */
const NO_MODEL_FLAGS: Flags = {
  model: undefined,
  receptionModel: undefined,
  decisionModel: undefined,
  baseUrl: undefined,
  api: undefined,
  contextWindow: undefined,
  executor: undefined,
};

export async function isSetUp(configuration: Configuration): Promise<boolean> {
  // In this order, since the second question reads the room's whole journal.
  return (await modelsOf(configuration)) !== undefined || !needsModel(configuration);
}

/** One room after another on the screen, until the user leaves. */
export async function showRooms(screen: Screen, given: Flags, { setUp = false } = {}): Promise<void> {
  let configuration = await configure(given);
  const warn = (message: string): void => screen.print(message);
  const triage = userTriage(configuration.home, warn);
  const chosen = given.resume ? await pickRoom(screen, configuration) : configuration.name;
  if (given.resume && chosen === undefined) screen.print(APP_WORDS[screen.language].newInstead);

  const asked = new Set<string>();
  let flags: Flags | undefined = { ...given, continue: false, room: chosen };
  /** The room to go back to if the next will not open. */
  let last: Flags | undefined;
  /** A model that has just been set up wins over the one that the room remembers. */
  let named: Role[] | undefined;
  while (flags) {
    const opening: Flags = flags;
    try {
      configuration = await configure(opening);
      const { untrusted } = configuration;
      if (untrusted && !asked.has(untrusted.digest)) {
        asked.add(untrusted.digest);
        if (await askTrust(screen, configuration.home, untrusted)) continue;
      }
      if (setUp || !(await isSetUp(configuration))) {
        setUp = false;
        flags = (await firstRun(screen, configuration)) ? { ...opening, ...NO_MODEL_FLAGS } : undefined;
        continue;
      }
      flags = await withRoom(opening, { triage, warn, ...(named && { named }) }, async (session) => {
        last = { ...opening, room: session.room.name };
        const next = await showRoom(screen, session);
        named = next?.newModel ? [...ROLES] : undefined;
        return next && { ...opening, ...(next.newModel && NO_MODEL_FLAGS), room: next.room };
      });
    } catch (error) {
      if (!(error instanceof UserError) || !last) throw error;
      screen.print(messageOf(error));
      [flags, last] = [last, undefined];
    }
  }
}

/** Goes between setting up and the practice room. False if the user leaves with no model. */
async function firstRun(screen: Screen, configuration: Configuration): Promise<boolean> {
  const { setUpModel } = await import("./set-up.ts");
  while (!(await setUpModel(screen, configuration, { firstRun: true })))
    if (!(await (await import("../demo/guided.ts")).showDemo(screen, {}))) return false;
  return true;
}

/** With no name, a new room. */
export interface Destination {
  room?: string;
  newModel?: boolean;
}

async function showRoom(screen: Screen, session: Session): Promise<Destination | undefined> {
  const { room, history, triage, configuration } = session;
  // Until it is loaded, remarks wait in the lobby rather than be judged by the rules alone.
  await triage.load();
  let next: Destination | undefined;
  const commands = commandsFor(session, (destination) => {
    next = destination;
    screen.leave();
  });
  keepHistory(configuration, room, (text) => screen.prompt.addToHistory(text));
  const web = webCommand(room, configuration.home);
  await new Conversation(screen, { ...configuration.settings, room, history, commands: [...commands, web] }).ended;
  await web.close();
  if (screen.parting.length > 0) screen.parting.push(dim(` ${APP_WORDS[screen.language].toResume(room.name)}`));
  return next;
}
