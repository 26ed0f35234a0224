import type { JSX } from "preact";
import type { Progress } from "../engine/protocol";

export function Working({
  progress,
  onStop,
}: {
  progress?: Progress;
  onStop: () => void;
}): JSX.Element {
  const { done = 0, total = 0 } = progress ?? {};
  return (
    <div class="working" aria-busy="true">
      {total > 0 ? <progress value={done} max={total} /> : <progress />}
      <span class="faint">{done > 0 ? `${done.toLocaleString("en")} positions` : "Working…"}</span>
      <button onClick={onStop}>Stop</button>
    </div>
  );
}
