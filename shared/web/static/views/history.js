// One memory: where it came from, its history, and the ways to change it.

import { all, get } from "../api.js";
import { h } from "../dom.js";
import { formatDate, formatDay, formatTime, t, word } from "../i18n.js";
import { caresFor, pathOf } from "../session.js";
import { actions, button, sheet } from "../ui.js";
import { editFact } from "./entry.js";
import { act, dateOf, subjectPath, tags } from "./fact.js";

/** @import { LogEntry, Memory, Pet } from "../types.js" */
/** @import { Action } from "./fact.js" */

/** Slots whose earlier records stay true, and so can be put right. */
const DATED_SLOTS = ["medication", "diet_brand", "weight", "measurement", "vaccine_date", "deworm_date"];

/** Shows the memory behind a part of the pet's record. @param {Pet} pet @param {string} id */
export const openFact = async (pet, id) => showFact(pet, await get(`${pathOf(pet)}/memories/${id}`));

/** @param {Pet} pet @param {Memory} memory */
export async function showFact(pet, memory) {
  /** @type {LogEntry[]} */
  const history = await all(`${subjectPath(pet, memory.subject)}/events`, { memoryId: memory.id });
  const live = memory.status !== "deleted" && memory.status !== "outdated";
  const earlier = memory.status === "outdated" && (memory.outdatedReason === "conflict" || memory.ended) && DATED_SLOTS.includes(memory.slot ?? "");
  const author = authorOf(memory);
  const detail = (/** @type {string} */ term, /** @type {string} */ text) => h("div", {}, h("dt", {}, term), h("dd", {}, text));
  await sheet(word({ ...t.categories.pet, ...t.categories.owner }, memory.category), (close) => {
    const offer = (/** @type {Action} */ action, /** @type {string} */ label, className = "button") =>
      (memory.subject === "owner" || caresFor(pet)) && button(label, () => {
        close();
        return action === "edit" ? editFact(pet, memory) : act(pet, memory, action);
      }, { class: className });
    return [
      h("p", { class: "statement" }, memory.content),
      h("div", { class: "tags" }, tags(memory)),
      memory.quote && h("blockquote", {}, h("small", {}, author ? t.family.said(author) : t.fact.quote), memory.quote),
      h("dl", { class: "details" },
        detail(t.fact.date, dateOf(memory)),
        detail(t.fact.origin, word(t.origins, memory.origin)),
        author && !memory.quote && detail(t.family.addedBy, author),
        detail(t.fact.source, author && memory.source === "user_stated" ? t.family.stated : word(t.sources, memory.source)),
        memory.validUntil && detail(t.fact.validUntil, formatDay(memory.validUntil)),
        memory.value?.until && detail(t.fact.validUntil, formatDate(memory.value.until))),
      actions(
        live && offer("confirm", t.fact.do.confirm, "button primary"),
        (live || earlier) && offer("edit", t.edit),
        memory.status !== "deleted" && offer("delete", t.fact.do.delete, "button danger")),
      h("div", { class: "spread" }, h("h3", {}, t.fact.history), offer("undo", t.fact.undoLast, "link")),
      h("ol", { class: "timeline" }, history.map(historyEntry)),
    ];
  });
}

/** Who said or did something, if the pet is shared or was. @param {{by?: string, memberId?: string}} signed */
const authorOf = ({ by, memberId }) => by ?? (memberId && t.family.former);

/** @param {LogEntry} entry */
function historyEntry({ action, at, saidAt = at, origin, before, after, ...signed }) {
  const reworded = before && before.content !== after.content;
  return h("li", {},
    h("strong", {}, word(t.actions, action)),
    (reworded || !before) && h("p", {}, reworded && [h("s", {}, before.content), " → "], after.content),
    h("small", {}, [formatTime(saidAt), word(t.origins, origin), authorOf(signed)].filter(Boolean).join(" · ")));
}
