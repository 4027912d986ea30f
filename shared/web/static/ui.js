// The parts that every view is made of: buttons, forms, sheets and toasts.

import { is, Problem } from "./api.js";
import { catchBack, closeSheets } from "./back.js";
import { emoji, fill, h, icon, root } from "./dom.js";
import { t, withDates, word } from "./i18n.js";
import { dropErasedPets, followProfile, session } from "./session.js";

/** @import { Page } from "./api.js" */
/** @import { Attributes, Child, Icon } from "./dom.js" */

const TOAST_MS = 9000;
const GLANCE = 16; // characters, of a toast that needs only half as long
export const DOUBLE_TAP_MS = 500;

/**
 * Says what went wrong, and deals with what no retry could: a session that is
 * over starts the page afresh, and a pet that was erased or a consent that was
 * withdrawn elsewhere leaves it.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof Problem)) {
    console.error(error);
    return t.problem.unavailable;
  }
  if (is(error, "unauthenticated")) location.reload();
  if (is(error, "consent_required")) followProfile();
  if (is(error, "not_found")) leaveErasedPets().catch(() => {}); // the next failure looks again
  if (error.text) return withDates(error.text);
  return Object.hasOwn(t.reasons, error.reason) ? word(t.reasons, error.reason) : word(t.problem, error.code);
}

async function leaveErasedPets() {
  const [erased] = await dropErasedPets();
  if (!erased) return;
  closeSheets();
  await session.refresh();
  toast(erased.role === "owner" ? t.pets.erasedElsewhere(erased.name) : t.family.unshared(erased.name));
}

/**
 * Makes a listener that runs one action at a time. The control is marked busy
 * rather than disabled, which would take the keyboard's focus from it. If
 * the action puts something else in its place, a second tap is not for that.
 * @param {() => unknown} action
 * @param {(error: unknown) => void} [report]
 */
function guarded(action, report = (error) => toast(explain(error))) {
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    const control = /** @type {Element} */ (event.currentTarget);
    if (control.hasAttribute("aria-busy")) return;
    control.setAttribute("aria-busy", "true");
    try {
      await action();
    } catch (error) {
      report(error);
    } finally {
      control.removeAttribute("aria-busy");
      if (!control.isConnected && !control.isEqualNode(document.getElementById(control.id))) settle();
    }
  };
}

/** @param {Child} label @param {() => unknown} action @param {Attributes} [attributes] */
export const button = (label, action, attributes = {}) =>
  h("button", { type: "button", class: "button", onclick: guarded(action), ...attributes }, label);

/** @param {Icon} name @param {string} label @param {() => unknown} action */
export const iconButton = (name, label, action) =>
  button(icon(name), action, { class: "button round", "aria-label": label, title: label });

/** @param {Child[]} children */
export const actions = (...children) => h("div", { class: "actions" }, ...children);

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);

/** @param {string} glyph @param {string} text */
export const empty = (glyph, text) => h("div", { class: "empty" }, emoji(glyph), h("p", {}, text));

/**
 * A form that keeps what was typed, and says why when saving fails: beside the
 * field at fault, if there is one. To change a stored record, see editor.js.
 * @param {string} label of its button
 * @param {(values: Record<string, string>) => unknown} submit
 * @param {Child[]} fields
 */
export function form(label, submit, ...fields) {
  const failure = h("p", { class: "failure", role: "alert" });
  const element = h("form", { class: "form" }, ...fields, failure, h("button", { class: "button primary" }, label));
  let acquit = () => {};
  const report = (/** @type {unknown} */ error) => {
    const control = error instanceof Problem && controlAt(element, error.field);
    if (control) acquit = blame(control, explain(error));
    else fill(failure, explain(error));
  };
  const run = () => {
    fill(failure);
    acquit();
    return submit(Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)])));
  };
  element.addEventListener("submit", guarded(run, report));
  element.addEventListener("input", () => acquit());
  return element;
}

/** The visible control for a field of a request: `until` for "memories[0].value.until". @param {HTMLFormElement} form @param {string} path */
function controlAt(form, path) {
  const last = path.split(".").pop();
  const controls = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll(":is(.field, .choice) [name]"));
  return [...controls].find(({ name, dataset, offsetParent }) => offsetParent && (name === last || dataset.field === last));
}

/** Says beside a control what is wrong with it, until the function returned is called. @param {HTMLElement} control @param {string} message */
function blame(control, message) {
  const note = h("small", { class: "failure", role: "alert" }, message);
  control.closest(".field, .choice")?.append(note);
  control.setAttribute("aria-invalid", "true");
  control.focus();
  return () => {
    note.remove();
    control.removeAttribute("aria-invalid");
  };
}

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** @param {string} label @param {string} name */
export const checkbox = (label, name, checked = false) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", name, checked }), label);

/**
 * Radio buttons drawn as chips.
 * @param {string} legend
 * @param {string} name
 * @param {Record<string, string>} options labels by value
 * @param {string} [chosen]
 */
export const choice = (legend, name, options, chosen) =>
  h("fieldset", { class: "choice" },
    h("legend", {}, legend),
    Object.entries(options).map(([value, label]) =>
      h("label", { class: "chip" }, h("input", { type: "radio", name, value, checked: value === chosen }), h("span", {}, label))));

/**
 * A list that loads its next page on request.
 * @template T
 * @param {(cursor?: string) => Promise<Page<T>>} load
 * @param {(items: T[]) => Child} draw given every item so far
 */
export async function paged(load, draw) {
  const element = h("div", { class: "stack", tabindex: -1 });
  /** @type {T[]} */
  const items = [];
  const next = async (/** @type {string | undefined} */ cursor) => {
    const page = await load(cursor);
    items.push(...page.items);
    fill(element, draw(items), page.nextCursor && button(t.more, () => next(page.nextCursor)));
    if (cursor) element.focus({ preventScroll: true });
  };
  await next(undefined);
  return element;
}

let settling = 0;

/** Takes no taps for a moment, since one now would be meant for what was there before. */
function settle() {
  const { classList } = document.documentElement;
  classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => classList.remove("settling"), DOUBLE_TAP_MS);
}

/**
 * Opens a modal sheet, which Back closes too, and resolves when it has closed.
 * @param {string} title
 * @param {(close: () => void) => Child} build
 * @returns {Promise<void>}
 */
export function sheet(title, build) {
  const dialog = h("dialog", { class: "sheet", "aria-label": title });
  const close = () => dialog.close();
  fill(dialog, h("div", { class: "stack" },
    h("div", { class: "spread" }, h("h2", {}, title), iconButton("close", t.close, close)),
    build(close)));
  dialog.addEventListener("mousedown", (event) => event.target === dialog && close()); // on the backdrop
  document.body.append(dialog);
  dialog.showModal();
  settle();
  catchBack();
  dialog.addEventListener("close", settle);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.remove())));
}

/** Asks a question, and gives the key of its answer unless the owner backs out. @param {string} title @param {Child} body @param {Record<string, string>} answers labels by key */
export async function chosen(title, body, answers) {
  /** @type {string | undefined} */
  let answer;
  const options = Object.entries(answers);
  await sheet(title, (close) => [
    h("div", { class: "stack" }, body),
    actions(
      button(t.cancel, close, { autofocus: true }),
      options.map(([key, label]) => button(label, () => {
        answer = key;
        close();
      }, { class: options.length > 1 ? "button danger" : "button danger solid" }))),
  ]);
  return answer;
}

/** Asks before something that is hard to take back. @param {string} title @param {Child} body @param {string} yes */
export const confirmed = async (title, body, yes) => Boolean(await chosen(title, body, { yes }));

/**
 * Shows a passing message in the header, in place of the last one. It stays
 * while it is pointed at or has the focus, and a tap shows all of a long one.
 * @param {string} text
 * @param {() => unknown} [undo]
 */
export function toast(text, undo) {
  const element = h("div", { class: "toast" }, h("span", { tabindex: -1 }, text));
  if (undo) {
    element.append(button(t.undo, () => {
      element.remove();
      return undo();
    }, { class: "link" }));
  }
  const expire = () => (element.matches(":hover, :focus-within") ? setTimeout(expire, TOAST_MS) : element.remove());
  setTimeout(expire, undo || text.length > GLANCE ? TOAST_MS : TOAST_MS / 2);
  fill(root("toasts"), element);
}

/** Has a screen reader say something that sighted owners have watched appear. @param {string} text */
export const announce = (text) => fill(root("announcer"), text);

/** @param {{reason?: string, advice: string}} urgent */
export const urgentCard = (urgent) =>
  h("div", { class: "urgent", role: "alert" }, h("strong", {}, icon("warning"), urgent.reason ?? t.chat.urgent), h("p", {}, urgent.advice));
