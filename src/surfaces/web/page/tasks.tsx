import type { JSX } from "preact";
import type { Command } from "../../../protocol/commands.ts";
import { MAIN } from "../../../protocol/ids.ts";
import { headline } from "../../../protocol/text.ts";
import { isBusy, runningCall } from "../../../state/queries.ts";
import { tokensOf } from "../../../state/usage.ts";
import { type Activity, flatten, type Phase, type StepActivity, taskTree } from "../../../views/activity.ts";
import { isWorking } from "../../../views/prompt.ts";
import { formatAge, lastLines, statusLine } from "../../../views/status.ts";
import { VIEW_WORDS } from "../../../views/words.ts";
import { printable } from "../../printable.ts";
import { Button } from "./icon.tsx";
import type { Visit } from "./visit.ts";

const HELD: Phase[] = ["paused", "stopped", "failed", "interrupted"];
const TAIL = { lines: 6, characters: 2000 };

/** The controls that reach the whole room. */
export function RoomControls({ visit }: { visit: Visit }): JSX.Element {
  const { words, state, room } = visit;
  const isHeld = flatten(taskTree(room.snapshot())).some(({ phase }) => HELD.includes(phase));
  return (
    <div class="buttons">
      {isHeld && <Button label={words.continue} icon="play" onClick={() => visit.send({ type: "continue" })} />}
      {isWorking(state) && statusLine(room.snapshot()) && (
        <Button label={words.stop.pause} icon="pause" onClick={() => visit.send({ type: "stop", scope: "pause" })} />
      )}
      <Button
        label={words.stop.session}
        icon="stop"
        class="danger"
        disabled={state.idle && state.calls.size === 0}
        onClick={() => visit.send({ type: "stop" })}
      />
    </div>
  );
}

export function Tasks({ visit }: { visit: Visit }): JSX.Element {
  const { words, room } = visit;
  const { opening, usage, executors, seat, settings } = visit.state;
  const cost = usage.executor.cost + usage.reception.cost;
  const figures = [
    [words.figures.model, opening?.models.executor],
    [
      words.figures.context,
      `${Math.round((100 * (executors.get(seat ?? MAIN)?.contextTokens ?? 0)) / settings.contextWindow)}%`,
    ],
    [words.figures.tokens, (tokensOf(usage.executor) + tokensOf(usage.reception)).toLocaleString("en")],
    ...(cost > 0 ? [[words.figures.cost, `$${cost.toFixed(2)}`]] : []),
  ];
  return (
    <aside class="tasks" aria-label={words.panes.tasks}>
      <h2>{words.panes.tasks}</h2>
      {taskTree(room.snapshot()).map((node) => (
        <Node key={node.name} visit={visit} node={node} />
      ))}
      <dl class="figures">
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </aside>
  );
}

function Node({ visit, node }: { visit: Visit; node: Activity }): JSX.Element {
  const { words, state, language } = visit;
  const { name: target, phase, task, step, trouble, unread } = node;
  const executor = state.executors.get(target);
  const call = executor && runningCall(state, executor);
  const isSeated = state.seat === target;
  const button = (label: string, command: Command, enabled = true): JSX.Element => (
    <Button label={label} disabled={!enabled} onClick={() => visit.send(command)} />
  );

  return (
    <section class="node" data-phase={phase} aria-label={target}>
      <header>
        <strong>{target}</strong>
        <span>{VIEW_WORDS[language].phase[phase]}</span>
        {unread > 0 && <span class="tag">{VIEW_WORDS[language].waiting(unread)}</span>}
      </header>
      {task && <p>{printable(headline(task, 160))}</p>}
      {trouble && <p class="quiet">{printable(trouble)}</p>}
      {/* Above the output and never taken away in mid-turn, so that no button moves under the pointer. */}
      {executor && isBusy(executor) && (
        <div class="buttons">
          {button(
            words.stop.step,
            { type: "stop", scope: "step", target: call?.id },
            call !== undefined && !call.cancelled,
          )}
          {button(words.stop.turn, { type: "stop", scope: "turn", target })}
          {button(
            words.background,
            { type: "background", target },
            phase === "running" && call?.traits?.detachable === true,
          )}
        </div>
      )}
      {step?.title && <Step step={step} />}
      <div class="buttons">
        {button(isSeated ? words.reception : words.direct, { type: "seat", target: isSeated ? undefined : target })}
        {HELD.includes(phase) && button(words.continue, { type: "continue", target })}
      </div>
      {node.jobs.map((job) => (
        <section key={job.id} class="node" data-phase="running">
          <header>
            <strong>
              {VIEW_WORDS[language].job} {job.id}
            </strong>
            {button(words.stopJob, { type: "stop", scope: "step", target: job.id })}
          </header>
          <Step step={job} />
        </section>
      ))}
      {node.subagents.map((subagent) => (
        <Node key={subagent.name} visit={visit} node={subagent} />
      ))}
    </section>
  );
}

function Step({ step: { title = "", ageMs, progress, tail } }: { step: StepActivity }): JSX.Element {
  const output = printable(lastLines(tail.slice(-TAIL.characters), TAIL.lines).join("\n"));
  return (
    <div class="step">
      <div>
        <code>{printable(headline(title, 200))}</code>
        <span class="quiet">
          {[formatAge(ageMs), ...(progress === undefined ? [] : [`${Math.floor(progress * 100)}%`])].join(" · ")}
        </span>
      </div>
      {progress !== undefined && <progress value={progress} />}
      {output !== "" && <pre>{output}</pre>}
    </div>
  );
}
