// The chat view: which chat is open, and the way to the others.

import { dropPhotos } from "../album.js";
import { get } from "../api.js";
import { fill, h, icon } from "../dom.js";
import { formatTime, t } from "../i18n.js";
import { caresFor, consents, pathOf, session } from "../session.js";
import { button, empty, iconButton, paged, sheet } from "../ui.js";
import { composer } from "./composer.js";
import { avatar } from "./pets.js";
import { keepPlace, placesInDoubt } from "./place.js";
import { Chat, toEnd } from "./thread.js";

/** @import { Place } from "./place.js" */
/** @import { Advisor, Conversation, Pet } from "../types.js" */

const ADVISOR = "petlore.advisor";
const ROLES = /** @type {Advisor[]} */ (Object.keys(t.advisors));

/** @type {Map<string, Chat>} the open ones, by pet and advisor */
const open = new Map();
/** @type {Set<Chat>} every one since the page loaded, since a reply goes on arriving in a chat that was left */
const chats = new Set();

const advisor = () => ROLES.find((role) => role === sessionStorage.getItem(ADVISOR)) ?? "vet";

/** Has what was said turned into memory. If that fails, the server does it once the chat is idle. */
export function leaveChats() {
  for (const chat of chats) chat.leave();
}

/** @param {Chat} chat */
function show(chat) {
  chats.add(chat);
  open.set(chat.pet.id + chat.role, chat);
  return chat;
}

/** Shows a chat, or with none the advisor's current one. @param {Advisor} role @param {Chat} [chat] */
function turnTo(role, chat) {
  leaveChats();
  sessionStorage.setItem(ADVISOR, role);
  if (chat) show(chat);
  return session.refresh();
}

/** @param {Pet} pet */
export async function chatView(pet) {
  if (!caresFor(pet)) return [h("h1", { class: "unseen" }, t.chat.title(pet.name)), empty("👀", t.family.youMay.viewer + t.family.inEmergency)];
  const role = advisor();
  const chat = open.get(pet.id + role) ?? show(await Chat.restore(pet, role));
  chat.watch();
  setTimeout(() => chat.log.hasChildNodes() && toEnd()); // once it is on the page
  return [
    h("h1", { class: "unseen" }, t.chat.title(pet.name)),
    h("div", { class: "chat-bar spread" },
      h("div", { class: "segments grow", role: "group", "aria-label": t.chat.advisor }, ROLES.map((each) =>
        button(t.advisors[each], () => turnTo(each), { id: each, class: "", "aria-pressed": String(each === role) }))),
      iconButton("past", t.chat.past, () => pastChats(pet)),
      iconButton("plus", t.chat.fresh, () => turnTo(role, new Chat(pet, role)))),
    leftBehind(chat),
    chat.log,
    opening(pet, chat),
    composer(pet, chat),
  ];
}

/** Points to the questions that went unanswered in the chats that the owner has left. @param {Chat} current */
function leftBehind(current) {
  const { pet, role } = current;
  const element = h("div", { class: "left-behind" });
  const known = (/** @type {Place} */ place) => [...chats].find(({ key }) => key === place.key);
  const dismiss = (/** @type {Place} */ place) => {
    for (const { requestId } of place.inDoubt) dropPhotos(requestId);
    for (const question of known(place)?.questions ?? []) question.inDoubt = false;
    keepPlace(pet, role, { ...place, inDoubt: [] }, false);
    draw();
  };
  const notice = (/** @type {Place} */ place) => h("p", { class: "notice spread unanswered" },
    h("span", { class: "grow" }, h("small", {}, t.chat.leftBehind), place.inDoubt[0].message),
    button(t.chat.review, async () => turnTo(role, known(place) ?? await Chat.restore(pet, role, place)), { class: "link" }),
    button(t.chat.dismiss, () => dismiss(place), { class: "link quiet" }));
  const draw = () => fill(element, placesInDoubt(pet, role).filter((place) => place.key !== current.key && !known(place)?.asking).map(notice));
  for (const chat of chats) chat.onkeep = draw;
  draw();
  return element;
}

/** Shown while the log is empty. @param {Pet} pet @param {Chat} chat */
function opening(pet, chat) {
  if (pet.deceased) return h("div", { class: "opening" }, avatar(pet), h("h2", {}, t.chat.mourning(pet.name)));
  return h("div", { class: "opening" },
    avatar(pet),
    h("h2", {}, t.chat.greeting[chat.role](pet.name)),
    h("p", { class: "muted" }, consents() ? t.chat.promise : t.chat.forgetful),
    h("div", { class: "starters" }, t.chat.starters[chat.role].map((text) => button([text, icon("next")], () => chat.send(text)))));
}

/** @param {Pet} pet */
async function pastChats(pet) {
  let close = () => {};
  const resume = async (/** @type {Conversation} */ { id, key, advisor: role }) => {
    const known = [...chats].find((chat) => chat.id === id || chat.key === key);
    const { inDoubt = [] } = placesInDoubt(pet, role).find((place) => place.key === key) ?? {};
    const loading = known ? Object.assign(known, { id }).load().then(() => known) : Chat.restore(pet, role, { key, id, inDoubt });
    await turnTo(role, await loading.finally(close));
  };
  const row = (/** @type {Conversation} */ past) =>
    h("li", {}, button(
      h("span", { class: "grow" }, past.title, h("small", {}, `${t.advisors[past.advisor]} · ${formatTime(past.updatedAt)}`)),
      () => resume(past), { class: "row" }));
  const list = await paged((cursor) => get(`${pathOf(pet)}/conversations`, { cursor }), (/** @type {Conversation[]} */ items) =>
    items.length ? h("ul", { class: "rows" }, items.map(row)) : empty("💬", t.chat.noPast));
  await sheet(t.chat.past, (closeSheet) => {
    close = closeSheet;
    return list;
  });
}
