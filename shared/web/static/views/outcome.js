// A write to the record: the question that it may raise, its receipt, and taking it back.

import { call, is, withQuery } from "../api.js";
import { h } from "../dom.js";
import { t, withDates } from "../i18n.js";
import { loadSession, petWith, session } from "../session.js";
import { chosen, explain, sheet, toast, urgentCard } from "../ui.js";
import { keepWarning } from "./warning.js";

/** @import { Problem } from "../api.js" */
/** @import { Memory, Outcome, Receipt } from "../types.js" */

/**
 * Writes to the record. If the server has a question first, the owner is asked it, and
 * nothing is returned if they back out.
 * @template {Outcome} T
 * @param {"POST" | "PUT"} method
 * @param {string} path
 * @param {object} body
 * @param {(question: Problem) => Record<string, string>} answers the label of each, by the query parameter that gives it
 * @returns {Promise<T | undefined>}
 */
export async function submit(method, path, body, answers) {
  try {
    return await call(method, path, body);
  } catch (error) {
    if (!is(error, "confirmation_required")) throw error;
    const answer = await chosen(t.checkFirst, h("p", {}, explain(error)), answers(/** @type {Problem} */ (error)));
    return answer ? call(method, withQuery(path, { [answer]: true }), body) : undefined;
  }
}

/** A write may have changed more than the record: a death, a nickname, the unit of weight. @param {Receipt} receipt */
export const followReceipt = ({ kind }) => kind !== "mark" && loadSession().catch(() => {}); // the next visit does

/** Redraws the page and says what was done. A warning comes first, so that it depends on nothing loading. @param {Outcome} [outcome] */
export async function showOutcome(outcome) {
  if (!outcome) return;
  const { receipt, urgent } = outcome;
  const pet = petWith(receipt.petId);
  if (urgent && pet) {
    keepWarning(pet, urgent);
    await sheet(t.checkin.heed, () => urgentCard(urgent));
  }
  await followReceipt(receipt);
  await session.refresh();
  showReceipts([receipt]);
}

/** @param {Receipt[]} receipts */
export function showReceipts(receipts) {
  const [only, more] = receipts;
  toast(receipts.map(({ text }) => withDates(text)).join(" / "), only.undo && !more ? () => undo(only).then(showOutcome, showRefusal) : undefined);
}

/** Says why a write failed. If the page was out of date, it is drawn again first. @param {unknown} error */
export async function showRefusal(error) {
  if (is(error, "conflict")) await session.refresh();
  toast(explain(error));
}

/** @param {Receipt} receipt @returns {Promise<Outcome>} */
export const undo = (receipt) => call("POST", "me/undo", { token: receipt.undo });

/**
 * Accepts or turns down a memory that waits for the owner's word, unless someone already has.
 * @param {string | undefined} petId @param {string} memoryId @param {boolean} yes
 * @returns {Promise<Outcome>}
 */
export async function settle(petId, memoryId, yes) {
  const path = `${petId ? `pets/${petId}` : "me"}/memories/${memoryId}`;
  /** @type {Memory} */
  const { status, version } = await call("GET", path);
  if (status !== "pending") return { receipt: { petId, kind: "confirm", status: "refused", text: t.settled } };
  return call(yes ? "POST" : "DELETE", withQuery(yes ? `${path}/confirm` : path, { version, confirm: true }));
}
