import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { aboutLaw, type Game } from "../inputs/questions";
import { copy } from "../keeping/files";
import type { Change } from "../keeping/work";
import { Asked } from "../widgets/Asked";
import { Badge } from "../widgets/Report";
import { Tabs } from "../widgets/Tabs";
import { Scope } from "./Law";

const LANGUAGES = { cpp: "C++", python: "Python", rust: "Rust" };

function Copy({ text }: { text: string }): JSX.Element {
  const [title, setTitle] = useState("Copy");
  const press = async (): Promise<void> =>
    setTitle((await copy(text)) ? "Copied" : "Select the code to copy it");
  return (
    <button class="primary" onClick={() => void press()}>
      {title}
    </button>
  );
}

export function Code({ game, change }: { game: Game; change: Change }): JSX.Element {
  const { language, sample } = game.work;
  const [isWhole, setWhole] = useState(true);
  const question = aboutLaw(game);
  return (
    <>
      <section aria-label="Code">
        <div class="heading">
          <Tabs
            label="Languages"
            titles={LANGUAGES}
            chosen={language}
            onChoose={(language) => change({ language })}
          />
          <label class="choice">
            <input
              type="checkbox"
              checked={isWhole}
              onChange={(event) => setWhole(event.currentTarget.checked)}
            />
            a whole program
          </label>
          <Scope game={game} change={change} />
        </div>
        <Asked<"export"> call={{ command: "export", question, language, main: isWhole }}>
          {({ status, code }) => (
            <div class={`listing ${status}`}>
              <div class="heading">
                <Badge status={status} />
                <Copy key={code} text={code} />
              </div>
              <pre tabIndex={0}>{code}</pre>
            </div>
          )}
        </Asked>
      </section>
      <section aria-label="Sample">
        <h2>The judge's sample</h2>
        {game.outline.format ? (
          <div class="sample">
            <textarea
              aria-label="Sample input"
              placeholder="Paste the sample input"
              rows={5}
              spellcheck={false}
              value={sample}
              onInput={(event) => change({ sample: event.currentTarget.value })}
            />
            {sample.trim() !== "" && (
              <Asked<"run"> call={{ command: "run", question, input: sample }}>
                {({ status, output }) => (
                  <div>
                    <Badge status={status} />
                    <pre aria-label="Sample output">{output}</pre>
                  </div>
                )}
              </Asked>
            )}
          </div>
        ) : (
          <p class="faint">
            Add <code>input</code> and <code>output</code> lines to the rules, as in the contest
            examples. The program then reads and writes the judge's format, and you can try its
            sample here.
          </p>
        )}
      </section>
    </>
  );
}
