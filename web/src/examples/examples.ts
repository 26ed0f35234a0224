import { BLANK, type Work } from "../keeping/work";
import builtIn from "../../../games/examples.json";

const FILES = import.meta.glob<string>(["../../../games/*.game", "./*.game"], {
  query: "?raw",
  import: "default",
  eager: true,
});

function example(
  name: string,
  inputs: Record<string, string>,
  more: Partial<Work> = {},
): [string, Work] {
  const rules = FILES[`../../../games/${name}.game`] ?? FILES[`./${name}.game`] ?? "";
  return [name, { ...BLANK, rules, inputs, ...more }];
}

const kinds: Record<string, Record<string, Record<string, string>>> = builtIn;

/** By kind, and then by name. */
export const EXAMPLES = new Map([
  [
    "Contest problems",
    new Map([
      example("strings", { s: "0011010" }, { view: "code", sample: "3\n01\n1111\n0011\n" }),
      example("stairs", { a: "0,2,1,4" }, { view: "code", sample: "4\n0 2 1 4\n" }),
    ]),
  ],
  ...Object.entries(kinds).map(([kind, games]): [string, Map<string, Work>] => [
    kind,
    new Map(Object.entries(games).map(([name, inputs]) => example(name, inputs))),
  ]),
]);

export const BY_NAME = new Map([...EXAMPLES.values()].flatMap((games) => [...games]));
export const FIRST = BY_NAME.get("wythoff") ?? BLANK;

/** Whether the work holds nothing that was typed. */
export function isExample(work: Work): boolean {
  const typed = ({ rules, inputs, ranges, claim, sample, patterns, letters }: Work): string =>
    JSON.stringify([rules, inputs, ranges, claim, sample, patterns, letters]);
  const own = typed(work);
  return [...BY_NAME.values()].some((each) => typed(each) === own);
}
