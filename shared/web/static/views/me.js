// The owner's profile, consent, export and erasure.

import { call, get, setToken } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { consents, enter, session, today, updateProfile } from "../session.js";
import { actions, button, card, choice, confirmed, field, form, toast } from "../ui.js";
import { consentNotice } from "./welcome.js";

/** @import { Page } from "../api.js" */

const MAX_NICKNAME = 40;

/** The fragment that the page starts afresh with once the account is gone. */
export const ERASED = "#/erased";

export function meView() {
  const { nickname, role, timezone } = session.me;
  const zones = [...new Set([timezone, ...Intl.supportedValuesOf("timeZone")])];
  return [
    h("h1", {}, t.me.title),
    card(t.me.profile, form(t.save, save,
      field(t.me.nickname, h("input", { name: "nickname", value: nickname, maxlength: MAX_NICKNAME, autocomplete: "nickname" })),
      choice(t.me.role, "role", t.roles, role),
      field(t.me.timezone, h("select", { name: "timezone" }, zones.map((zone) => h("option", { selected: zone === timezone }, zone)))))),
    card(t.me.privacy,
      consents() ? [h("p", { class: "muted" }, t.me.on), button(t.me.withdraw, () => save({ consent: false }))] : consentNotice(),
      accountActions()),
    button(t.me.signOut, signOut, { class: "link quiet" }),
  ];
}

/** @param {Parameters<typeof updateProfile>[0]} change */
async function save(change) {
  await updateProfile(change);
  enter(); // a change that ends consent does not send them back to the door
  await session.refresh();
  toast(t.saved);
}

/** The rights that an owner has even with no pet left. */
export const accountActions = () => actions(button(t.me.export, exportAll), button(t.me.erase, erase, { class: "button danger" }));

/** Joins the pages of the export into one file. */
async function exportAll() {
  const items = [];
  /** @type {Page<object>} */
  let page = { items: [] };
  do {
    page = await get("me/export", { cursor: page.nextCursor });
    items.push(page.items);
  } while (page.nextCursor);
  const href = URL.createObjectURL(new Blob([JSON.stringify({ items: items.flat() }, null, 2)], { type: "application/json" }));
  h("a", { href, download: `petlore-${today()}.json` }).click();
}

async function erase() {
  if (!(await confirmed(t.me.erase, h("p", {}, t.me.eraseWarning), t.me.eraseForGood))) return;
  await call("DELETE", "me?confirm=true");
  setToken(null);
  history.replaceState(null, "", ERASED);
  location.reload();
}

/** Reloading leaves nothing of this owner in the page. */
function signOut() {
  setToken(null);
  history.replaceState(null, "", location.pathname);
  location.reload();
}
