// For `make bench`: prints as JSON how long each view takes to show in a new tab, and the
// bytes that it fetches. The arguments are a server's URL and an owner's token.

import { start } from "./harness.js";

const VIEWS = ["chat", "today", "memory", "care", "myself", "report", "checkin", "inbox", "me"];
const TRIES = 3;

/** Runs in the page, and notes the first frame that has the view. */
function watch() {
  window.painted = new Promise((resolve) => {
    const look = () => (document.querySelector(".shell main") ? resolve(performance.now()) : requestAnimationFrame(look));
    look();
  });
}

/** Runs in the page. */
async function read() {
  const ms = await window.painted;
  const fetched = performance.getEntriesByType("resource").filter((entry) => entry.initiatorType === "fetch");
  return { ms, bytes: fetched.reduce((sum, entry) => sum + entry.decodedBodySize, 0) };
}

const [url, token] = process.argv.slice(2);
const world = await start();
try {
  const { page, errors } = await world.open(`${url}/#token=${token}`);
  await page.locator(".shell main").waitFor();
  await page.addInitScript(watch);
  const paints = [];
  for (const view of VIEWS) {
    const tries = [];
    while (tries.length < TRIES) {
      await page.goto("about:blank");
      await page.goto(`${url}/#/${view}`);
      await page.locator(".shell main").waitFor();
      tries.push({ view, ...(await page.evaluate(read)) });
    }
    paints.push(tries.sort((a, b) => a.ms - b.ms)[0]);
  }
  if (errors.length) throw new Error(errors.join("\n"));
  console.log(JSON.stringify(paints));
} finally {
  await world.stop();
}
