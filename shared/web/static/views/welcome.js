// What comes before the tabs: signing in, consent and the first pet.

import { call, get, setToken } from "../api.js";
import { emoji, h, icon } from "../dom.js";
import { language, setLanguage, t } from "../i18n.js";
import { enter, session, updateProfile } from "../session.js";
import { button, checkbox, choice, field, form, sheet } from "../ui.js";
import { accountActions } from "./me.js";
import { petForm } from "./pets.js";

/** @import { Child } from "../dom.js" */
/** @import { Profile } from "../types.js" */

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
    h("div", { class: "spread" }, brand(), languageSwitch()),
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
      h("p", {}, t.welcome.openFromApp),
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
    await updateProfile({ language });
    enter();
    await session.refresh();
  };
  return welcome(t.welcome.title, t.welcome.lead,
    h("div", { class: "card" }, consentForm(), button(t.consent.decline, decline, { class: "link quiet" })));
}

/**
 * Says what would be kept, and asks. At the door it also takes the browser's time zone.
 * @param {() => void} [done] closes the sheet, when it is asked again later
 */
function consentForm(done) {
  const guardian = checkbox(t.consent.guardian, "guardian");
  const roles = choice(t.me.role, "role", t.roles, session.me.role);
  const askGuardian = (/** @type {string} */ role) => {
    guardian.hidden = role !== "child";
    guardian.querySelector("input")?.toggleAttribute("required", role === "child");
  };
  askGuardian(session.me.role);
  roles.addEventListener("change", (event) => askGuardian(/** @type {HTMLInputElement} */ (event.target).value));

  const agree = async (/** @type {Record<string, string>} */ values) => {
    const role = /** @type {Profile["role"]} */ (values.role);
    await updateProfile({ consent: true, role, guardianConsent: role === "child", language });
    // A zone that the server does not know leaves the old one, which can be changed under Me.
    if (!done) await updateProfile({ timezone: Intl.DateTimeFormat().resolvedOptions().timeZone }).catch(() => {});
    enter();
    done?.();
    await session.refresh();
  };
  return form(t.consent.agree, agree,
    h("ul", { class: "points" },
      h("li", {}, icon("memory"), t.consent.kept),
      h("li", {}, icon("spark"), t.consent.model),
      h("li", {}, icon("lock"), t.consent.control)),
    roles,
    guardian);
}

export const consentNotice = () =>
  h("p", { class: "notice spread" }, t.consent.off, button(t.consent.turnOn, () => sheet(t.consent.title, consentForm), { class: "link" }));

export const firstPetView = () =>
  welcome(t.pets.first, t.pets.firstLead, h("div", { class: "card" }, petForm()), accountActions());
