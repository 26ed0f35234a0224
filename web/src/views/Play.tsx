import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Question, Turn } from "../engine/protocol";
import { aboutPosition, missing, type Game } from "../inputs/questions";
import { isDrawable } from "../widgets/Board";
import { Field } from "../widgets/Field";
import { Markup } from "../widgets/Report";
import { Trouble } from "../widgets/Trouble";
import { Working } from "../widgets/Working";
import { Missing } from "./Answer";
import { PlayBoard, rowsOf } from "./PlayBoard";
import { useMatch } from "./useMatch";

/** More moves than this are folded away. */
const SHOWN_MOVES = 30;

export function Play({ game }: { game: Game }): JSX.Element {
  const [round, setRound] = useState({ first: true, number: 0, isStopped: false });
  if (missing(game).length > 0) return <Missing game={game} />;
  const question = aboutPosition(game);
  const begin = (first: boolean): void =>
    setRound({ first, number: round.number + 1, isStopped: false });
  return (
    <section aria-label="Play">
      <div class="heading">
        <h2>{game.outline.solo ? "Play" : "Play against perfect play"}</h2>
        <div class="toolbar">
          <button onClick={() => begin(true)}>New game</button>
          {!game.outline.solo && <button onClick={() => begin(false)}>Let whowins start</button>}
        </div>
      </div>
      {round.isStopped ? (
        <p class="stopped">Stopped.</p>
      ) : (
        <Match
          key={JSON.stringify([question, round])}
          game={game}
          question={question}
          first={round.first}
          onStop={() => setRound({ ...round, isStopped: true })}
        />
      )}
    </section>
  );
}

interface MatchProps {
  game: Game;
  question: Question;
  first: boolean;
  onStop: () => void;
}

function Match({ game: { outline }, question, first, onStop }: MatchProps): JSX.Element {
  const { turn, before, log, isBusy, progress, problem, take } = useMatch(question, first);
  const state = outline.names.filter((each) => each.state);
  const board = state.find(
    (each) => each.alphabet && turn?.parts.length === 1 && isDrawable(rowsOf(each, turn.parts[0])),
  );
  const move = (text: string): void => void (isBusy || take({ move: text }));
  return (
    <div class="match">
      {turn && (
        <>
          <p class={turn.verdict ? "verdict" : "turn"} aria-live="polite">
            {turn.verdict ? <Markup html={turn.verdict} /> : turn.yours ? "Your turn" : "My turn"}
            {!turn.verdict && outline.partisan && ` (${turn.mover})`}
            {outline.scored && (
              <span class="faint">{` · you ${turn.points[0]}, whowins ${turn.points[1]}`}</span>
            )}
          </p>
          {board && (
            <PlayBoard
              name={board}
              turn={turn}
              before={before?.[0]}
              isBusy={isBusy}
              onMove={(place) => move(String(place + 1))}
            />
          )}
          {(!board || state.length > 1) && (
            <p class="position">
              <Markup html={turn.position} />
            </p>
          )}
          <div class="toolbar">
            <button disabled={isBusy || !turn.yours} onClick={() => take("hint")}>
              Hint
            </button>
            <button
              disabled={isBusy || !log.some(({ isYours }) => isYours)}
              onClick={() => take("undo")}
            >
              Undo
            </button>
          </div>
          {turn.hint && (
            <p class="hint" role="status">
              <Markup html={turn.hint.html} />
            </p>
          )}
          {turn.yours && (
            <Moves turn={turn} isOpen={!board && turn.moves.length <= SHOWN_MOVES} onMove={move} />
          )}
        </>
      )}
      {problem && <Trouble problem={problem} />}
      {isBusy && <Working progress={progress} onStop={onStop} />}
      <ol class="log" reversed aria-label="Moves so far">
        {log.toReversed().map(({ isYours, html, chance }, at) => (
          <li key={log.length - at}>
            <strong>{isYours ? "You" : "whowins"}</strong>{" "}
            <Markup html={chance ? `${html}; chance: ${chance}` : html} />
          </li>
        ))}
      </ol>
    </div>
  );
}

function Moves({
  turn,
  isOpen,
  onMove,
}: {
  turn: Turn;
  isOpen: boolean;
  onMove: (text: string) => void;
}): JSX.Element {
  const [text, setText] = useState("");
  return (
    <>
      {(turn.more || turn.moves.length > SHOWN_MOVES) && (
        <form
          class="fields"
          onSubmit={(event) => {
            event.preventDefault();
            onMove(text);
          }}
        >
          <Field
            label="The position after your move"
            hint="such as n=5"
            isWide
            text={text}
            onText={setText}
          />
          <button>Move</button>
        </form>
      )}
      <details open={isOpen}>
        <summary>{turn.more ? `The first ${turn.moves.length} moves` : "Your moves"}</summary>
        <div class="moves">
          {turn.moves.map(({ html }, place) => (
            <button
              key={place}
              class={turn.hint?.move === place ? "hinted" : ""}
              onClick={() => onMove(String(place + 1))}
            >
              <Markup html={html} />
            </button>
          ))}
        </div>
      </details>
    </>
  );
}
