// What is remembered about the pet, and about its owner.

import { all, get, LONGEST_PAGE } from "../api.js";
import { emoji, fill, h, icon, svg } from "../dom.js";
import { t, word } from "../i18n.js";
import { caresFor, consents, writesFor } from "../session.js";
import { actions, button, empty, explain, paged, toast } from "../ui.js";
import { consentNotice } from "./consent.js";
import { addFact } from "./entry.js";
import { act, dateOf, isRisk, subjectPath, tags } from "./fact.js";
import { showFact } from "./history.js";

/** @import { Page } from "../api.js" */
/** @import { Child } from "../dom.js" */
/** @import { Memory, Pet, Snapshot, Subject } from "../types.js" */

const GLYPHS = {
  health: "🩺", behavior: "🐾", diet: "🥣", events: "📍", personality: "💛",
  identity: "🏡", state: "🌤️", interaction: "💬",
};

/** What the list is narrowed to. It is kept while the same subject is redrawn. */
let filter = { path: "", q: "", past: false };

/** @param {Pet} pet */
export function memoryView(pet) {
  /** @type {Promise<Snapshot>} */
  const snapshot = get(`${subjectPath(pet, "pet")}/snapshot`);
  return subjectView(pet, "pet", snapshot.then((known) => profile(pet, known)), snapshot);
}

/** @param {Pet} pet */
export const myselfView = (pet) => subjectView(pet, "owner", h("p", { class: "muted" }, t.memory.myselfLead));

/** @param {Pet} pet @param {Subject} subject @param {Child | Promise<Child>} introduction @param {Promise<Snapshot>} [snapshot] */
async function subjectView(pet, subject, introduction, snapshot) {
  const path = `${subjectPath(pet, subject)}/memories`;
  if (filter.path !== path) filter = { path, q: "", past: false };
  const [top, waiting, found] = await Promise.all([introduction, review(pet, subject), list(pet, subject, snapshot)]);
  const results = h("div", {}, found);
  const narrow = async (/** @type {Partial<typeof filter>} */ change) => {
    const mine = (filter = { ...filter, ...change });
    const next = await list(pet, subject, snapshot).catch((error) => toast(explain(error)));
    if (next && filter === mine) fill(results, next);
  };
  return [
    ...heading(pet, subject === "pet" ? "memory" : "myself", subject === "pet" ? t.memory.title(pet.name) : t.memory.myself),
    waiting,
    top,
    filters(narrow),
    results,
  ].flat();
}

/** The top of each view under this tab. @param {Pet} pet @param {"memory" | "care" | "myself"} current @param {string} title */
export function heading(pet, current, title) {
  const views = { memory: t.memory.about(pet.name), care: t.care.tab, myself: t.memory.myself };
  return [
    h("div", { class: "segments" }, Object.entries(views).map(([view, label]) => h("a", { href: `#/${view}`, "aria-current": view === current && "page" }, label))),
    h("div", { class: "spread" },
      h("h1", {}, title),
      (current === "myself" ? consents() : writesFor(pet)) && button([icon("plus"), t.memory.add], () => addFact(pet, current === "myself" ? "owner" : "pet"), { id: "add", class: "button primary" })),
    !consents() && consentNotice(),
  ];
}

/** @param {(change: Partial<typeof filter>) => void} narrow */
function filters(narrow) {
  const search = h("input", { id: "search", type: "search", value: filter.q, placeholder: t.memory.search, "aria-label": t.memory.search });
  const past = h("input", { id: "past", type: "checkbox", checked: filter.past });
  const apply = (/** @type {Event} */ event) => {
    event.preventDefault();
    narrow({ q: search.value.trim(), past: past.checked });
  };
  search.addEventListener("input", (event) => search.value || apply(event));
  past.addEventListener("change", apply);
  return h("form", { class: "spread", role: "search", onsubmit: apply }, search, h("label", { class: "chip" }, past, h("span", {}, t.memory.past)));
}

/** @param {Snapshot["slots"]} slots */
const risksIn = (slots) => Object.entries(slots).flatMap(([slot, facts]) => facts.map((fact) => ({ ...fact, slot }))).filter(isRisk);

/** How complete the profile is, what must never be forgotten, and the gaps. @param {Pet} pet @param {Snapshot} snapshot */
function profile(pet, { completeness, missing, slots }) {
  const risks = risksIn(slots);
  const gap = (/** @type {Snapshot["missing"][number]} */ slot) =>
    button([icon("plus"), t.slots[slot]], () => addFact(pet, "pet", { slot, title: t.gaps[slot] }), { class: "chip dashed" });
  return h("section", { class: "card profile" },
    h("div", { class: "spread" },
      h("div", { class: "ring" },
        svg("svg", { viewBox: "0 0 36 36", "aria-hidden": true },
          svg("circle", { cx: 18, cy: 18, r: 16 }),
          completeness > 0 && svg("circle", { cx: 18, cy: 18, r: 16, pathLength: 100, "stroke-dasharray": `${completeness} 100` })),
        `${completeness}%`),
      h("div", { class: "grow" }, h("h2", {}, t.memory.completeness), caresFor(pet) && h("p", { class: "muted" }, missing.length ? t.memory.fillGaps : t.memory.complete))),
    writesFor(pet) && missing.length > 0 && h("div", { class: "tags" }, missing.map(gap)),
    risks.length > 0 && h("div", { class: "risks" },
      h("strong", {}, icon("warning"), t.memory.risks),
      h("ul", {}, risks.map(({ content }) => h("li", {}, content)))),
    h("a", { class: "row", href: "#/report" }, icon("report"), h("span", { class: "grow" }, t.report.open), icon("next")));
}

/** The facts that wait for the owner's word. @param {Pet} pet @param {Subject} subject */
export async function review(pet, subject) {
  const path = `${subjectPath(pet, subject)}/memories`;
  /** @type {Memory[]} */
  const pending = await all(path, { status: "pending" });
  const items = await Promise.all(pending.map(async (memory) => reviewItem(pet, memory, memory.replaces ? await get(`${path}/${memory.replaces}`) : undefined)));
  return items.length > 0 && h("section", { class: "card review" }, h("h2", {}, t.memory.review), items);
}

/** @param {Pet} pet @param {Memory} memory @param {Memory} [challenged] */
function reviewItem(pet, memory, challenged) {
  const stops = memory.slot === "medication" && memory.value?.stopped;
  const [no, yes] = !challenged ? [t.memory.reject, t.memory.accept] : stops ? [t.care.stillTaken, t.care.stopped] : [t.memory.keepOld, t.memory.takeNew];
  return h("div", { class: "stack" },
    challenged && h("p", {}, h("small", {}, t.memory.onFile), challenged.content),
    h("p", {}, h("small", {}, t.memory.proposed), h("strong", {}, memory.content)),
    (memory.subject === "owner" || caresFor(pet)) && actions(button(no, () => act(pet, memory, "delete")), button(yes, () => act(pet, memory, "confirm"))));
}

/** The newest memories come first, but no risk waits for a later page. @param {Pet} pet @param {Subject} subject @param {Promise<Snapshot>} [snapshot] */
function list(pet, subject, snapshot) {
  const { path, q, past } = filter;
  const status = past ? "all" : q ? undefined : "active";
  /** @type {string[]} */
  let early = [];
  const load = async (/** @type {string | undefined} */ cursor) => {
    /** @type {Page<Memory>} */
    const { items, nextCursor } = await get(path, { q, status, cursor, limit: LONGEST_PAGE });
    if (cursor || !nextCursor || q || !snapshot) return { items: items.filter(({ id }) => !early.includes(id)), nextCursor };
    early = risksIn((await snapshot).slots).map(({ id }) => id).filter((id) => !items.some((item) => item.id === id));
    return { items: items.concat(await Promise.all(early.map((id) => get(`${path}/${id}`)))), nextCursor };
  };
  return paged(load, (/** @type {Memory[]} */ memories) => {
    if (!memories.length) return empty("🌱", q || past ? t.memory.noMatch : t.memory.none);
    if (q) return group(pet, "🔎", t.memory.matches, memories); // in order of relevance
    memories.sort((a, b) => Number(b.status === "active") - Number(a.status === "active") || Number(isRisk(b)) - Number(isRisk(a)) || b.date.localeCompare(a.date));
    return [
      !past && group(pet, "🤔", t.memory.uncertain, memories.filter((memory) => memory.motivationUncertain)),
      ...Object.entries(t.categories[subject]).map(([category, title]) =>
        group(pet, word(GLYPHS, category), title, memories.filter((memory) => memory.category === category && (past || !memory.motivationUncertain)))),
    ];
  });
}

/** @param {Pet} pet @param {string} glyph @param {string} title @param {Memory[]} memories */
function group(pet, glyph, title, memories) {
  const row = (/** @type {Memory} */ memory) =>
    h("li", {}, button([
      h("span", { class: "grow" }, memory.content, h("small", { class: "tags" }, dateOf(memory), tags(memory))),
      icon("next"),
    ], () => showFact(pet, memory), { id: memory.id, class: "row" }));
  return memories.length > 0 && h("section", { class: "card" },
    h("h2", {}, emoji(glyph), title, h("span", { class: "count" }, String(memories.length))),
    h("ul", { class: "rows" }, memories.map(row)));
}
