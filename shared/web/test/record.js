// The gestures by which an owner keeps the care record.

import { press } from "./owner.js";

/** @import { Page } from "playwright-core" */

/** Presses a button that changes something, and waits until the page shows the result. @param {Page} page @param {string | RegExp} name */
export async function saved(page, name) {
  const previous = await page.locator("main").elementHandle();
  await press(page, name);
  await previous.waitForElementState("hidden");
}

/**
 * Opens a form, fills it in and saves it.
 * @param {Page} page
 * @param {string} opener the name of its button
 * @param {Record<string, string | true>} fields by the start of their labels; true ticks the one of exactly that label
 */
export async function enter(page, opener, fields) {
  await press(page, opener);
  await fillIn(page, fields);
}

/** Fills in the open form and saves it. @param {Page} page @param {Record<string, string | true>} fields */
export async function fillIn(page, fields) {
  await typeIn(page, fields);
  await saved(page, /^(Save|保存)$/);
}

/** Fills in the open form. @param {Page} page @param {Record<string, string | true>} fields */
export async function typeIn(page, fields) {
  for (const [label, value] of Object.entries(fields)) {
    const control = page.locator("dialog[open]").getByLabel(value === true ? label : new RegExp(`^${label}`), { exact: true }).first();
    if (value === true) await control.check();
    else if (await control.evaluate(({ tagName }) => tagName === "SELECT")) await control.selectOption({ label: value });
    else await control.fill(value);
  }
}
