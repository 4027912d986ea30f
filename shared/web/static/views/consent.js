// Asking whether what the owner says may be kept.

import { h, icon } from "../dom.js";
import { t } from "../i18n.js";
import { session, updateProfile } from "../session.js";
import { button, checkbox, choice, form, sheet } from "../ui.js";

/** @import { Profile } from "../types.js" */

/** Says what would be kept, and asks. @param {() => void} [close] the sheet, when it is asked again later */
export function consentForm(close) {
  const agree = async (/** @type {Record<string, string>} */ values) => {
    await updateProfile({ consent: true, ...roleOf(values) });
    close?.();
    await session.refresh();
  };
  return form(t.consent.agree, agree,
    h("ul", { class: "points" },
      h("li", {}, icon("memory"), t.consent.kept),
      h("li", {}, icon("spark"), t.consent.model),
      h("li", {}, icon("lock"), t.consent.control)),
    roleFields(session.me, true));
}

/**
 * Asks the owner's time of life, and of someone under 18 their guardian's word.
 * @param {Profile} profile
 * @param {boolean} required whether the form cannot be sent without that word
 */
export function roleFields({ role, guardianConsent }, required) {
  const roles = choice(t.me.role, "role", t.roles, role);
  const guardian = h("div", { class: "stack" }, h("p", { class: "notice" }, t.consent.whyGuardian), checkbox(t.consent.guardian, "guardian", guardianConsent));
  const ask = (/** @type {string} */ chosen) => {
    guardian.hidden = chosen !== "child";
    guardian.querySelector("input")?.toggleAttribute("required", required && !guardian.hidden);
  };
  ask(role);
  roles.addEventListener("change", (event) => ask(/** @type {HTMLInputElement} */ (event.target).value));
  return h("div", { class: "stack" }, roles, guardian);
}

/** The change to a profile that `roleFields` stand for. @param {Record<string, string>} values */
export const roleOf = ({ role, guardian }) => ({ role: /** @type {Profile["role"]} */ (role), guardianConsent: role === "child" && Boolean(guardian) });

/** Says that memory is off, and why if the owner did not choose that. */
export const consentNotice = () =>
  h("p", { class: "notice spread" },
    session.me.consent ? t.consent.offForChild : t.consent.off,
    button(t.consent.turnOn, () => sheet(t.consent.title, consentForm), { class: "link" }));
