// A second tap does not land on what the first one opened, or uncovered.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, start } from "./harness.js";
import { newOwner, PHONE, press, see, shoot, visit } from "./owner.js";

let world, url;
before(async () => {
  world = await start();
  ({ url } = await world.serveAt("2026-03-11T10:00:00+08:00"));
});
after(() => world?.stop());

/** Taps where a button is, the moment it is there, as the second half of a double tap would. */
async function tapAtOnce(page, name, act) {
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 5000)); // so a slow machine's tap is as quick
  await act();
  const { x, y, width, height } = await page.getByRole("button", { name, exact: true }).last().boundingBox();
  await page.touchscreen.tap(x + width / 2, y + height / 2);
  await page.touchscreen.tap(5, 100); // the backdrop
  await page.clock.resume();
}

const push = (page, name) => () => page.getByRole("button", { name, exact: true }).last().dispatchEvent("click");

test("a double tap erases no account", async () => {
  const owner = await newOwner(world, url, "eraser");
  const { page } = await owner.open("me", PHONE);
  await tapAtOnce(page, "永久抹掉", push(page, "抹掉账号"));
  await press(page, "取消");
  assert.equal((await owner.api("GET", "pets")).items.length, 1);
});

test("a double tap confirms no 45 kg cat, and one on Cancel does not reach the page", async () => {
  const owner = await newOwner(world, url, "heavy");
  const { page } = await owner.open("checkin", PHONE);
  await page.getByRole("textbox", { name: "体重" }).fill("45");
  await tapAtOnce(page, "没错，就是这个数", push(page, "打卡"));
  await page.getByRole("button", { name: "取消" }).click({ trial: true });
  await tapAtOnce(page, "English", async () => {
    await push(page, "取消")();
    await page.locator("dialog").waitFor({ state: "detached" });
  });
  await visit(page, "我的");
  assert.deepEqual((await owner.api("GET", `${owner.path}/checkins`)).items, []);
  assert.equal((await owner.api("GET", "me")).language, "zh");
});

test("a check-in's warning outlasts a double tap, its sheet and a reload", async () => {
  const { page } = await (await newOwner(world, url, "lily")).open("checkin", PHONE);
  await page.getByLabel("备注").fill("刚吃了百合花");
  await tapAtOnce(page, "关闭", push(page, "打卡"));
  await press(page, "关闭");
  await see(page, ".toast", "已记下");
  await page.reload();
  await see(page, "main .urgent", "百合");
  await shoot(page, "warning");
  await assertAccessible(page, "the warning");
  await press(page, "知道了");
  await page.locator(".urgent").waitFor({ state: "detached" });
});

test("a double tap on Undo does not skip the dose that it reopens", async () => {
  const owner = await newOwner(world, url, "twice");
  const { id } = await owner.api("POST", `${owner.path}/reminders`, { text: "喂药", times: ["11:00"], everyDays: 1 });
  await owner.api("POST", `${owner.path}/reminders/${id}/log`, { due: "2026-03-11T11:00:00+08:00", status: "done" });
  const { page } = await owner.open("today", PHONE);
  const marks = [];
  page.on("request", (request) => request.url().endsWith("/log") && marks.push(request.postDataJSON().status));
  await tapAtOnce(page, "跳过 11:00 喂药", push(page, "撤销 11:00 喂药"));
  await visit(page, "我的");
  assert.deepEqual(marks, ["open"]);
});
