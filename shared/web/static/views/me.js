// The owner's profile and consent.

import { h } from "../dom.js";
import { editor } from "../editor.js";
import { t } from "../i18n.js";
import { consents, enter, session, updateProfile } from "../session.js";
import { button, card, field, toast } from "../ui.js";
import { unitSelect } from "../weight.js";
import { accountActions, signOut } from "./account.js";
import { consentNotice, roleFields, roleOf } from "./consent.js";

/** @import { Profile } from "../types.js" */

const MAX_NICKNAME = 40;

export const meView = () => [
  h("h1", {}, t.me.title),
  card(t.me.profile, editor({
    label: t.save, record: session.me, fields, done,
    save: ({ role, guardian, ...changes }, _, values) => updateProfile({ ...changes, ...((role ?? guardian) === undefined ? {} : roleOf(values)) }),
  })),
  card(t.me.privacy,
    consents() ? [h("p", { class: "muted" }, t.me.on), button(t.me.withdraw, () => updateProfile({ consent: false }).then(done))] : consentNotice(),
    accountActions()),
  card(t.me.support, h("p", {}, h("code", { class: "support-id" }, session.me.supportId)), h("p", { class: "muted" }, t.me.supportHint)),
  button(t.me.signOut, () => signOut(), { class: "link quiet" }),
];

/** @param {Profile} profile */
function fields(profile) {
  const { nickname, timezone } = profile;
  const zones = [...new Set([timezone, ...Intl.supportedValuesOf("timeZone")])];
  return [
    field(t.me.nickname, h("input", { name: "nickname", value: nickname, maxlength: MAX_NICKNAME, autocomplete: "nickname" })),
    roleFields(profile, false),
    field(t.me.weightUnit, unitSelect("weightUnit")),
    field(t.me.timezone, h("select", { name: "timezone" }, zones.map((zone) => h("option", { selected: zone === timezone }, zone)))),
  ];
}

async function done() {
  enter(); // a change that ends consent does not send them back to the door
  await session.refresh();
  toast(t.saved);
}
