import type { JSX } from "preact";

interface Props {
  label: string;
  text: string;
  hint?: string;
  isWide?: boolean;
  onText: (text: string) => void;
}

export function Field({ label, text, hint, isWide, onText }: Props): JSX.Element {
  return (
    <label class={isWide ? "field wide" : "field"}>
      <span>{label}</span>
      <input
        value={text}
        placeholder={hint}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        onInput={(event) => onText(event.currentTarget.value)}
      />
    </label>
  );
}
