// The owner's profile and consent.

import { h } from "../dom.js";
import { editor } from "../editor.js";
import { t } from "../i18n.js";
import { consents, session, updateProfile } from "../session.js";
import { button, card, checkbox, field, form, toast } from "../ui.js";
import { unitSelect } from "../weight.js";
import { zoneSelect } from "../zones.js";
import { accountActions, signOutButton } from "./account.js";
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
  consents() && session.me.role !== "child" && card(t.me.improve, sharingForm()),
  card(t.me.support, h("p", {}, h("code", { class: "support-id" }, session.me.supportId)), h("p", { class: "muted" }, t.me.supportHint)),
  signOutButton(),
];

/** @param {Profile} profile */
function fields(profile) {
  const { nickname, timezone } = profile;
  return [
    field(t.me.nickname, h("input", { name: "nickname", value: nickname, maxlength: MAX_NICKNAME, autocomplete: "nickname" })),
    roleFields(profile, false),
    field(t.me.weightUnit, unitSelect("weightUnit")),
    field(t.me.timezone, zoneSelect("timezone", timezone)),
  ];
}

const sharingForm = () =>
  form(t.me.choose, ({ share }) => updateProfile({ shareCorrections: Boolean(share) }).then(done),
    h("p", { class: "muted" }, t.me.whatIsShared),
    checkbox(t.me.shareCorrections, "share", session.me.shareCorrections));

async function done() {
  await session.refresh();
  toast(t.saved);
}
