import { useEffect, useRef, useState } from "preact/hooks";
import { Engine } from "../engine/client";
import type { Call, Position, Problem, Progress, Question, Step, Turn } from "../engine/protocol";

/** Milliseconds for which a move stays in view before whowins replies. */
const PAUSE = 350;

export interface Entry {
  isYours: boolean;
  html: string;
  chance: string | null;
}

interface State {
  turn?: Turn;
  /** The parts before the last move. */
  before?: Position[];
  log: Entry[];
  isBusy: boolean;
  progress?: Progress;
  problem?: Problem;
}

/** A match in a worker of its own, which lasts as long as the component. */
export function useMatch(
  question: Question,
  first: boolean,
): State & { take: (step: Step) => void } {
  const [state, setState] = useState<State>({ log: [], isBusy: true });
  const engine = useRef<Engine>(undefined);

  async function send(call: Call<"begin"> | Call<"play">, step?: Step): Promise<void> {
    setState((state) => ({ ...state, isBusy: true, progress: undefined, problem: undefined }));
    const reply = await engine.current?.call<"begin" | "play">(call, (progress) =>
      setState((state) => ({ ...state, progress })),
    );
    if (!reply) return;
    if ("problem" in reply)
      return setState((state) => ({ ...state, isBusy: false, problem: reply.problem }));
    const turn = reply.result;
    const isBusy = !turn.yours && turn.verdict === null;
    setState(({ log, turn: last, before }) => {
      if (step === "undo")
        return {
          turn,
          isBusy,
          log: log.slice(
            0,
            log.findLastIndex(({ isYours }) => isYours),
          ),
        };
      if (!turn.made) return { turn, isBusy, log, before };
      return {
        turn,
        isBusy,
        log: [...log, { ...turn.made, isYours: step !== "reply" }],
        before: last?.parts,
      };
    });
    if (isBusy) setTimeout(() => take("reply"), PAUSE);
  }

  function take(step: Step): void {
    void send({ command: "play", step }, step);
  }

  useEffect(() => {
    const own = (engine.current = new Engine());
    void send({ command: "begin", question, first, seed: Math.floor(Math.random() * 2 ** 32) });
    return () => own.stop();
  }, []);

  return { ...state, take };
}
