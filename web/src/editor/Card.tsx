import type { JSX } from "preact";

const LINES: [code: string, meaning: string][] = [
  [
    "state a, b",
    "A position. Integers are 0 or more, and a move to an illegal position is no move.",
  ],
  ["param k >= 1", "Stays fixed during a game."],
  ['state a: [nat], s: ["01"], g: [[".#"]]', "A list, a string and a grid."],
  ["move (a - t, b) for t in 1..k if t != b", "The next position. A player with no move loses."],
  ["move set(a, i, x)", "A list or a grid with one item changed."],
  ["move split [i, n - i] for i in 1..n - 1", "The position falls into independent parts."],
  ["move again n - 1", "The same player moves again."],
  ["move n - t score t for t in 1..2", "The mover gains points."],
  ["move random d in 1..6: n + d", "Chance picks."],
  ["win if n == 0", "The game ends for the player to move. Also lose, draw and alice wins."],
  ["maximize a - b if n == 0", "It ends with a payoff, which Alice wants large."],
  ["let me = if alice then 'x' else 'o'", "A definition. Alice moves first."],
  ["misere", "A player with no move wins."],
  ["solo", "There is one player."],
  ["given len(a) >= 1", "What the problem guarantees of a start."],
  ['cases t\ninput n\ninput a[n]\noutput if win then "YES" else "NO"', "A judge's format."],
  [
    "+ - * / % ** xor & | << >> ++\nand or not in, a[i], a[i..j]",
    "Exact at any size. Ranges have both ends.",
  ],
  [
    "len sum min max gcd sorted count\nindices cells neighbours at",
    "Ctrl-Space lists all functions.",
  ],
];

/** The language at a glance. */
export function Card(): JSX.Element {
  return (
    <details class="language">
      <summary>The language on one card</summary>
      <dl>
        {LINES.map(([code, meaning]) => (
          <>
            <dt>{code}</dt>
            <dd>{meaning}</dd>
          </>
        ))}
      </dl>
    </details>
  );
}
