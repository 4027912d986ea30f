// A pet's emergency warnings: the one that answered a check-in or reading on this device, and
// those that the whole family was sent. They stay at the top of the views of its care until they are put away.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { draft, keepDraft } from "../drafts.js";
import { formatTime, t, withDates, word } from "../i18n.js";
import { session } from "../session.js";
import { HOUR_MS } from "../time.js";
import { button, urgentCard } from "../ui.js";

/** @import { Page } from "../api.js" */
/** @import { Notice, Pet, Urgent } from "../types.js" */

const RECENT_MS = 24 * HOUR_MS; // past the next dose, even of a medicine that is given once a day

/** @type {Notice[]} the inbox's recent emergencies */
let told = [];

/** @param {Notice} notice */
export const isEmergency = ({ kind }) => Object.hasOwn(t.inbox.emergencies, kind);

/** @param {Notice} notice */
const isRecent = ({ createdAt }) => Date.now() - Date.parse(createdAt) < RECENT_MS;

/** Where this device keeps its own warning. @param {string} [petId] */
const keyOf = (petId) => `warning/${petId}`;

/** Where it keeps an entry's words as this person last had them, and whether they put it away. @param {Notice} notice */
const seenKey = ({ id }) => `told/${session.me.supportId}/${id}`;

/** @param {Notice} notice */
const stands = (notice) => !notice.withdrawn && !draft(seenKey(notice)).away;

/** Reads the emergencies that `warning` draws, and returns them. */
export async function loadEmergencies() {
  /** @type {Notice[]} */
  const recent = [];
  /** @type {Page<Notice>} */
  let page = { items: [] };
  do {
    page = await get("me/notifications", { cursor: page.nextCursor });
    recent.push(...page.items.filter(isRecent));
  } while (page.nextCursor && page.items.every(isRecent));
  told = recent.filter(isEmergency);
  told.forEach(receive);
  return told;
}

/** An entry that repeats this device's own warning takes its place, since only an entry follows a correction. @param {Notice} notice */
function receive(notice) {
  const { petId, message } = notice;
  const fresh = draft(seenKey(notice)).message !== message;
  const own = draft(keyOf(petId));
  const repeats = Boolean(own.advice) && message.includes(own.advice) && (fresh || stands(notice));
  if (repeats) keepDraft(keyOf(petId), {});
  if (!fresh) return;
  keepDraft(seenKey(notice), { message, away: repeats ? own.away : "" });
  if (!repeats && stands(notice)) scrollTo(0, 0);
}

/** @param {Pet} pet */
export const warning = (pet) => h("div", { id: keyOf(pet.id), class: "warning" }, cards(pet));

/** @param {Pet} pet @param {Urgent} urgent */
export function keepWarning(pet, { reason = t.chat.urgent, advice }) {
  keepDraft(keyOf(pet.id), { reason, advice });
  if (redraw(pet)) scrollTo(0, 0);
}

/** Reports whether the view has a place for them. @param {Pet} pet */
function redraw(pet) {
  const shown = document.getElementById(keyOf(pet.id));
  if (shown) fill(shown, cards(pet));
  return Boolean(shown);
}

/** @param {Pet} pet */
function cards(pet) {
  const card = (/** @type {string} */ key, /** @type {string} */ reason, /** @type {string} */ advice, when = "") => h("div", {},
    urgentCard({ reason: session.pets.length > 1 ? `${pet.name} · ${reason}` : reason, advice }),
    h("div", { class: "spread" }, h("small", {}, when), button(t.checkin.understood, () => {
      keepDraft(key, { ...draft(key), away: "yes" });
      redraw(pet);
    }, { class: "link quiet" })));
  const { reason, advice, away } = draft(keyOf(pet.id));
  return [
    Boolean(advice) && !away && card(keyOf(pet.id), reason, advice),
    ...told.filter((notice) => notice.petId === pet.id && stands(notice)).map((notice) =>
      card(seenKey(notice), word(t.inbox.emergencies, notice.kind), withDates(notice.message), formatTime(notice.createdAt))),
  ];
}
