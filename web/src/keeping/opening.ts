import { FIRST } from "../examples/examples";
import { lastDraft, newDraft, type Draft } from "./drafts";
import { linked } from "./link";

export interface Opening {
  draft: Draft;
  /** Why the link in the address was not opened. */
  notice?: string;
}

/** What to show: the link in the address, or else the last draft, or else the first example. */
export async function opening(): Promise<Opening> {
  const fragment = location.hash.slice(1);
  const found = fragment ? await linked(fragment) : undefined;
  if (typeof found !== "object") return { draft: lastDraft() ?? newDraft(FIRST), notice: found };
  // The link becomes a draft, and a reload must not undo later edits to that.
  history.replaceState(null, "", location.pathname + location.search);
  return { draft: newDraft(found) };
}
