// What a reload must not lose of a pet's chats with an advisor: which one is open
// in this tab, and the questions that only this device may have. Those outlive
// the tab, as drafts do, whichever chat is open.

import { draft, keepDraft } from "../drafts.js";

/** @import { Advisor, Pet, Urgent } from "../types.js" */

/** @typedef {{key?: string, id?: string, inDoubt: {requestId: string, message: string, urgent?: Urgent}[]}} Place */

/** @param {Pet} pet @param {Advisor} role */
const nameOf = (pet, role) => `petlore.chat:${pet.id}:${role}`;

/** The chats that have a question in doubt. @param {Pet} pet @param {Advisor} role @returns {Place[]} */
export const placesInDoubt = (pet, role) => Object.values(draft(nameOf(pet, role))).map((place) => JSON.parse(place));

/** The chat that is open in this tab, or else one with a question in doubt. @param {Pet} pet @param {Advisor} role @returns {Place} */
export const placeOf = (pet, role) => JSON.parse(sessionStorage.getItem(nameOf(pet, role)) ?? "null") ?? placesInDoubt(pet, role).pop() ?? { inDoubt: [] };

/** @param {Pet} pet @param {Advisor} role @param {Place} place @param {boolean} open whether the owner has just turned to it */
export function keepPlace(pet, role, place, open) {
  const name = nameOf(pet, role);
  if (open || placeOf(pet, role).key === place.key) sessionStorage.setItem(name, JSON.stringify(place));
  const places = [...placesInDoubt(pet, role).filter(({ key }) => key !== place.key), place].filter(({ inDoubt }) => inDoubt.length);
  keepDraft(name, Object.fromEntries(places.map((each) => [each.key, JSON.stringify(each)])));
}
