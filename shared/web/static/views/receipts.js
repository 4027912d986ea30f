// What a message did to the record, under its reply: each thing with its undo, or with the answers to what it asks.

import { is } from "../api.js";
import { fill, h, icon, root } from "../dom.js";
import { t, withDates } from "../i18n.js";
import { button, explain, urgentCard } from "../ui.js";
import { give } from "./dose.js";
import { followReceipt, settle, undo } from "./outcome.js";

/** @import { Icon } from "../dom.js" */
/** @import { Outcome, Receipt, Urgent } from "../types.js" */

/** @type {Record<Receipt["status"], Icon>} */
const ICONS = { done: "check", asks: "chat", refused: "warning", waiting: "past" };

/** Whether it tells of more than a fact that was known already. @param {Receipt} receipt */
export const isNews = ({ kind, status, undo: token }) => kind !== "add" || status !== "done" || Boolean(token);

export class Receipts {
  element = h("div", { class: "receipts" });
  /** @type {Receipt[]} */
  all = [];
  /** @type {Map<string, HTMLElement>} each that has been shown, which keeps what the owner has done with it */
  drawn = new Map();

  /** @param {Receipt[]} receipts all that the turn now has @param {Urgent} [warned] the warning that the reply has already */
  show(receipts, warned) {
    this.all = receipts;
    const warnings = receipts.flatMap(({ urgent, undone }) => (urgent && !undone && urgent.advice !== warned?.advice ? [urgentCard(urgent)] : []));
    fill(this.element, warnings, receipts.filter(isNews).map((receipt) => {
      const key = `${receipt.undo} ${receipt.text}`;
      const element = this.drawn.get(key) ?? slip(receipt);
      this.drawn.set(key, element);
      return element;
    }));
  }

  get waiting() {
    return this.all.some(({ status }) => status === "waiting");
  }
}

/** Has a screen reader say receipts after the reply, and the page follow what they changed. @param {Receipt[]} receipts */
export function welcome(receipts) {
  for (const { text } of receipts.filter(isNews)) root("announcer").append(` ${text}`);
  const changed = receipts.find(({ undo: token, kind }) => token && kind !== "mark");
  if (changed) followReceipt(changed);
}

/** @param {Receipt} first */
function slip(first) {
  const element = h("div", { tabindex: -1 });

  /** A button whose outcome takes the slip's place. @param {string} label @param {() => Promise<Outcome | undefined>} action @param {Receipt} [after] to show instead */
  const offer = (label, action, after) => button(label, async () => {
    try {
      const outcome = await action();
      if (!outcome) return;
      await followReceipt(outcome.receipt);
      draw(after ?? outcome.receipt);
    } catch (error) {
      if (!is(error, "conflict")) throw error;
      element.querySelector(".answers")?.replaceWith(h("small", { class: "answers", role: "alert" }, explain(error)));
    }
    element.focus({ preventScroll: true });
  }, { class: after ? "link" : "chip" });

  /** @param {Receipt} receipt */
  function controls(receipt) {
    const { petId, status, text, memoryId, dose } = receipt;
    if (receipt.undone || receipt.answered) return h("span", { class: "tag" }, receipt.undone ? t.chat.undone : t.chat.answered);
    if (status === "done") return receipt.undo && offer(t.undo, () => undo(receipt), { ...receipt, undone: true });
    if (memoryId) return [offer(t.chat.answers.no, () => settle(petId, memoryId, false)), offer(t.chat.answers.yes, () => settle(petId, memoryId, true))];
    if (dose) return offer(t.today.given, () => give({ ...dose, petId: String(petId), text }));
    return status !== "refused" && h("a", { class: "link", href: "#/today" }, t.chat.toToday);
  }

  /** @param {Receipt} receipt */
  function draw(receipt) {
    element.className = `receipt ${receipt.undone || receipt.answered ? "past" : receipt.status}`;
    fill(element, icon(ICONS[receipt.status]), h(receipt.undone ? "s" : "span", { class: "grow" }, withDates(receipt.text)), h("span", { class: "answers" }, controls(receipt)));
  }

  draw(first);
  return element;
}
