// Choosing, adding, changing and erasing a pet.

import { all, call } from "../api.js";
import { emoji, h, icon } from "../dom.js";
import { editor } from "../editor.js";
import { t, word } from "../i18n.js";
import { choosePet, loadSession, pathOf, session, today } from "../session.js";
import { button, checkbox, choice, confirmed, field, sheet, toast } from "../ui.js";
import { joinButton, showFamily } from "./family.js";

/** @import { Pet } from "../types.js" */

const MAX_NAME = 40;
const FACES = { cat: "🐱", dog: "🐶", rabbit: "🐰", bird: "🐦", other: "🐾" };

/** The choice that stands for a pet's type. An owner's own word, such as hamster, is under "other". @param {Pet} pet */
const speciesOf = (pet) => (Object.hasOwn(FACES, pet.type) ? pet.type : "other");

/** @param {Pet} pet */
export const avatar = (pet) => emoji(word(FACES, speciesOf(pet)), "avatar");

/** Such as "橘猫 · 公 · 3 岁". @param {Pet} pet */
export const describe = (pet) =>
  [pet.breed || word(t.species, pet.type), pet.sex && word(t.sexes, pet.sex), pet.deceased ? t.pets.remembered : age(pet)].filter(Boolean).join(" · ");

/** @param {Pet} pet */
function age({ birthday }) {
  if (!birthday) return "";
  const [year, month, day = 1] = birthday.split("-").map(Number);
  const [thisYear, thisMonth, thisDay] = today().split("-").map(Number);
  const months = (thisYear - year) * 12 + thisMonth - month - (thisDay < day ? 1 : 0);
  return months < 12 ? t.pets.months(months) : t.pets.years(Math.floor(months / 12));
}

/** @param {Pet} pet */
const nameplate = (pet) => [avatar(pet), h("span", { class: "grow" }, h("strong", {}, pet.name), h("small", {}, describe(pet)))];

/** The button in the header that names the pet and offers the others. @param {Pet} current */
export function petSwitch(current) {
  const open = () => sheet(t.pets.title, (close) => {
    const choose = (/** @type {Pet} */ pet) => {
      close();
      choosePet(pet);
      return session.refresh();
    };
    return [
      h("ul", { class: "rows" }, session.pets.map((pet) => h("li", { class: "spread" },
        button(nameplate(pet), () => choose(pet), { class: "row", "aria-current": pet === current }),
        button(t.family.short, () => {
          close();
          return showFamily(pet);
        }, { class: "link", "aria-label": t.family.title(pet.name) }),
        pet.role === "owner" && button(t.edit, () => editPet(close, pet), { class: "link", "aria-label": t.pets.edit(pet.name) })))),
      button([icon("plus"), t.pets.add], () => editPet(close)),
      joinButton(close),
    ];
  });
  return button([...nameplate(current), icon("down")], open, { id: "pet", class: "pet-switch", "aria-haspopup": "dialog" });
}

/** @param {() => void} closeList @param {Pet} [pet] */
function editPet(closeList, pet) {
  closeList();
  sheet(pet ? t.pets.edit(pet.name) : t.pets.add, (close) => [
    petForm(pet, close),
    pet && button(t.pets.erase, () => erase(pet, close), { class: "link danger" }),
  ]);
}

/** @param {Pet} [pet] to change, or none to add one @param {() => void} [close] the sheet that it is in */
export const petForm = (pet, close) =>
  editor({
    label: pet ? t.save : t.pets.add,
    record: pet,
    fields: petFields,
    /** @returns {Promise<Pet | undefined>} */
    async save(changes, _, values) {
      if (changes.name && !(await mayShareName(changes.name, pet))) return undefined;
      const { ownWord, deceased, nicknames, ...named } = pet ? changes : values;
      if ("type" in named || ownWord !== undefined) named.type = (values.type === "other" && values.ownWord.trim()) || values.type;
      const change = { ...named, nicknames: nicknames?.split(/[,，、;；]|\s+(?=\p{sc=Han})/u), deceased: deceased === undefined ? undefined : Boolean(deceased) };
      return pet ? call("PUT", pathOf(pet), change) : call("POST", "pets", change);
    },
    async done(saved) {
      if (!pet) choosePet(saved);
      await loadSession();
      close?.();
      await session.refresh();
      if (pet) toast(t.saved);
    },
  });

/** @param {Pet} [pet] */
function petFields(pet) {
  const monthOnly = pet?.birthday?.length === "YYYY-MM".length;
  const birthday = h("input", { name: "birthday", type: monthOnly ? "month" : "date", value: pet?.birthday, max: monthOnly ? today().slice(0, "YYYY-MM".length) : today() });
  return [
    field(t.pets.name, h("input", { name: "name", value: pet?.name, required: true, maxlength: MAX_NAME, autocomplete: "off" })),
    field(t.pets.nicknames, h("input", { name: "nicknames", value: pet?.nicknames.join(", "), placeholder: t.pets.nicknamesExample, autocomplete: "off" })),
    h("div", { class: "pet-type" },
      choice(t.pets.type, "type", t.species, pet ? speciesOf(pet) : "cat"),
      field(t.pets.ownWord, h("input", { name: "ownWord", value: pet && pet.type !== speciesOf(pet) && pet.type, maxlength: MAX_NAME, placeholder: t.pets.ownWordExample }))),
    choice(t.pets.sex, "sex", t.sexes, pet?.sex),
    h("div", { class: "pair" },
      field(t.pets.breed, h("input", { name: "breed", value: pet?.breed, maxlength: MAX_NAME })),
      field(t.pets.birthday, birthday)),
    pet && h("div", { class: "spread" },
      checkbox(t.pets.deceased, "deceased", pet.deceased),
      pet.birthday && button(t.pets.clearBirthday, () => (birthday.value = ""), { class: "link quiet" })), // a phone's picker may have no way to
  ];
}

/** Asks first if another living pet has the name, since chat tells pets apart by it. @param {string} name @param {Pet} [pet] */
async function mayShareName(name, pet) {
  const key = (/** @type {string} */ text) => text.normalize("NFKC").trim().toLowerCase();
  /** @type {Pet[]} another device may have added one */
  const pets = await all("pets");
  const namesake = pets.find((other) => other.id !== pet?.id && !other.deceased && key(other.name) === key(name));
  return !namesake || confirmed(t.pets.namesake(namesake.name), h("p", {}, t.pets.namesakeWarning), t.pets.keepName);
}

/** @param {Pet} pet @param {() => void} close */
async function erase(pet, close) {
  close();
  if (!(await confirmed(t.pets.erase, h("p", {}, t.pets.eraseWarning(pet.name), Boolean(pet.members) && t.family.erasedForAll), t.me.eraseForGood))) return;
  await call("DELETE", `${pathOf(pet)}?confirm=true`);
  await loadSession();
  await session.refresh();
  toast(t.me.erased);
}
