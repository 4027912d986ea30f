// Alerts and reminders, and which of them the owner wants.

import { call, get } from "../api.js";
import { emoji, h } from "../dom.js";
import { formatTime, t } from "../i18n.js";
import { loadSession, pathOf, session } from "../session.js";
import { button, checkbox, empty, form, paged, sheet, toast } from "../ui.js";

/** @import { Notice, Pet } from "../types.js" */

/** @type {Record<string, string>} */
const GLYPHS = { low_mood: "😔", declining: "📉", weight_loss: "⚖️", not_eating: "🥣", vaccine_due: "💉", deworm_due: "💊", birthday: "🎂" };

/** @param {Pet} pet */
export const inboxView = async (pet) => [
  h("div", { class: "spread" }, h("h1", {}, t.inbox.title), button(t.inbox.settingsButton, () => chooseAlerts(pet), { id: "alerts" })),
  await paged((cursor) => get("me/notifications", { cursor }), (/** @type {Notice[]} */ notices) =>
    notices.length ? notices.map(letter) : empty("📭", t.inbox.none)),
];

/** @param {Notice} notice */
function letter({ petId, kind, message, createdAt }) {
  const title = /** @type {Record<string, string>} */ (t.inbox.kinds)[kind] ?? t.inbox.other;
  const pet = session.pets.find(({ id }) => id === petId);
  return h("article", { class: "card letter" },
    emoji(GLYPHS[kind] ?? "✉️", "avatar"),
    h("div", { class: "grow" }, h("h2", {}, pet && `${pet.name} · `, title), h("p", {}, message), h("small", {}, formatTime(createdAt))));
}

/** @param {Pet} pet */
function chooseAlerts(pet) {
  const kinds = Object.entries(t.inbox.kinds);
  return sheet(t.inbox.settings(pet.name), (close) => form(t.save, async (wanted) => {
    await call("PUT", pathOf(pet), { muted: kinds.map(([kind]) => kind).filter((kind) => !wanted[kind]) });
    await loadSession();
    close();
    await session.refresh();
    toast(t.saved);
  }, h("div", {}, kinds.map(([kind, label]) => checkbox(label, kind, !pet.muted.includes(kind))))));
}
