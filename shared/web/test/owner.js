// An owner at the page, and the gestures that the tests make for them.

import { logIn } from "./harness.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

/** A device with a touch screen and no keyboard. */
export const PHONE = { hasTouch: true, isMobile: true };

/** Leaves a screenshot in the folder that SHOTS names. @param {Page} page @param {string} name */
export const shoot = (page, name) => process.env.SHOTS && page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });

/** Clicks a button, in the open sheet if there is one. @param {Page} page @param {string | RegExp} name */
export const press = (page, name) => page.locator("dialog[open], body:not(:has(dialog[open]))").getByRole("button", { name, exact: true }).last().click();

/** Follows a link, and waits for its view. @param {Page} page @param {string | RegExp} name */
export async function visit(page, name) {
  const previous = await page.locator("main").elementHandle();
  await page.getByRole("link", { name, exact: true }).click();
  await previous.waitForElementState("hidden");
}

/** @param {Page} page @param {string} selector @param {string | RegExp} text */
export const see = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** The chat's composer. @param {Page} page */
export const box = (page) => page.getByRole("textbox", { name: "消息" });

/** Sends a message at once. @param {Page} page @param {string} message */
export async function say(page, message) {
  await box(page).fill(message);
  await page.keyboard.press("Enter");
}

/** Sends a message once the last reply has ended. @param {Page} page @param {string} message */
export async function ask(page, message) {
  await page.getByRole("button", { name: "发送" }).waitFor();
  await say(page, message);
}

/**
 * A consenting owner with one cat, 年糕. `open` gives them another device.
 * @param {Awaited<ReturnType<typeof import("./harness.js").start>>} world
 * @param {string} url
 * @param {string} name
 * @param {object} [profile]
 */
export async function newOwner(world, url, name, profile) {
  const { token, api } = await logIn(url, name);
  await api("PUT", "me", { consent: true, timezone: "Asia/Shanghai", ...profile });
  const { id } = await api("POST", "pets", { name: "年糕", type: "cat" });
  return {
    api,
    token,
    path: `pets/${id}`,
    /** @param {string} view such as "checkin" @param {BrowserContextOptions} [options] */
    async open(view, options) {
      const device = await world.open(`${url}/#token=${token}`, options);
      const first = await device.page.locator(".shell main").elementHandle();
      await device.page.goto(`${url}/#/${view}`);
      await first.waitForElementState("hidden");
      return device;
    },
  };
}
