// From the fields to the engine's questions.

import type { Binding, Name, Outline, Question } from "../engine/protocol";
import { entry, type Work } from "../keeping/work";

/** Work whose rules have been checked. */
export interface Game {
  work: Work;
  outline: Outline;
}

/** The values that have no law, and are asked about one position. */
const PARTISAN_VALUES = ["canonical", "temperature", "mean", "class"];
/** An opening position grows too fast with its size for the engine's own choice of a range. */
const OPENING_SIZES = "1..4";

export function valueOf({ work, outline }: Game): string {
  return outline.values.includes(work.value) ? work.value : outline.value;
}

export function question(game: Game, bindings: Binding[], value = valueOf(game)): Question {
  const mover = game.outline.partisan ? game.work.mover : "alice";
  return { rules: game.work.rules, options: { bindings, value, mover } };
}

export function typed({ work }: Game, { name }: Name): string {
  return entry(work.inputs, name);
}

function bindings(game: Game, names: Name[]): Binding[] {
  return names.flatMap((each): Binding[] => {
    const text = typed(game, each);
    if (text.trim() === "") return [];
    return [each.kind === "string" ? { name: each.name, text } : `${each.name}=${text.trim()}`];
  });
}

/** The names that need a value and have none. */
export function missing(game: Game): Name[] {
  return game.outline.names.filter(
    (each) => each.default === null && typed(game, each).trim() === "",
  );
}

export function aboutPosition(game: Game): Question {
  return question(game, bindings(game, game.outline.names));
}

/** The integer parameters that have inputs. A law may be for those, or for all their values. */
export function fixable(game: Game): Name[] {
  return game.outline.names.filter(
    (each) => !each.state && each.kind === "integer" && typed(game, each).trim() !== "",
  );
}

export function aboutLaw(game: Game): Question {
  const free = game.work.fixed ? [] : fixable(game);
  const fixed = game.outline.names.filter((each) => !each.state && !free.includes(each));
  const value = valueOf(game);
  return question(game, bindings(game, fixed), PARTISAN_VALUES.includes(value) ? "outcome" : value);
}

export interface Axis {
  name: string;
  /** What stands for an empty field. If this is empty too, the engine picks the range. */
  usual: string;
}

/** A table runs over the free integers of the state, or else over the sizes of the opening position. */
export function axes({ outline }: Game): Axis[] {
  const free = outline.names.filter((each) => each.state && each.default === null);
  if (free.some((each) => each.kind !== "integer")) return [];
  if (free.length > 0) return free.map(({ name }) => ({ name, usual: "" }));
  const sizes = outline.names.filter((each) => !each.state && each.kind === "integer");
  return sizes.slice(0, 2).map(({ name }) => ({ name, usual: OPENING_SIZES }));
}

/** The bindings that all cells of the table share. */
export function shared(game: Game): Binding[] {
  const ranged = axes(game).map(({ name }) => name);
  return bindings(
    game,
    game.outline.names.filter((each) => !each.state && !ranged.includes(each.name)),
  );
}

export function aboutTable(game: Game): Question {
  const ranges = axes(game).flatMap(({ name, usual }) => {
    const range = entry(game.work.ranges, name).trim() || usual;
    return range ? [`${name}=${range}`] : [];
  });
  return question(game, [...shared(game), ...ranges]);
}
