// What a visitor has typed and chosen. Links and drafts store it, so a field may be added with a
// default here, but none may be removed or change its meaning.

export const BLANK = {
  rules: "",
  /** By name, as they are typed. */
  inputs: {} as Record<string, string>,
  ranges: {} as Record<string, string>,
  /** Empty for the game's own. */
  value: "",
  mover: "alice",
  view: "pattern",
  /** Whether the law and the code are for the parameters' inputs, and not for all their values. */
  fixed: false,
  claim: "",
  language: "cpp",
  sample: "",
  patterns: "HHT THH",
  letters: "HT",
};

export type Work = typeof BLANK;
export type Change = (fields: Partial<Work>) => void;

function isLike(value: unknown, model: unknown): boolean {
  if (typeof model !== "object") return typeof value === typeof model;
  return (
    typeof value === "object" &&
    value !== null &&
    Object.values(value).every((each) => typeof each === "string")
  );
}

/** Throws unless the data is stored work. */
export function restored(data: unknown): Work {
  const work = { ...BLANK, ...(data as object) };
  const fits = Object.entries(BLANK).every(([field, model]) =>
    isLike(work[field as keyof Work], model),
  );
  if (!fits || !Object.hasOwn(data as object, "rules")) throw new Error("not stored work");
  return work;
}

/** A game may call a name `constructor`, which every object inherits. */
export function entry(record: Record<string, string>, name: string): string {
  return Object.hasOwn(record, name) ? (record[name] ?? "") : "";
}
