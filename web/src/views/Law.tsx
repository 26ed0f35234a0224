import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Question, Status } from "../engine/protocol";
import { resultOf, useCall } from "../engine/useCall";
import { aboutLaw, fixable, typed, type Game } from "../inputs/questions";
import type { Change } from "../keeping/work";
import { Asked } from "../widgets/Asked";
import { Field } from "../widgets/Field";
import { Report } from "../widgets/Report";

const GRUNDY_SECONDS = 1.5;

interface Props {
  game: Game;
  change: Change;
}

/** Chooses between all values of the parameters and those in their fields. */
export function Scope({ game, change }: Props): JSX.Element | null {
  const values = fixable(game).map((each) => `${each.name} = ${typed(game, each)}`);
  if (values.length === 0) return null;
  return (
    <label class="choice">
      <input
        type="checkbox"
        checked={game.work.fixed}
        onChange={(event) => change({ fixed: event.currentTarget.checked })}
      />
      only for {values.join(", ")}
    </label>
  );
}

/** The law of the Grundy values, if one is quickly found. */
function Grundy({ question: { rules, options } }: { question: Question }): JSX.Element | null {
  const question = { rules, options: { ...options, value: "grundy", time: GRUNDY_SECONDS } };
  const found = resultOf(useCall({ command: "law", question }));
  if (!found) return null;
  return (
    <details class="grundy">
      <summary>The Grundy values, which also decide sums</summary>
      <Report status={found.json.status} html={found.html} />
    </details>
  );
}

/** A law as it was found, and then the same with its strategy, which takes longer. */
function WithStrategy(found: { question: Question; status: Status; html: string }): JSX.Element {
  const { question, status } = found;
  const call = { command: "law", question, strategy: true } as const;
  const fuller = resultOf(useCall<"law">(status === "proved" ? call : null));
  return (
    <Report status={status} html={fuller?.json.status === status ? fuller.html : found.html} />
  );
}

export function Law({ game, change }: Props): JSX.Element {
  const question = aboutLaw(game);
  const hasGrundy = question.options.value === "outcome" && game.outline.values.includes("grundy");
  const { claim } = game.work;
  const [checked, setChecked] = useState(claim);
  return (
    <section aria-label="Law">
      <div class="heading">
        <h2>The law</h2>
        <Scope game={game} change={change} />
      </div>
      <div class="law">
        <Asked<"law"> call={{ command: "law", question }}>
          {({ json, html }) => (
            <>
              <WithStrategy question={question} status={json.status} html={html} />
              {hasGrundy && <Grundy question={question} />}
            </>
          )}
        </Asked>
      </div>
      <form
        class="fields"
        onSubmit={(event) => {
          event.preventDefault();
          setChecked(claim);
        }}
      >
        <Field
          label="Your own guess"
          hint="such as: lose iff n % 4 == 0"
          isWide
          text={claim}
          onText={(claim) => change({ claim })}
        />
        <button>Check</button>
      </form>
      {claim.trim() !== "" && checked === claim && (
        <div class="guess" aria-live="polite">
          <Asked<"prove"> call={{ command: "prove", question, claim }}>
            {({ json, html }) => <Report status={json.status} html={html} />}
          </Asked>
        </div>
      )}
    </section>
  );
}
