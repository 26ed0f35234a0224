import type { JSX } from "preact";
import { aboutPosition, missing, type Game } from "../inputs/questions";
import { Asked } from "../widgets/Asked";
import { Report } from "../widgets/Report";
import { Trouble } from "../widgets/Trouble";

export function Missing({ game }: { game: Game }): JSX.Element {
  const names = missing(game).map(({ name }) => name);
  return <p class="faint">Give a value for {new Intl.ListFormat("en").format(names)}.</p>;
}

export function Answer({ game }: { game: Game }): JSX.Element {
  if (missing(game).length > 0) return <Missing game={game} />;
  return (
    <div class="answer" aria-live="polite">
      <Asked<"solve"> call={{ command: "solve", question: aboutPosition(game) }}>
        {({ json, html, warnings, thermograph }) => (
          <div data-value={json.value}>
            <Report status={json.status} html={html} />
            {warnings.map((warning, at) => (
              <Trouble key={at} problem={warning} />
            ))}
            {thermograph && (
              <img
                class="thermograph"
                alt="Thermograph"
                src={`data:image/svg+xml,${encodeURIComponent(thermograph)}`}
              />
            )}
          </div>
        )}
      </Asked>
    </div>
  );
}
