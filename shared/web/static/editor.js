// A form over a stored record. It knows which fields the owner changed, so it can
// send only those, and put them back over a newer record or a redrawn page.

import { is } from "./api.js";
import { fill, h } from "./dom.js";
import { draft, keepDraft } from "./drafts.js";
import { t } from "./i18n.js";
import { form } from "./ui.js";

/** @import { Child } from "./dom.js" */
/** @import { Values } from "./drafts.js" */

/**
 * @template R, S
 * @param {object} options
 * @param {string} options.label of its button
 * @param {R} options.record
 * @param {(record: R) => Child} options.fields
 * @param {(changes: Values, record: R, values: Values) => Promise<S | undefined>} options.save
 *   gives nothing if the owner backed out. An unticked box is "".
 * @param {(saved: S, more: boolean) => unknown} options.done `more` is whether the draft has changes made during the save
 * @param {() => Promise<R>} [options.reload] reads the record again after a conflict
 * @param {string} [options.draftKey] keeps the changes on this device until they are saved. A form
 *   without one would lose what is typed during a save, so it takes none.
 */
export function editor({ label, record, fields, save, done, reload, draftKey }) {
  const body = h("div", { class: "stack" });
  /** @type {Values} the record, as its fields first showed it */
  let base = {};
  const keep = (/** @type {Values} */ changes) => draftKey && keepDraft(draftKey, changes);
  const changes = () => withUnits(differences(valuesOf(body), base), body);

  /** @param {Values} typed */
  function show(typed) {
    fill(body, fields(record));
    base = valuesOf(body);
    enter(body, typed);
  }

  /** @param {R} newer */
  function rebase(newer) {
    const [typed, old] = [changes(), base];
    record = newer;
    show(typed);
    const hidden = Object.entries(differences(base, old)).filter(([name]) => name in typed).map(([, value]) => value);
    if (hidden.length) body.append(h("p", { class: "notice" }, t.changedTo(hidden.join(" · "))));
  }

  show(draftKey ? draft(draftKey) : {});
  body.addEventListener("input", () => keep(changes()));
  return form(label, async () => {
    body.inert = !draftKey;
    try {
      const sent = valuesOf(body);
      const saved = await save(changes(), record, sent).catch(async (error) => {
        if (reload && is(error, "conflict")) rebase(await reload());
        throw error;
      });
      if (saved === undefined) return;
      base = sent;
      keep(changes());
      await done(saved, Object.keys(changes()).length > 0);
    } finally {
      body.inert = false;
    }
  }, body);
}

/** @param {Values} values @param {Values} base */
const differences = (values, base) => Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== (base[name] ?? "")));

/** A changed figure means nothing without the unit that it was typed beside. @param {Values} changes @param {Element} parent */
function withUnits(changes, parent) {
  for (const { name, dataset: { unit } } of controlsOf(parent)) if (unit && name in changes) changes[unit] = valuesOf(parent)[unit];
  return changes;
}

/** @param {Element} parent */
const controlsOf = (parent) => [.../** @type {NodeListOf<HTMLInputElement>} */ (parent.querySelectorAll("[name]"))];

/** @param {HTMLInputElement} control */
const ticks = ({ type }) => type === "radio" || type === "checkbox";

/** @param {Element} parent */
function valuesOf(parent) {
  /** @type {Values} */
  const values = {};
  for (const control of controlsOf(parent)) values[control.name] ||= !ticks(control) || control.checked ? control.value : "";
  return values;
}

/** Sets controls as the owner would, so that whatever depends on them follows. @param {Element} parent @param {Values} values */
function enter(parent, values) {
  for (const [name, value] of Object.entries(values)) {
    for (const control of controlsOf(parent).filter((each) => each.name === name)) {
      if (ticks(control)) control.checked = control.value === value;
      else control.value = value;
      if (control.type !== "radio" || control.checked) control.dispatchEvent(new Event("change", { bubbles: true }));
    }
  }
}
