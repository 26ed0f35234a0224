import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Layout, Panel, Position } from "../engine/protocol";
import { resultOf, useCall } from "../engine/useCall";
import { question, shared, type Game } from "../inputs/questions";
import type { Change } from "../keeping/work";
import type { Cell } from "../widgets/Board";
import { Markup } from "../widgets/Report";
import { Sheet } from "./Sheet";

const MARKED_MOVES = 300;
const LISTED_MOVES = 4;

interface Spot {
  panel: Panel;
  cell: Cell;
}

/** The values of the ranged names in a cell, and its shade, if it is a legal position. */
function contents(
  layout: Layout,
  { panel, cell }: Spot,
): { values: Record<string, string>; shade: number } | undefined {
  const row = panel.rows[cell[0]];
  const offset = cell[1] - (row?.indent ?? 0);
  const shade = row?.cells[offset];
  if (!row || typeof shade !== "number") return undefined;
  const last = layout.names.length - 1;
  const value = (at: number): string =>
    String(BigInt(row.first[at] ?? 0) + BigInt(at === last ? offset : 0));
  return { values: Object.fromEntries(layout.names.map((name, at) => [name, value(at)])), shade };
}

/** Where a panel has the position, if it has. */
function cellsOf(layout: Layout, panel: Panel, position: Position): Cell[] {
  const values = layout.names.map((name) => String(position[name]));
  const last = BigInt(values.pop() ?? 0);
  return panel.rows.flatMap(({ first, indent, cells }, row): Cell[] => {
    const offset = Number(last - BigInt(first.at(-1) ?? 0));
    const isHere =
      offset >= 0 && offset < cells.length && values.every((value, at) => value === first[at]);
    return isHere ? [[row, indent + offset]] : [];
  });
}

export function HeatMap({
  game,
  layout,
  change,
}: {
  game: Game;
  layout: Layout;
  change: Change;
}): JSX.Element {
  const [spot, setSpot] = useState<Spot>();
  const pointed = spot && contents(layout, spot);
  const words = Object.entries(pointed?.values ?? {}).map(([name, value]) => `${name}=${value}`);
  const about = question(game, [...shared(game), ...words]);
  const standing = resultOf(
    useCall(pointed ? { command: "moves", question: about, most: MARKED_MOVES } : null),
  );

  // A move's target is in the table only if it differs from the cell in ranged names alone.
  const from = standing?.parts[0] ?? {};
  const isRanged = (name: string): boolean => layout.names.includes(name);
  const targets = (standing?.moves ?? [])
    .flatMap(({ pieces }) => pieces)
    .filter((to) =>
      Object.keys(to).every((name) => isRanged(name) || String(to[name]) === String(from[name])),
    )
    .filter((to) => Object.keys(to).some(isRanged))
    .map((to) => ({ ...pointed?.values, ...to }));

  function askAbout(spot: Spot): void {
    const values = contents(layout, spot)?.values;
    // The cell has the defaults for the rest of the state.
    const state = game.outline.names
      .filter((each) => each.state)
      .map(({ name }): [string, string] => [name, ""]);
    if (values)
      change({ inputs: { ...game.work.inputs, ...Object.fromEntries(state), ...values } });
  }

  const count = standing?.moves.length ?? 0;
  return (
    <div class="heat-map">
      <div class={layout.panels.length > 1 ? "panels several" : "panels"}>
        {layout.panels.map((panel, at) => (
          <Sheet
            key={at}
            layout={layout}
            panel={panel}
            pointed={spot?.panel === panel ? spot.cell : undefined}
            targets={targets.flatMap((to) => cellsOf(layout, panel, to))}
            onPoint={(cell) => setSpot({ panel, cell })}
            onPick={(cell) => askAbout({ panel, cell })}
          />
        ))}
      </div>
      <ul class="legend" aria-label="Legend">
        {layout.legend.map(({ label, fill }) => (
          <li key={label}>
            <i style={{ background: fill }} />
            {label}
          </li>
        ))}
      </ul>
      <p class="pointed" aria-live="polite">
        {pointed ? (
          <>
            <code>{words.join(" ")}</code> is <strong>{layout.shades[pointed.shade]?.label}</strong>
            .{" "}
            {standing &&
              `${standing.more ? "Over " : ""}${count} move${count === 1 ? "" : "s"}${count ? ": " : "."}`}
            {standing && (
              <Markup
                html={standing.moves
                  .slice(0, LISTED_MOVES)
                  .map(({ html }) => html)
                  .join("; ")}
              />
            )}
            {count > LISTED_MOVES && "; …"}
          </>
        ) : (
          <span class="faint">Point at a cell to see its moves, and click to ask about it.</span>
        )}
      </p>
    </div>
  );
}
