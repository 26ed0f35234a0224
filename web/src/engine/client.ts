// Calls the engine in workers. Work is stopped by ending its worker, so nothing can freeze the page.

import address from "../../generated/engine_bg.wasm?url";
import type { Call, Command, FromWorker, Progress, Reply, Result, ToWorker } from "./protocol";

const MOST_IDLE = 4;

// Compiled once, so that a new worker starts at once. Not every host names the type that streaming needs.
const module = fetch(address)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

function failure(cause: string): Reply<never> {
  const helps = ["reload the page; it needs a browser with WebAssembly SIMD"];
  return {
    problem: {
      kind: "out of reach",
      message: "the engine could not be started",
      notes: [cause],
      helps,
    },
  };
}

/** One worker. It keeps a match between calls. */
export class Engine {
  isSpent = false;
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  private onFailure?: (cause: string) => void;

  constructor() {
    this.worker.onerror = () => {
      this.isSpent = true;
      this.onFailure?.("its worker failed");
    };
  }

  /** The promise never settles if the engine is stopped first. */
  call<C extends Command>(
    call: Call<C>,
    onProgress?: (progress: Progress) => void,
  ): Promise<Reply<Result<C>>> {
    return new Promise((resolve) => {
      this.onFailure = (cause) => resolve(failure(cause));
      this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if ("progress" in data) return onProgress?.(data.progress);
        this.isSpent = data.isSpent;
        resolve(data.reply as Reply<Result<C>>);
      };
      module.then(
        (module) =>
          this.worker.postMessage({ module, call: JSON.stringify(call) } satisfies ToWorker),
        (error) => resolve(failure(String(error))),
      );
    });
  }

  stop(): void {
    this.worker.onmessage = null;
    this.worker.terminate();
  }
}

const idle: Engine[] = [];

/** Makes one call in any free worker. The promise never settles after an abort. */
export async function ask<C extends Command>(
  call: Call<C>,
  signal?: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Reply<Result<C>>> {
  const engine = idle.pop() ?? new Engine();
  const stop = (): void => engine.stop();
  signal?.addEventListener("abort", stop);
  const reply = await engine.call(call, onProgress);
  signal?.removeEventListener("abort", stop);
  if (engine.isSpent || idle.length >= MOST_IDLE) engine.stop();
  else idle.push(engine);
  return reply;
}
