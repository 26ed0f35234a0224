import type { JSX } from "preact";
import type { Name } from "../engine/protocol";
import { resultOf, useCall } from "../engine/useCall";
import type { Change } from "../keeping/work";
import { Board, isDrawable, type Cell } from "../widgets/Board";
import { Field } from "../widgets/Field";
import { aboutPosition, missing, typed, valueOf, type Game } from "./questions";

const HINTS: Record<Name["kind"], string> = {
  integer: "such as 1e18",
  boolean: "true or false",
  tuple: "such as (1,2)",
  list: "such as 3,5,7",
  string: "its letters",
  grid: "rows, with / between",
};

const VALUES: Record<string, string> = {
  outcome: "who wins",
  grundy: "Grundy value",
  length: "number of moves",
  canonical: "canonical form",
  class: "outcome class",
};

interface Props {
  game: Game;
  /** False while the outline is that of earlier rules. */
  isCurrent: boolean;
  change: Change;
}

/** A field for each of the game's names, and what to ask about them. */
export function Inputs({ game, isCurrent, change }: Props): JSX.Element {
  const { work, outline } = game;
  const set = (name: string, text: string): void =>
    change({ inputs: { ...work.inputs, [name]: text } });
  const grids = outline.names.filter((each) => each.kind === "grid" && each.alphabet);
  // Only the engine can work out a default.
  const needsDefault =
    isCurrent && missing(game).length === 0 && grids.some((each) => !typed(game, each));
  const start = resultOf(
    useCall(needsDefault ? { command: "moves", question: aboutPosition(game), most: 0 } : null),
  );

  function editable(grid: Name): JSX.Element | null {
    const [separator, alphabet] = [grid.separator ?? "/", grid.alphabet ?? []];
    const rows = typed(game, grid)
      ? typed(game, grid).trim().split(separator)
      : start?.parts[0]?.[grid.name];
    if (!Array.isArray(rows) || !isDrawable(rows)) return null;
    const cycle = ([row, column]: Cell): void => {
      const next = (letter: string): string =>
        alphabet[(alphabet.indexOf(letter) + 1) % alphabet.length] ?? letter;
      const cells = [...(rows[row] ?? "")].map((letter, at) =>
        at === column ? next(letter) : letter,
      );
      set(grid.name, rows.with(row, cells.join("")).join(separator));
    };
    return (
      <Board
        key={grid.name}
        label={`Edit ${grid.name}`}
        rows={rows}
        alphabet={alphabet}
        onClick={cycle}
      />
    );
  }

  return (
    <div class="inputs">
      <div class="fields">
        {outline.names.map((each) => (
          <Field
            key={each.name}
            label={each.name}
            isWide={each.kind !== "integer"}
            hint={each.default ?? HINTS[each.kind]}
            text={typed(game, each)}
            onText={(text) => set(each.name, text)}
          />
        ))}
        <label class="field">
          <span>Ask</span>
          <select
            value={valueOf(game)}
            onChange={(event) => change({ value: event.currentTarget.value })}
          >
            {outline.values.map((value) => (
              <option key={value} value={value}>
                {VALUES[value] ?? value}
              </option>
            ))}
          </select>
        </label>
        {outline.partisan && (
          <label class="field">
            <span>To move</span>
            <select
              value={work.mover}
              onChange={(event) => change({ mover: event.currentTarget.value })}
            >
              <option value="alice">Alice</option>
              <option value="bob">Bob</option>
            </select>
          </label>
        )}
      </div>
      {grids.map(editable)}
    </div>
  );
}
