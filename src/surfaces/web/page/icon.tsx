import type { JSX } from "preact";

const PATHS = {
  send: "M8 13V3M3.5 7.5 8 3l4.5 4.5",
  down: "M8 3v10M3.5 8.5 8 13l4.5-4.5",
  stop: "M4.5 4.5h7v7h-7z",
  pause: "M5.5 4v8M10.5 4v8",
  play: "M5 3.5v9L12 8z",
  plus: "M8 3.5v9M3.5 8h9",
  close: "m4.5 4.5 7 7m0-7-7 7",
  check: "m3.5 8.5 3 3 6-6.5",
  menu: "M2.5 4.5h11M2.5 8h11M2.5 11.5h11",
  edit: "m3 13 .7-3L10.7 3 13 5.3l-7 7z",
  now: "M9 2 4 9h4l-1 5 5-7H8z",
  up: "m4 10 4-4 4 4",
  image: "M2.5 3.5h11v9h-11zM3 11l3.2-3 2.6 2.3L10.7 9l2.5 2M10.5 6.2h.01",
  ring: "M8 3a5 5 0 1 1-5 5",
  ask: "M5.8 6a2.2 2.2 0 1 1 3.3 1.9C8.4 8.3 8 8.7 8 9.6M8 12.3h.01",
  dash: "M4.5 8h7",
  copy: "M5.5 5.5h8v8h-8zM10.5 3v-.5h-8v8H3",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  label: string;
  icon?: IconName;
  /** Shows the icon alone. */
  bare?: boolean;
  class?: string;
  title?: string;
  disabled?: boolean;
  expanded?: boolean;
  onClick(): void;
}

export function Button({ label, icon, bare, expanded, class: kind = "", ...rest }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={`button ${bare ? "bare " : ""}${kind}`}
      aria-label={label}
      aria-expanded={expanded}
      title={bare ? label : undefined}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {!bare && <span>{label}</span>}
    </button>
  );
}
