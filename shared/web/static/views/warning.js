// The emergency warning of a pet's check-in or reading. It stays at the top of the views
// of its care, as long as a draft would, until the owner puts it away.

import { fill, h } from "../dom.js";
import { draft, keepDraft } from "../drafts.js";
import { t } from "../i18n.js";
import { session } from "../session.js";
import { button, urgentCard } from "../ui.js";

/** @import { Pet, Urgent } from "../types.js" */

/** @param {Pet} pet */
const keyOf = (pet) => `warning/${pet.id}`;

/** @param {Pet} pet */
export const warning = (pet) => h("div", { id: keyOf(pet), class: "warning" }, card(pet));

/** @param {Pet} pet @param {Urgent} [urgent] none to put it away */
export function keepWarning(pet, urgent) {
  keepDraft(keyOf(pet), urgent ? { reason: urgent.reason ?? t.chat.urgent, advice: urgent.advice } : {});
  const shown = document.getElementById(keyOf(pet));
  if (shown) fill(shown, card(pet));
  if (shown && urgent) scrollTo(0, 0);
}

/** @param {Pet} pet */
function card(pet) {
  const { reason, advice } = draft(keyOf(pet));
  return Boolean(advice) && [urgentCard({ reason: session.pets.length > 1 ? `${pet.name} · ${reason}` : reason, advice }), button(t.checkin.understood, () => keepWarning(pet), { class: "link quiet" })];
}
