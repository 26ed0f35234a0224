import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../engine/client";
import type { Problem } from "../engine/protocol";
import { aboutTable, axes, type Game } from "../inputs/questions";
import { download } from "../keeping/files";
import { entry, type Change } from "../keeping/work";
import { Asked } from "../widgets/Asked";
import { Field } from "../widgets/Field";
import { Markup } from "../widgets/Report";
import { Trouble } from "../widgets/Trouble";
import { HeatMap } from "./HeatMap";

/** In characters of a terminal. Two ranges then have 24 values each. */
const SIZE = { columns: 56, rows: 34 };

export function Table({ game, change }: { game: Game; change: Change }): JSX.Element {
  const { ranges } = game.work;
  const question = aboutTable(game);
  const [problem, setProblem] = useState<Problem>();

  async function save(ending: "svg" | "csv"): Promise<void> {
    const reply = await ask({ command: "picture", question, csv: ending === "csv", ...SIZE });
    setProblem("problem" in reply ? reply.problem : undefined);
    if ("result" in reply) download(`table.${ending}`, reply.result);
  }

  return (
    <section aria-label="Table">
      <h2>The table</h2>
      <Asked<"table"> call={{ command: "table", question, ...SIZE }}>
        {({ html, cells, layout }) => (
          <>
            {layout ? <HeatMap game={game} layout={layout} change={change} /> : null}
            <div class="report caption">
              <Markup html={html} />
            </div>
            {layout === null && cells !== 0 && (
              <p class="faint">That is too many cells to draw here.</p>
            )}
            {layout !== undefined && (
              <div class="toolbar">
                <button onClick={() => void save("svg")}>Save as SVG</button>
                <button onClick={() => void save("csv")}>Save as CSV</button>
              </div>
            )}
          </>
        )}
      </Asked>
      {problem && <Trouble problem={problem} />}
      <div class="fields">
        {axes(game).map(({ name, usual }) => (
          <Field
            key={name}
            label={`Range of ${name}`}
            hint={usual || "such as 0..100"}
            text={entry(ranges, name)}
            onText={(text) => change({ ranges: { ...ranges, [name]: text } })}
          />
        ))}
      </div>
    </section>
  );
}
