// The people who share a pet: inviting, joining, removing and leaving.

import { all, call, is, Problem } from "../api.js";
import { copier } from "../copier.js";
import { fill, h } from "../dom.js";
import { formatTime, t, word } from "../i18n.js";
import { choosePet, loadSession, pathOf, session } from "../session.js";
import { button, choice, confirmed, field, form, sheet, toast } from "../ui.js";

/** @import { Member, Pet } from "../types.js" */

const MAX_NICKNAME = 40;
const MAX_MEMBERS = 5;
const CODE = /\b[0-9a-z]{24}\b/gi;

/** The code of the link that opened the page, until it is answered. */
export let invitation = "";

/** Notes the code in the address, where it stays in case the page is reloaded. */
export function noteInvitation() {
  invitation = new URLSearchParams(location.hash.slice(1)).get("invite") ?? invitation;
}

/** @param {string} address the view to go on to */
export function dropInvitation(address = "#/today") {
  invitation = "";
  history.replaceState(null, "", address);
  return session.refresh();
}

/** @param {Pet} pet */
export async function showFamily(pet) {
  /** @type {Member[]} */
  const members = await all(`${pathOf(pet)}/members`);
  await sheet(t.family.title(pet.name), (close) => [
    h("ul", { class: "rows members" }, members.map((member) => memberRow(pet, member, close))),
    pet.role !== "owner" ? h("p", { class: "muted" }, t.family.youMay[pet.role])
      : members.length > MAX_MEMBERS ? h("p", { class: "muted" }, t.family.full) : inviter(pet),
  ]);
}

/** @param {Pet} pet @param {Member} member @param {() => void} close */
function memberRow(pet, { id, nickname, role, you }, close) {
  const name = nickname || t.family.roles[role];
  const [label, warning] = you ? [t.family.leave, t.family.leaveWarning(pet.name)] : [t.family.remove, t.family.removeWarning(name, pet.name)];
  const remove = async () => {
    close();
    if (!(await confirmed(label, h("p", {}, warning), label))) return;
    await call("DELETE", `${pathOf(pet)}/members/${id}`);
    await loadSession();
    await session.refresh();
    toast(you ? t.family.left(pet.name) : t.family.removed(name));
  };
  return h("li", { class: "row" },
    h("span", { class: "grow" }, you ? t.family.you(name) : name, h("small", {}, t.family.roles[role])),
    role !== "owner" && (you || pet.role === "owner") && button(label, remove, { class: "link danger", "aria-label": `${label} ${name}` }));
}

/** @param {Pet} pet */
function inviter(pet) {
  const outcome = h("div", { class: "stack" });
  const invite = async (/** @type {Record<string, string>} */ { role }) => {
    /** @type {{code: string, expiresAt: string}} */
    const { code, expiresAt } = await call("POST", `${pathOf(pet)}/invites`, { role });
    pet.members ??= 0; // someone may join at any moment
    const link = `${location.origin}${location.pathname}#invite=${code}`;
    fill(outcome,
      h("p", {}, h("span", { class: "tag" }, word(t.family.invitedAs, role)), " ", t.family.send(formatTime(expiresAt))),
      h("p", { class: "invitation" }, link),
      copier(t.family.message(pet.name, link)));
    outcome.scrollIntoView();
  };
  const withdraw = async () => {
    await call("DELETE", `${pathOf(pet)}/invites`);
    fill(outcome, h("p", { role: "status" }, t.family.withdrawn));
  };
  const roles = choice(t.family.as, "role", t.family.invitedAs, "carer");
  roles.addEventListener("change", () => fill(outcome)); // that link was for the other role
  return h("div", { class: "stack" },
    form(t.family.invite, invite, roles, h("p", { class: "muted" }, t.family.theySee)),
    outcome,
    button(t.family.withdraw, withdraw, { class: "link quiet" }));
}

/** Accepts the invitation that opened the page, or one that is pasted in. @param {() => void} [close] the sheet that it is in */
export function joinForm(close) {
  const join = async (/** @type {Record<string, string>} */ { pasted = invitation, nickname }) => {
    /** @type {Pet} */
    const pet = await call("POST", "me/invites/accept", { code: pasted.match(CODE)?.pop() ?? "", nickname }).catch((error) => {
      const known = ["not_found", "conflict", "quota_exceeded"].find((code) => is(error, code));
      throw known ? new Problem(`invite_${known}`) : error;
    });
    choosePet(pet);
    await loadSession();
    close?.();
    await dropInvitation();
    toast(t.family.joined(pet.name, t.family.roles[pet.role]));
  };
  return form(t.family.join, join,
    !invitation && field(t.family.paste, h("input", { name: "pasted", required: true, autocomplete: "off", autocapitalize: "off" })),
    field(t.family.callMe, h("input", { name: "nickname", value: session.me.nickname, required: true, maxlength: MAX_NICKNAME, placeholder: t.family.callMeExample })),
    h("p", { class: "muted" }, t.family.terms));
}

/** @param {() => void} [closeList] */
export const joinButton = (closeList) =>
  button(t.family.haveInvitation, () => {
    closeList?.();
    sheet(t.family.haveInvitation, joinForm);
  }, { class: "link" });
