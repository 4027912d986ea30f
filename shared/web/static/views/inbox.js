// Alerts and reminders, and which of them the owner wants.

import { call, get } from "../api.js";
import { emoji, h } from "../dom.js";
import { editor } from "../editor.js";
import { formatTime, t, withDates } from "../i18n.js";
import { choosePet, loadSession, pathOf, session, today, writesFor } from "../session.js";
import { button, checkbox, empty, paged, sheet, toast } from "../ui.js";
import { addFact } from "./entry.js";
import { isEmergency } from "./warning.js";

/** @import { Page } from "../api.js" */
/** @import { Notice, Pet } from "../types.js" */

const NEWEST = 5; // entries that decide the tab's mark

/** @type {Record<string, string>} */
const GLYPHS = {
  low_mood: "😔", declining: "📉", weight_loss: "⚖️", not_eating: "🥣", vaccine_due: "💉", deworm_due: "💊", birthday: "🎂",
  reminder: "⏰", follow_up: "💬", dangerous_reading: "🚨", doubled_dose: "🚨",
};

/** The view where an entry is acted on. @type {Record<string, keyof typeof t.inbox.open | undefined>} */
const VIEWS = {
  reminder: "today", follow_up: "chat", low_mood: "checkin", declining: "checkin", weight_loss: "checkin", not_eating: "checkin",
  dangerous_reading: "care", doubled_dose: "care",
};

/** The slot in which care that is due is recorded. @type {Record<string, string | undefined>} */
const SLOTS = { vaccine_due: "vaccine_date", deworm_due: "deworm_date" };

/** @param {Pet} pet */
export const inboxView = async (pet) => [
  h("div", { class: "spread" }, h("h1", {}, t.inbox.title), button(t.inbox.settingsButton, () => chooseAlerts(pet), { id: "alerts" })),
  await paged(read, (notices) => (notices.length ? notices.map(letter) : empty("📭", t.inbox.none))),
];

/** Loads a page, whose entries count as read from then on. @param {string} [cursor] */
async function read(cursor) {
  /** @type {Page<Notice>} */
  const page = await get("me/notifications", { cursor });
  const newest = page.items.find(({ unread }) => unread);
  if (newest) await call("PUT", "me/notifications/read", { through: newest.id }).catch(() => {}); // they stay marked
  return page;
}

/** Marks the inbox's tab if something waits in it. No view waits for this. @param {HTMLElement} tab */
export async function markUnread(tab) {
  /** @type {Page<Notice>} */
  const { items } = await get("me/notifications", { limit: NEWEST }).catch(() => ({ items: [] }));
  if (items.some(({ unread }) => unread)) tab.setAttribute("aria-description", t.inbox.unread);
}

/** @param {Notice} notice */
function letter(notice) {
  const { petId, kind, message, createdAt, unread, withdrawn, care, careName } = notice;
  const title = /** @type {Record<string, string>} */ ({ ...t.inbox.emergencies, ...t.inbox.kinds, ...t.inbox.care })[care ?? kind] ?? t.inbox.custom;
  const pet = session.pets.find(({ id }) => id === petId);
  const [view, slot] = [VIEWS[kind], SLOTS[kind]];
  return h("article", { class: isEmergency(notice) && !withdrawn ? "card letter urgent" : "card letter" },
    emoji(GLYPHS[kind] ?? "✉️", "avatar"),
    h("div", { class: "grow" },
      h("div", { class: "spread" },
        h("h2", {}, pet && `${pet.name} · `, title),
        unread && h("span", { class: "tag risk" }, t.inbox.unread),
        withdrawn && h("span", { class: "tag" }, t.inbox.withdrawn)),
      h("p", {}, withdrawn ? h("s", { class: "muted" }, withDates(message)) : withDates(message)),
      withdrawn && h("p", {}, t.inbox.whyWithdrawn),
      h("div", { class: "spread" },
        h("small", {}, formatTime(createdAt)),
        pet && slot && !withdrawn && writesFor(pet) &&
          button(t.inbox.record, () => addFact(pet, "pet", { slot, value: { kind: care, name: careName, date: today() }, title: `${pet.name} · ${t.inbox.record}` }), { class: "link" }),
        pet && view && !withdrawn && h("a", { class: "link", href: `#/${view}`, onclick: () => choosePet(pet) }, t.inbox.open[view]))));
}

/** @param {Pet} pet */
const chooseAlerts = (pet) =>
  sheet(t.inbox.settings(pet.name), (close) => editor({
    label: t.save,
    record: pet,
    fields: ({ muted }) => h("div", {}, Object.entries(t.inbox.kinds).map(([kind, label]) => checkbox(label, kind, !muted.includes(kind)))),
    async save(changes) {
      /** @type {Pet} the list is replaced whole, and another device may have changed it */
      const { muted } = await get(pathOf(pet));
      return call("PUT", pathOf(pet), { muted: [...muted, ...Object.keys(changes)].filter((kind) => !changes[kind]) });
    },
    async done() {
      await loadSession();
      close();
      await session.refresh();
      toast(t.saved);
    },
  }));
