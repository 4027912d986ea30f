// Checking in from day to day: two devices, slips, midnight, and what reaches the inbox.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, start } from "./harness.js";
import { newOwner, press, see, visit } from "./owner.js";
import { saved } from "./record.js";

let world, url, clock;
before(async () => {
  world = await start();
  ({ url, clock } = await world.serveAt("2026-03-11T10:00:00+08:00"));
});
after(() => world?.stop());

/** The owner's check-ins, without the ids. */
const daysOf = async ({ api, path }) => (await api("GET", `${path}/checkins`)).items.map((day) => (delete day.memoryId, day));
const weightField = (page) => page.getByRole("textbox", { name: "体重" }).last();

test("a second device that only scores leaves the weight and the note", async () => {
  const owner = await newOwner(world, url, "two devices");
  const [phone, tablet] = [await owner.open("checkin"), await owner.open("checkin")];
  await press(phone.page, "打卡");
  await see(phone.page, ".failure", "至少填一项");
  await weightField(phone.page).fill("4,3");
  await phone.page.getByLabel("备注").fill("吐了一次毛球");
  await press(phone.page, "打卡");
  await see(phone.page, ".toast", "已记下");
  assert.deepEqual(await daysOf(owner), [{ date: "2026-03-11", unscored: true, weightKg: 4.3, note: "吐了一次毛球" }]);

  await tablet.page.getByRole("slider").fill("60");
  await press(tablet.page, "打卡");
  await see(tablet.page, ".toast", "已记下");
  assert.deepEqual(await daysOf(owner), [{ date: "2026-03-11", score: 60, weightKg: 4.3, note: "吐了一次毛球" }]);
  assert.deepEqual([...phone.errors, ...tablet.errors], []);
});

test("42 kg is asked about, and an earlier day is read and put right", async () => {
  const owner = await newOwner(world, url, "slipper");
  await owner.api("PUT", `${owner.path}/checkins/2026-03-09`, { appetite: "low", weightKg: 5.2, note: "只吃了罐头" });
  const { page } = await owner.open("checkin");
  await weightField(page).fill("42");
  await press(page, "打卡");
  await see(page, "dialog", "年糕真的是 42 公斤吗");
  await assertAccessible(page, "the question");
  await press(page, "取消");
  await weightField(page).fill("8.4");
  await page.getByLabel("单位").selectOption("jin");
  await press(page, "打卡");
  await see(page, "dialog .notice", "从2026年3月9日的10.4斤降到2026年3月11日的8.4斤");
  await press(page, "关闭");

  await see(page, ".toast", "已记下");
  await press(page, /3月9日.*胃口吃得少.*只吃了罐头/);
  await page.locator("dialog").getByRole("textbox", { name: "体重" }).fill("8.5");
  await assertAccessible(page, "an earlier day");
  await press(page, "保存");
  await see(page, ".toast", /已记下.*3月9日/);
  assert.deepEqual((await daysOf(owner)).map(({ weightKg }) => weightKg), [4.25, 4.2]);
  await visit(page, "消息");
  await see(page, ".letter", "已撤回");
  await assertAccessible(page, "a withdrawn alert");
});

test("a weight from a form shows in the check-in, and readings keep one series in both languages", async () => {
  const owner = await newOwner(world, url, "measurer");
  await owner.api("POST", `${owner.path}/memories`, { category: "health", content: "体重4.1公斤" });
  const { page } = await owner.open("checkin");
  assert.equal(await weightField(page).inputValue(), "4.1");
  await page.getByText("呼吸和饮水").click();
  await page.getByLabel("静息呼吸").fill("62");
  await press(page, "打卡");
  await see(page, "dialog .urgent", "62");
  await press(page, "关闭");
  await see(page, ".toast", "已记下");
  await press(page, "English");
  await page.getByLabel("Breaths a minute").fill("26");
  await press(page, "Update the check-in");
  await see(page, ".toast", "Recorded");
  const { items } = await owner.api("GET", `${owner.path}/measurements`);
  assert.deepEqual(items.map(({ name, points }) => [name, ...points.map(({ amount }) => amount)]), [["weight", 4.1], ["呼吸频率", 26]]);
});

test("without consent the page says which figures are still saved", async () => {
  const owner = await newOwner(world, url, "withdrawer");
  const { page } = await owner.open("me");
  await see(page, "p", "打卡的分数、胃口和体重仍会保存");
  await press(page, "撤回同意");
  await see(page, ".notice", "记忆没有开启");
  await visit(page, "打卡");
  await see(page, ".notice", "分数、胃口和体重仍会保存");
  await weightField(page).fill("4");
  await press(page, "打卡");
  await page.getByRole("img", { name: /体重.*4 公斤/ }).waitFor();
});

test("the inbox marks what is new until it is seen on any device, and writes dates out", async () => {
  const owner = await newOwner(world, url, "reader", { language: "en" });
  await owner.api("PUT", `${owner.path}/checkins/2026-03-11`, { appetite: "none" });
  await owner.api("POST", `${owner.path}/reminders`, { text: "Fluids", times: ["10:30"] });
  await clock.set("2026-03-11T10:31:00+08:00");
  const { page } = await owner.open("me");
  await page.locator("nav [aria-description=New]").waitFor();
  await visit(page, "Inbox");
  await see(page, ".letter:has(.tag)", /Not eating.*since Mar 11, 2026/);
  await see(page, ".letter:has(.tag)", /Reminder.*Fluids/);
  await assertAccessible(page, "new entries");

  const other = await owner.open("inbox");
  await see(other.page, ".letter", "Not eating");
  assert.equal(await other.page.locator(".letter .tag").count(), 0);
});

test("past midnight an open form corrects its own day, and a page come back to moves on", async () => {
  await clock.set("2026-03-11T23:50:00+08:00");
  const owner = await newOwner(world, url, "night owl");
  await owner.api("PUT", `${owner.path}/checkins/2026-03-11`, { score: 80, weightKg: 4.2 });
  const [open, left] = [await owner.open("checkin"), await owner.open("checkin")];
  await left.page.getByLabel("备注").fill("没写完");
  await clock.advance({ minutes: 20 });
  await open.page.getByRole("slider").fill("50");
  await press(open.page, "更新今天的打卡");
  await see(open.page, ".toast", /已记下.*3月11日/);
  assert.deepEqual(await daysOf(owner), [{ date: "2026-03-11", score: 50, weightKg: 4.2 }]);

  await left.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await see(left.page, "small", "2026年3月12日");
  await see(left.page, ".notice", "3月11日填的内容还没保存");
  await press(left.page, "继续");
  assert.equal(await left.page.locator("dialog textarea").inputValue(), "没写完");
});

test("a typed check-in outlasts a change of language and an expired session", async () => {
  const owner = await newOwner(world, url, "interrupted");
  await clock.advance({ days: 6, hours: 23 });
  const { page } = await owner.open("checkin");
  await page.getByRole("slider").fill("35");
  await page.getByLabel("吃得少").check();
  await page.getByLabel("备注").fill("一直躲着");
  await press(page, "English");
  await see(page, ".mood", "Low · 35");
  await clock.advance({ hours: 2 });
  await page.evaluate(() => sessionStorage.setItem("petlore.token", "stale"));
  await press(page, "Check in");
  await see(page, "[role=alert]", /Please come in again|请重新进入/);

  const again = await page.context().newPage(); // as the mini program opens it
  await again.goto(`${url}/#token=${owner.token}`);
  await visit(again, "Check-in");
  await press(again, "Continue");
  await press(again, "Save");
  await see(again, ".toast", "Recorded");
  assert.deepEqual(await daysOf(owner), [{ date: "2026-03-18", score: 35, appetite: "low", note: "一直躲着" }]);
});

test("a weight that only its check-in holds is asked about when it is corrected to 45 kg", async () => {
  const owner = await newOwner(world, url, "unconsenting", { consent: false });
  await owner.api("PUT", `${owner.path}/checkins/2026-03-01`, { weightKg: 4.4 });
  await owner.api("PUT", "me", { consent: true });
  const { page } = await owner.open("care");
  await page.getByText("查看数据").click();
  await press(page, /^更正/);
  await page.getByRole("textbox", { name: /^体重/ }).fill("45");
  await press(page, "保存");
  await see(page, "dialog", "太重了");
});

test("breathing at another time of day is another reading, and at the same time a correction", async () => {
  const owner = await newOwner(world, url, "counter");
  const { page } = await owner.open("checkin");
  await page.getByText("呼吸和饮水").click();
  for (const [time, amount] of [["07:00", "24"], ["09:00", "22"], ["09:00", "28"]]) {
    await page.getByLabel("静息呼吸").fill(amount);
    await page.getByLabel("几点数的").fill(time);
    await saved(page, /打卡$/);
  }
  const { items: [{ points }] } = await owner.api("GET", `${owner.path}/measurements`);
  assert.deepEqual(points.map(({ time, amount }) => `${time} ${amount}`), ["07:00 24", "09:00 28"]);
});
