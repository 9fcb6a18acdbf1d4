import type { JSX } from "preact";
import type { Language } from "../../../protocol/settings.ts";
import { ACT_KINDS, type Act, STOP_SCOPES } from "../../../protocol/verdict.ts";
import type { RemarkStory } from "../../../views/timeline/model.ts";
import { TIMELINE_WORDS } from "../../../views/timeline/words.ts";
import { VIEW_WORDS } from "../../../views/words.ts";
import type { Labels } from "./labels.ts";

/** Sets the acts that a remark should have been taken for. Each change is kept at once. */
export function Relabel(props: { remark: RemarkStory; labels: Labels; language: Language }): JSX.Element | null {
  const { remark, labels, language } = props;
  if (!remark.context || !remark.verdict) return null;
  const words = TIMELINE_WORDS[language];
  const label = labels.acts.get(remark.id);
  const acts = label ?? remark.verdict.acts;
  const set = (next?: Act[]): void => labels.set(remark.id, next);
  const present = remark.context.executors.map(({ name }) => name);
  const targets = [...new Set([...present, ...remark.verdict.acts.flatMap(({ target }) => target ?? [])])];

  return (
    <fieldset class="tl-relabel">
      <legend>{words.label}</legend>
      {acts.map((act, index) => (
        <div class="tl-act">
          <ActFields act={act} targets={targets} language={language} onChange={(next) => set(acts.with(index, next))} />
          {acts.length > 1 && (
            <button type="button" aria-label={words.removeAct} onClick={() => set(acts.toSpliced(index, 1))}>
              ×
            </button>
          )}
        </div>
      ))}
      <div class="tl-act">
        <button type="button" onClick={() => set([...acts, { kind: "supplement" }])}>
          {words.addAct}
        </button>
        <button type="button" onClick={() => set(label ? undefined : acts)}>
          {label ? words.clearLabel : words.confirm}
        </button>
      </div>
    </fieldset>
  );
}

function ActFields(props: { act: Act; targets: string[]; language: Language; onChange(act: Act): void }): JSX.Element {
  const { act, targets, language, onChange } = props;
  const [words, names] = [TIMELINE_WORDS[language], VIEW_WORDS[language]];
  const choice = <Value extends string>(
    name: string,
    value: Value,
    options: [Value, string][],
    choose: (value: Value) => Act,
  ): JSX.Element => (
    <select
      aria-label={name}
      value={value}
      onChange={({ currentTarget }) => onChange(choose(currentTarget.value as Value))}
    >
      {options.map(([option, text]) => (
        <option value={option}>{text}</option>
      ))}
    </select>
  );
  const kinds = ACT_KINDS.map((kind): [Act["kind"], string] => [kind, names.taking[kind]]);
  const scopes = STOP_SCOPES.map((scope): [typeof scope, string] => [scope, names.scope[scope]]);
  const executors: [string, string][] = [
    ["", words.anyTarget],
    ...targets.map((name): [string, string] => [name, name]),
  ];

  return (
    <>
      {choice(words.kind, act.kind, kinds, (kind) => ({
        kind,
        scope: kind === "stop" ? "session" : undefined,
        target: act.target,
      }))}
      {act.kind === "stop" && choice(words.scope, act.scope ?? "session", scopes, (scope) => ({ ...act, scope }))}
      {(targets.length > 1 || act.target) &&
        choice(words.target, act.target ?? "", executors, (target) => ({ ...act, target: target || undefined }))}
      {act.kind === "supplement" &&
        (["afterwards", "forbidding"] as const).map((flag) => (
          <label>
            <input
              type="checkbox"
              checked={act[flag] ?? false}
              onChange={() => onChange({ ...act, [flag]: act[flag] ? undefined : true })}
            />
            {names[flag]}
          </label>
        ))}
    </>
  );
}
