import type { ComponentChildren, JSX } from "preact";
import type { Problem } from "../engine/protocol";

/** Messages put code between backquotes. */
function worded(message: string): ComponentChildren {
  const sentence = message.replace(/^(?!whowins)[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
  return sentence.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

export function Trouble({
  problem,
  children,
}: {
  problem: Problem;
  children?: ComponentChildren;
}): JSX.Element {
  const { kind, message, place, notes = [], helps = [] } = problem;
  return (
    <div class={`trouble ${kind.replaceAll(" ", "-")}`} role="status">
      <p>
        <strong>{worded(message)}</strong>
        {place && (
          <span class="faint">
            {" "}
            ({place.source}, line {place.line}, column {place.column})
          </span>
        )}
      </p>
      {[...notes, ...helps].map((line, at) => (
        <p key={at}>{worded(line)}</p>
      ))}
      {children}
    </div>
  );
}
