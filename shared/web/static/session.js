// Who is looking at which pet.

import { all, call, get, is } from "./api.js";
import { language, setLanguage, setZone } from "./i18n.js";
import { wallClock } from "./time.js";
import { deviceZone } from "./zones.js";

/** @import { Pet, Profile } from "./types.js" */

const PET = "petlore.pet";
const ENTERED = "petlore.entered";
const DEFAULTS = { timezone: "Asia/Shanghai", language: "zh" };

export const session = {
  me: /** @type {Profile} */ ({}),
  pets: /** @type {Pet[]} */ ([]),
  /** Draws the current view again; main.js supplies it. */
  refresh: async () => {},
};

export async function loadSession() {
  /** @type {Profile} */
  const me = await get("me");
  session.pets = await all("pets");
  takeProfile(me.timezoneSet || me.timezone !== DEFAULTS.timezone ? me : await adoptLocale(me));
}

/**
 * Gives the browser's language and time zone to an owner who has only the defaults.
 * From then on only they change either.
 * @param {Profile} me
 * @returns {Promise<Profile>}
 */
function adoptLocale(me) {
  const adopt = (/** @type {string} */ timezone) => call("PUT", "me", { timezone, language: me.language === DEFAULTS.language ? language : undefined });
  return adopt(deviceZone()).catch((error) => (is(error, "invalid") ? adopt(me.timezone) : Promise.reject(error))); // a zone that the server does not know
}

/** Reads the pets anew, and returns those that are no longer there. */
export async function dropErasedPets() {
  /** @type {Pet[]} */
  const pets = await all("pets");
  const erased = session.pets.filter(({ id }) => !pets.some((pet) => pet.id === id));
  session.pets = pets;
  return erased;
}

export const consents = () => session.me.consent && (session.me.role !== "child" || session.me.guardianConsent);

/** Whether this person may change a pet's record, as a viewer may not. @param {Pet} pet */
export const caresFor = (pet) => pet.role !== "viewer";

/** Whether they may add words to it. @param {Pet} pet */
export const writesFor = (pet) => consents() && caresFor(pet);

/** Whether the owner has answered the question of consent, either way. */
export const entered = () => sessionStorage.getItem(ENTERED) !== null;

export const enter = () => sessionStorage.setItem(ENTERED, "yes");

/** @param {Partial<Profile>} change */
export const updateProfile = async (change) => takeProfile(await call("PUT", "me", change));

export const loadProfile = async () => takeProfile(await get("me"));

/** @param {Profile} profile */
function takeProfile(profile) {
  setZone(profile.timezone);
  setLanguage(profile.language);
  session.me = profile;
  if (consents()) enter(); // so that the end of consent does not send them back to the door
  return profile;
}

/** Redraws the page if the profile has changed on another device. It never fails. */
export async function followProfile() {
  const known = session.me;
  /** @type {Profile} */
  const now = known.language ? await get("me").catch(() => known) : known;
  if (session.me !== known || JSON.stringify(now) === JSON.stringify(known)) return;
  takeProfile(now);
  await session.refresh();
}

/** The chosen pet. Views are only drawn when the owner has one. */
export const currentPet = () => session.pets.find((pet) => pet.id === sessionStorage.getItem(PET)) ?? session.pets[0];

/** @param {Pet} pet */
export const choosePet = (pet) => sessionStorage.setItem(PET, pet.id);

/** The prefix of a pet's routes. @param {Pet} pet */
export const pathOf = (pet) => `pets/${pet.id}`;

/** @param {string} [id] */
export const petWith = (id) => session.pets.find((pet) => pet.id === id);

/** The zone that a pet's days are counted in: its owner's. @param {Pet} [pet] */
export const zoneOf = (pet) => pet?.timezone ?? session.me.timezone;

/** The day where a pet lives, as YYYY-MM-DD. @param {Pet} [pet] */
export const today = (pet = currentPet()) => wallClock(Date.now(), zoneOf(pet)).slice(0, "YYYY-MM-DD".length);

/**
 * Reports something that the owner was seen to do. Losing one does no harm.
 * @param {"skipped_long_reply" | "copied_steps" | "used_quick_reply"} kind
 */
export function noteSignal(kind) {
  if (consents()) call("POST", "me/signals", { kind }).catch(() => {});
}
