import type { JSX } from "preact";

const MOST_CELLS = 900;
const MOST_COLUMNS = 40;
/** The letters that people write for an empty cell. */
const EMPTY = "._ ";

export type Cell = [row: number, column: number];
export type Mark = "open" | "picked" | "hinted" | "changed";

interface Props {
  label: string;
  rows: string[];
  alphabet: string[];
  /** With marks, only the cells that are open or picked can be clicked. */
  marks?: (cell: Cell) => Mark[];
  onClick: (cell: Cell) => void;
}

export function isDrawable(rows: string[]): boolean {
  const cells = rows.join("").length;
  return cells > 0 && cells <= MOST_CELLS && rows.every((row) => row.length <= MOST_COLUMNS);
}

export function Board({ label, rows, alphabet, marks, onClick }: Props): JSX.Element {
  const pieces = alphabet.filter((letter) => !EMPTY.includes(letter));
  const button = (letter: string, cell: Cell): JSX.Element => {
    const own = marks?.(cell);
    const isShut = own !== undefined && !own.includes("open") && !own.includes("picked");
    const piece = pieces.indexOf(letter);
    // A disabled button would drop the keyboard's place on the board.
    return (
      <button
        key={cell[1]}
        class={[...(own ?? []), piece < 0 ? "" : `piece-${piece % 4}`].join(" ")}
        aria-label={`row ${cell[0]}, column ${cell[1]}: ${letter}`}
        aria-disabled={isShut}
        tabIndex={isShut ? -1 : 0}
        onClick={() => isShut || onClick(cell)}
      >
        {EMPTY.includes(letter) ? "" : letter}
      </button>
    );
  };
  return (
    <div class="board" role="group" aria-label={label}>
      {rows.map((letters, row) => (
        <div key={row}>{[...letters].map((letter, column) => button(letter, [row, column]))}</div>
      ))}
    </div>
  );
}
