import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "./client";
import type { Call, Command, Progress, Reply, Result } from "./protocol";

/** A call that follows another within so many milliseconds waits as long, since someone is typing. */
const PAUSE = 200;

export interface Job<T> {
  /** Only ever the reply to the present call. */
  reply?: Reply<T>;
  progress?: Progress;
  isStopped?: boolean;
  stop: () => void;
  resume: () => void;
}

type State<T> = { key: string } & Pick<Job<T>, "reply" | "progress" | "isStopped">;

/** Makes the call, and a new one whenever it changes. */
export function useCall<C extends Command>(call: Call<C> | null): Job<Result<C>> {
  const key = JSON.stringify(call);
  const [state, setState] = useState<State<Result<C>>>({ key });
  const changed = useRef(-Infinity);
  const current = state.key === key ? state : { key };

  useEffect(() => {
    if (state.key !== key) setState({ key });
    if (!call || current.isStopped) return;
    const pause = performance.now() - changed.current < 2 * PAUSE ? PAUSE : 0;
    changed.current = performance.now();
    const aborter = new AbortController();
    // An effect is cleaned up only after the next frame, so the worker may still speak after Stop.
    const show = (news: Omit<State<Result<C>>, "key">): void =>
      setState((old) => (old.isStopped ? old : { key, ...news }));
    const timer = setTimeout(() => {
      void ask(call, aborter.signal, (progress) => show({ progress })).then((reply) =>
        show({ reply }),
      );
    }, pause);
    return () => {
      clearTimeout(timer);
      aborter.abort();
    };
  }, [key, Boolean(current.isStopped)]);

  return {
    ...current,
    stop: () => setState({ key, isStopped: true }),
    resume: () => setState({ key }),
  };
}

export function resultOf<T>({ reply }: Job<T>): T | undefined {
  return reply && "result" in reply ? reply.result : undefined;
}
