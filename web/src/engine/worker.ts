// Runs the engine, one call at a time.

import start, { call } from "../../generated/engine";
import type { FromWorker, Problem, Reply, ToWorker } from "./protocol";

const MOST_KEPT_BYTES = 256 << 20;

let panic: string | undefined;

function send(message: FromWorker): void {
  postMessage(message);
}

Object.assign(globalThis, {
  host: {
    progress: (done: number, total: number) => send({ progress: { done, total } }),
    panicked: (message: string) => (panic = message),
  },
});

function crash(error: unknown): Problem {
  const kind = "out of reach";
  if (panic !== undefined) {
    return { kind, message: "whowins has met a bug of its own", notes: [panic] };
  }
  // A failed allocation traps without a panic, and a full stack is an error of the browser's.
  return {
    kind,
    message: "the browser ran out of memory",
    notes: [String(error)],
    helps: [
      "ask about a smaller position, or install whowins, which can use all of a machine's memory",
    ],
  };
}

onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    const { memory } = await start({ module_or_path: data.module });
    const reply = JSON.parse(call(data.call)) as Reply<unknown>;
    send({ reply, isSpent: memory.buffer.byteLength > MOST_KEPT_BYTES });
  } catch (error) {
    send({ reply: { problem: crash(error) }, isSpent: true });
  }
};
