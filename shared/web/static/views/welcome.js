// What comes before the tabs: signing in, consent and the first pet.

import { call, get, setToken } from "../api.js";
import { emoji, h } from "../dom.js";
import { language, setLanguage, t } from "../i18n.js";
import { enter, session, updateProfile } from "../session.js";
import { button, field, form } from "../ui.js";
import { accountActions, signOutButton } from "./account.js";
import { consentForm } from "./consent.js";
import { dropInvitation, invitation, joinButton, joinForm } from "./family.js";
import { petForm } from "./pets.js";

/** @import { Child } from "../dom.js" */

export const brand = () => h("span", { class: "brand" }, h("span", { class: "paw" }), "Petlore");

export function languageSwitch() {
  const other = language === "zh" ? "en" : "zh";
  const change = async () => {
    setLanguage(other);
    if (session.me.language) await updateProfile({ language: other });
    await session.refresh();
  };
  return button({ zh: "中文", en: "English" }[other], change, { id: "language", class: "link quiet", lang: other });
}

/** @param {string} title @param {string} lead @param {Child[]} children */
const welcome = (title, lead, ...children) =>
  h("main", { class: "welcome", tabindex: -1 },
    h("div", { class: "spread masthead" }, brand(), languageSwitch()),
    h("div", { class: "menagerie" }, ["🐶", "🐱", "🐰"].map((glyph) => emoji(glyph, "avatar"))),
    h("h1", {}, title),
    h("p", { class: "lead" }, lead),
    ...children);

/** @param {string} [why] the last session is over */
export async function signInView(why) {
  /** @type {{dev?: boolean}} */
  const { dev } = await get("healthz");
  return welcome(t.welcome.title, t.welcome.lead,
    why && h("p", { class: "notice", role: "alert" }, why),
    h("div", { class: "card" }, dev ? devLogin() : [
      h("p", {}, invitation ? t.family.openFromApp : t.welcome.openFromApp),
      h("p", { class: "muted" }, t.welcome.operator, h("code", {}, "petlore token <openid>")),
    ]));
}

function devLogin() {
  const logIn = async (/** @type {Record<string, string>} */ { name }) => {
    /** @type {{token: string}} */
    const { token } = await call("POST", "functions/login", { code: `dev:${name.trim()}` });
    setToken(token);
    history.replaceState(null, "", location.pathname);
    await session.refresh();
  };
  return form(t.welcome.logIn, logIn,
    field(t.welcome.devName, h("input", { name: "name", value: "demo", required: true, autocapitalize: "off" })),
    h("p", { class: "muted" }, t.welcome.devHint));
}

export function consentView() {
  const decline = async () => {
    enter();
    await session.refresh();
  };
  return welcome(t.welcome.title, t.welcome.lead,
    h("div", { class: "card" }, consentForm(), button(t.consent.decline, decline, { class: "link quiet" })));
}

export const firstPetView = () =>
  welcome(t.pets.first, t.pets.firstLead, h("div", { class: "card" }, petForm(), joinButton()), accountActions(), signOutButton());

export const invitedView = () =>
  welcome(t.family.invited, t.family.invitedLead,
    h("div", { class: "card" }, joinForm(), button(t.family.notNow, () => dropInvitation(), { class: "link quiet" })));
