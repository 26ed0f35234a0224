import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { BY_NAME, EXAMPLES, isExample } from "./examples/examples";
import { drafts, newDraft, type Draft } from "./keeping/drafts";
import { copy, download, read } from "./keeping/files";
import { linkTo } from "./keeping/link";
import { BLANK, type Work } from "./keeping/work";

const TITLE_LETTERS = 48;

interface Props {
  draft: Draft;
  onOpen: (draft: Draft) => void;
  onNotice: (notice: string, link?: string) => void;
}

function title({ rules }: Work): string {
  return rules.replace(/^#/, "").replace(/\s+/g, " ").trim().slice(0, TITLE_LETTERS) || "(empty)";
}

/** For each other text of rules, the latest draft. */
function others(shown: Draft): Draft[] {
  const seen = new Set([shown.work.rules]);
  return drafts().filter(
    ({ work }) => !isExample(work) && !seen.has(work.rules) && seen.add(work.rules),
  );
}

/** Where rules come from and go to: examples, drafts, files and links. */
export function Toolbar({ draft, onOpen, onNotice }: Props): JSX.Element {
  const [earlier, setEarlier] = useState(() => others(draft));
  const picker = useRef<HTMLInputElement>(null);
  const shown = [...BY_NAME].find(([, work]) => work.rules === draft.work.rules)?.[0];

  function choose(choice: string): void {
    const work = BY_NAME.get(choice) ?? earlier.find(({ id }) => id === choice)?.work;
    if (work) onOpen(newDraft(work));
  }

  async function open(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (!file) return;
    const reply = await read(file);
    input.value = "";
    if ("result" in reply)
      onOpen(newDraft({ ...BLANK, rules: reply.result.replace(/\r\n?/g, "\n") }));
    else onNotice([reply.problem.message, ...(reply.problem.helps ?? [])].join("; "));
  }

  async function share(): Promise<void> {
    const link = await linkTo(draft.work);
    const opening = (await copy(link)) ? "The link is copied." : "Copy this link.";
    onNotice(`${opening} It holds your rules and inputs.`, link);
  }

  return (
    <div class="toolbar">
      <select
        aria-label="Examples"
        value={shown ?? ""}
        onFocus={() => setEarlier(others(draft))}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="" disabled>
          Examples and drafts
        </option>
        {[...EXAMPLES].map(([kind, games]) => (
          <optgroup key={kind} label={kind}>
            {[...games.keys()].map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </optgroup>
        ))}
        {earlier.length > 0 && (
          <optgroup label="Your drafts">
            {earlier.map(({ id, work }) => (
              <option key={id} value={id}>
                {title(work)}
              </option>
            ))}
          </optgroup>
        )}
      </select>
      <button onClick={() => picker.current?.click()}>Open</button>
      <input ref={picker} type="file" hidden onChange={(event) => void open(event.currentTarget)} />
      <button onClick={() => download(`${shown ?? "rules"}.game`, draft.work.rules)}>Save</button>
      <button onClick={() => void share()}>Share</button>
    </div>
  );
}
