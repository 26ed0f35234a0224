// Drafts in the browser's storage. Each has a key of its own, so that neither another tab nor an
// example, a file or a link ever overwrites one.

import { isExample } from "../examples/examples";
import { restored, type Work } from "./work";

const PREFIX = "whowins.draft.1.";
/** In the tab's own storage: which draft it shows. */
const SHOWN = "whowins.shown";

export interface Draft {
  id: string;
  work: Work;
}

export function newDraft(work: Work): Draft {
  return { id: `${Date.now()}-${Math.random().toString(36).slice(2)}`, work };
}

/** The latest first. There are none if the browser refuses storage. */
export function drafts(): Draft[] {
  const found: (Draft & { saved: number })[] = [];
  for (const key of keys().filter((key) => key.startsWith(PREFIX))) {
    try {
      const { saved, work } = JSON.parse(localStorage.getItem(key) ?? "") as {
        saved: number;
        work: unknown;
      };
      found.push({ id: key.slice(PREFIX.length), saved, work: restored(work) });
    } catch {
      // What cannot be read is left as it is.
    }
  }
  return found.sort((first, second) => second.saved - first.saved);
}

function keys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** A copy of what this tab showed before a reload, or else of the latest work. */
export function lastDraft(): Draft | undefined {
  const all = drafts();
  const last = all.find(({ id }) => id === sessionStorage.getItem(SHOWN)) ?? all[0];
  return last && newDraft(last.work);
}

/** False if the browser refuses. A new draft is stored only once it is more than a copy. */
export function keep({ id, work }: Draft, isNew: boolean): boolean {
  try {
    const others = isNew ? drafts() : [];
    const original = others.find((other) => JSON.stringify(other.work) === JSON.stringify(work));
    const key = original?.id ?? id;
    localStorage.setItem(PREFIX + key, JSON.stringify({ saved: Date.now(), work }));
    sessionStorage.setItem(SHOWN, key);
    // An example that was only looked at is in the menu anyway.
    for (const other of others) {
      if (other !== original && isExample(other.work)) localStorage.removeItem(PREFIX + other.id);
    }
    return true;
  } catch {
    return false;
  }
}
