import type { JSX } from "preact";
import type { Status } from "../engine/protocol";

const MEANINGS: Record<Status, string> = {
  computed: "Worked out exactly from the positions themselves",
  proved: "Proved for all sizes",
  bounded: "Certain to lie between two numbers",
  conjectured: "It fits all that was checked, but has no proof and may be false",
  refuted: "There is a counterexample",
  unknown: "Neither proved nor refuted",
};

/** How something is known. */
export function Badge({ status }: { status: Status }): JSX.Element {
  return (
    <span class={`badge ${status}`} title={MEANINGS[status]}>
      {status}
    </span>
  );
}

/** Only for HTML from the engine, which has escaped every text in it. */
export function Markup({ html }: { html: string }): JSX.Element {
  return <span class="markup" dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Report({ status, html }: { status: Status; html: string }): JSX.Element {
  return (
    <div class={`report ${status}`}>
      <Badge status={status} />
      <Markup html={html} />
    </div>
  );
}
