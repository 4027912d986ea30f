// Starts the page, and draws the view that the URL's fragment names.

import { hasToken, is, setToken } from "./api.js";
import { fill, h, icon, root } from "./dom.js";
import { setLanguage, t } from "./i18n.js";
import { caresFor, currentPet, entered, followProfile, loadSession, session, today } from "./session.js";
import { button, empty, explain } from "./ui.js";
import { ERASED } from "./views/account.js";
import { careView } from "./views/care.js";
import { chatView, leaveChats } from "./views/chat.js";
import { checkinView } from "./views/checkin.js";
import { invitation, noteInvitation } from "./views/family.js";
import { inboxView, markUnread } from "./views/inbox.js";
import { meView } from "./views/me.js";
import { memoryView, myselfView } from "./views/memory.js";
import { petSwitch } from "./views/pets.js";
import { reportView } from "./views/report.js";
import { todayView } from "./views/today.js";
import { brand, consentView, firstPetView, invitedView, languageSwitch, signInView } from "./views/welcome.js";

/** @import { Child } from "./dom.js" */
/** @import { Pet } from "./types.js" */

const TABS = /** @type {const} */ (["chat", "today", "memory", "checkin", "inbox", "me"]);

/** @typedef {{tab: typeof TABS[number], view: (pet: Pet) => Child | Promise<Child>}} Route */

/** @type {Record<string, Route>} */
const ROUTES = {
  "#/chat": { tab: "chat", view: chatView },
  "#/today": { tab: "today", view: todayView },
  "#/memory": { tab: "memory", view: memoryView },
  "#/care": { tab: "memory", view: careView },
  "#/myself": { tab: "memory", view: myselfView },
  "#/report": { tab: "memory", view: reportView },
  "#/checkin": { tab: "checkin", view: checkinView },
  "#/inbox": { tab: "inbox", view: inboxView },
  "#/me": { tab: "me", view: meView },
};

let loaded = false;
let draws = 0;
/** The pet and the day that the view was drawn for. */
let drawn = { petId: "", day: "" };

/** Moves a token out of the URL, where history and shared links would keep it. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  setToken(token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/** @returns {Promise<Child>} */
async function screen() {
  if (hasToken() && !loaded) {
    try {
      await loadSession();
      loaded = true;
    } catch (error) {
      if (!is(error, "unauthenticated")) throw error;
      setToken(null);
      return signInView(t.welcome.expired);
    }
  }
  if (!hasToken()) return signInView(location.hash === ERASED ? t.me.erased : undefined);
  if (!entered()) return consentView();
  if (invitation) return invitedView();
  if (!session.pets.length) return firstPetView();

  const pet = currentPet();
  const route = ROUTES[location.hash] ?? ROUTES[caresFor(pet) ? "#/chat" : "#/today"];
  if (pet.id !== drawn.petId) leaveChats();
  drawn = { petId: pet.id, day: today() };
  const content = await Promise.resolve(route.view(pet)).catch(failure);
  return shell(route, pet, content);
}

/** @param {unknown} error */
const failure = (error) => h("div", { class: "stack", role: "alert" }, empty("🌧️", explain(error)), button(t.retry, draw));

/** @param {Route} route @param {Pet} pet @param {Child} content */
function shell(route, pet, content) {
  const tabs = TABS.map((tab) => h("a", { href: `#/${tab}`, "aria-current": tab === route.tab && "page" }, icon(tab), t.tab[tab]));
  if (route.tab !== "inbox") markUnread(tabs[TABS.indexOf("inbox")]);
  return h("div", { class: "shell" },
    h("header", {}, brand(), petSwitch(pet), languageSwitch()),
    h("nav", { "aria-label": t.navigation }, tabs),
    h("main", { class: `view-${route.tab}`, tabindex: -1, "aria-label": t.tab[route.tab] }, content));
}

/** Draws the page. The focus goes back to the control of the same id, or else to the view. */
async function draw() {
  const turn = ++draws;
  const content = await screen().catch((error) => h("main", { class: "welcome" }, failure(error)));
  if (turn !== draws) return; // overtaken while it loaded
  const focused = document.activeElement?.id ?? "";
  fill(root("app"), content);
  document.title = `${document.querySelector("h1")?.textContent ?? t.retry} · Petlore`;
  if (turn > 1) (document.getElementById(focused) ?? document.querySelector("main"))?.focus({ preventScroll: true });
}

addEventListener("hashchange", async () => {
  if (takeToken()) return location.reload(); // another owner, perhaps
  noteInvitation();
  leaveChats();
  scrollTo(0, 0);
  await draw();
  return followProfile();
});
addEventListener("pagehide", leaveChats);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  if (drawn.day && drawn.day !== today()) draw();
  followProfile();
});

session.refresh = draw;
setLanguage(navigator.language.startsWith("zh") ? "zh" : "en");
noteInvitation();
takeToken();
draw();
