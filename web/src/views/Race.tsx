import type { JSX } from "preact";
import type { Result } from "../engine/protocol";
import type { Change, Work } from "../keeping/work";
import { Asked } from "../widgets/Asked";
import { Field } from "../widgets/Field";
import { Markup } from "../widgets/Report";

/** A longer fraction is left to its percentage. */
const SHOWN_LETTERS = 24;

function bars({ html, json, rounded }: Result<"race">): JSX.Element {
  return (
    <div class="race">
      <table class="odds">
        {json.patterns.map((pattern, at) => {
          const [exact, share] = [json.win[at] ?? "", 100 * Number(rounded.win[at])];
          return (
            <tr key={at}>
              <th scope="row">{pattern}</th>
              <td class="bar">
                <i style={{ width: `${share}%` }} />
              </td>
              <td>{share.toFixed(2)}%</td>
              <td>{exact.length <= SHOWN_LETTERS && exact}</td>
            </tr>
          );
        })}
      </table>
      <div class="report">
        <Markup html={html} />
      </div>
    </div>
  );
}

export function Race({ work, change }: { work: Work; change: Change }): JSX.Element {
  const patterns = work.patterns.split(/[\s,]+/).filter(Boolean);
  const letters = work.letters.trim() || "HT";
  return (
    <>
      <section aria-label="Race">
        <h2>Which pattern turns up first?</h2>
        <div class="fields">
          <Field
            label="Patterns"
            hint="such as HHT THH"
            isWide
            text={work.patterns}
            onText={(patterns) => change({ patterns })}
          />
          <Field
            label="Letters"
            hint="HT, 1-6, or H=1/3,T=2/3"
            isWide
            text={work.letters}
            onText={(letters) => change({ letters })}
          />
        </div>
        {patterns.length > 0 && (
          <Asked<"race"> call={{ command: "race", letters, patterns, reply: false }}>{bars}</Asked>
        )}
      </section>
      {patterns.length > 0 && (
        <section aria-label="Best reply">
          <h2>The best reply to the first pattern</h2>
          <Asked<"race">
            call={{ command: "race", letters, patterns: patterns.slice(0, 1), reply: true }}
          >
            {bars}
          </Asked>
        </section>
      )}
    </>
  );
}
