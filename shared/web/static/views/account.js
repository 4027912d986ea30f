// The rights that an owner has even with no pet left: export, erasure and leaving.

import { dropAllPhotos } from "../album.js";
import { call, get, setToken } from "../api.js";
import { copier } from "../copier.js";
import { h } from "../dom.js";
import { dropDrafts } from "../drafts.js";
import { t } from "../i18n.js";
import { session, today } from "../session.js";
import { actions, button, confirmed, sheet } from "../ui.js";

/** @import { Page } from "../api.js" */

/** The fragment that the page starts afresh with once the account is gone. */
export const ERASED = "#/erased";

export const accountActions = () => actions(button(t.me.export, exportAll), button(t.me.erase, erase, { class: "button danger" }));

export const signOutButton = () => button(t.me.signOut, () => signOut(), { class: "link quiet" });

/** Joins the pages of the export into one file. */
async function exportAll() {
  const items = [];
  /** @type {Page<object>} */
  let page = { items: [] };
  do {
    page = await get("me/export", { cursor: page.nextCursor });
    items.push(page.items);
  } while (page.nextCursor);
  const text = JSON.stringify({ items: items.flat() }, null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: `petlore-${today()}.json` }).click();
  // A web-view that refuses a download does not tell the page.
  await sheet(t.me.exported, () => [h("p", {}, t.me.noDownload), copier(text)]);
  URL.revokeObjectURL(href);
}

async function erase() {
  if (!(await confirmed(t.me.erase, h("p", {}, t.me.eraseWarning, session.pets.some(({ members }) => members) && t.family.accountErased), t.me.eraseForGood))) return;
  await call("DELETE", "me?confirm=true");
  await signOut(ERASED);
}

/** Reloading leaves nothing of this owner in the page. */
async function signOut(address = location.pathname) {
  await dropAllPhotos();
  setToken(null);
  dropDrafts();
  history.replaceState(null, "", address);
  location.reload();
}
