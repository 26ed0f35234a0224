import type { JSX } from "preact";

interface Props {
  label: string;
  titles: Record<string, string>;
  chosen: string;
  onChoose: (key: string) => void;
}

export function Tabs({ label, titles, chosen, onChoose }: Props): JSX.Element {
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {Object.entries(titles).map(([key, title]) => (
        <button key={key} role="tab" aria-selected={key === chosen} onClick={() => onChoose(key)}>
          {title}
        </button>
      ))}
    </div>
  );
}
