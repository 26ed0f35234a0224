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

/** What this tab showed before a reload, or else the latest work, as a new draft in a new tab. */
export function lastDraft(): Draft | undefined {
  const all = drafts();
  const own = all.find(({ id }) => id === sessionStorage.getItem(SHOWN));
  return own ?? (all[0] && newDraft(all[0].work));
}

/** False if the browser refuses. Copies, and examples that were only looked at, are cleared away. */
export function keep({ id, work }: Draft, isNew: boolean): boolean {
  try {
    const text = JSON.stringify(work);
    localStorage.setItem(PREFIX + id, JSON.stringify({ saved: Date.now(), work }));
    sessionStorage.setItem(SHOWN, id);
    for (const other of isNew ? drafts() : []) {
      if (other.id !== id && (isExample(other.work) || JSON.stringify(other.work) === text))
        forget(other.id);
    }
    return true;
  } catch {
    return false;
  }
}

export function forget(id: string): void {
  localStorage.removeItem(PREFIX + id);
}
