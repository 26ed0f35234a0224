import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Name, Position, Turn } from "../engine/protocol";
import { Board, type Cell, type Mark } from "../widgets/Board";
import { Markup } from "../widgets/Report";

export function rowsOf({ name }: Name, position?: Position): string[] {
  return [position?.[name] ?? []].flat();
}

/** The cells that a move changes. Where a row changes its length, that is where it starts to differ. */
function changes(before: string[], after: string[]): string[] {
  return before.flatMap((letters, row) => {
    const [old, fresh] = [[...letters], [...(after[row] ?? "")]];
    const cells = old.flatMap((letter, column) =>
      letter === fresh[column] ? [] : [String([row, column])],
    );
    return old.length === fresh.length ? cells : cells.slice(0, 1);
  });
}

interface Props {
  name: Name;
  turn: Turn;
  before?: Position;
  isBusy: boolean;
  onMove: (place: number) => void;
}

/** A move is made by clicking cells that it changes, until no other move changes them all. */
export function PlayBoard({ name, turn, before, isBusy, onMove }: Props): JSX.Element {
  const [picking, setPicking] = useState<{ turn: Turn; cells: string[] }>();
  const picked = picking?.turn === turn ? picking.cells : [];
  const rows = rowsOf(name, turn.parts[0]);
  const moves = turn.moves.map(({ html, pieces }, place) => {
    return {
      html,
      place,
      cells: pieces.length === 1 ? changes(rows, rowsOf(name, pieces[0])) : [],
    };
  });
  const fitting = (cells: string[]): typeof moves =>
    moves.filter((move) => cells.every((cell) => move.cells.includes(cell)));
  const left = isBusy ? [] : fitting(picked);
  const changed = before ? changes(rows, rowsOf(name, before)) : [];

  function click(cell: Cell): void {
    const key = String(cell);
    if (picked.includes(key))
      return setPicking({ turn, cells: picked.filter((each) => each !== key) });
    const [only, ...others] = fitting([...picked, key]);
    if (only && others.length === 0) onMove(only.place);
    else setPicking({ turn, cells: [...picked, key] });
  }

  function marks(cell: Cell): Mark[] {
    const sets: [Mark, string[]][] = [
      ["open", left.flatMap(({ cells }) => cells)],
      ["picked", isBusy ? [] : picked],
      ["hinted", moves[turn.hint?.move ?? -1]?.cells ?? []],
      ["changed", changed],
    ];
    return sets.filter(([, cells]) => cells.includes(String(cell))).map(([mark]) => mark);
  }

  return (
    <>
      <Board
        label="Board"
        rows={rows}
        alphabet={name.alphabet ?? []}
        marks={marks}
        onClick={click}
      />
      {picked.length > 0 && (
        <div class="moves">
          {left.map(({ html, place }) => (
            <button key={place} onClick={() => onMove(place)}>
              <Markup html={html} />
            </button>
          ))}
        </div>
      )}
    </>
  );
}
