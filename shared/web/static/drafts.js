// What the owner has typed and not yet sent. A draft outlives the tab, because an
// expired session comes back in a new one. Its key names a pet, whose id no other
// owner has.

const DRAFTS = "petlore.drafts";
export const DRAFT_LIFE_MS = 48 * 60 * 60 * 1000;

/** @typedef {Record<string, string>} Values */

/** @returns {Record<string, {values: Values, until: number}>} */
const stored = () => JSON.parse(localStorage.getItem(DRAFTS) ?? "{}");

/** @param {string} key */
export function draft(key) {
  const kept = stored()[key];
  return kept?.until > Date.now() ? kept.values : {};
}

/** Keeps a draft, or with no values drops it. @param {string} key @param {Values} values */
export function keepDraft(key, values) {
  const drafts = Object.entries({ ...stored(), [key]: { values, until: Date.now() + DRAFT_LIFE_MS } });
  const live = drafts.filter(([, kept]) => kept.until > Date.now() && Object.keys(kept.values).length);
  localStorage.setItem(DRAFTS, JSON.stringify(Object.fromEntries(live)));
}

export const dropDrafts = () => localStorage.removeItem(DRAFTS);
