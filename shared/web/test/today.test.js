// The Today tab and the reminder form.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { assertAccessible, start } from "./harness.js";
import { newOwner, press, see, visit } from "./owner.js";
import { saved, typeIn } from "./record.js";

let world;
before(async () => (world = await start()));
after(() => world?.stop());

const MORNING = "2026-03-11T07:00:00+08:00";
const doses = (page) => page.locator(".dose").evaluateAll((rows) => rows.map((row) => [...row.querySelectorAll("time, .grow .tag, p")].map(({ textContent }) => textContent).join(" ")));

test("a reminder is set, marked on one device of two, put right the next day, changed and deleted", async () => {
  const { url, clock } = await world.serveAt(MORNING);
  const owner = await newOwner(world, url, "ann", { nickname: "小安" });
  const { page, errors } = await owner.open("today");
  await press(page, "添加提醒");
  await page.getByLabel("提醒我").fill("皮下补液 <b>");
  await press(page, "加一个时间");
  await assertAccessible(page, "the form");
  await press(page, "保存");
  await see(page, ".toast", /已设提醒.*每天.*08:00.20:00/);
  assert.deepEqual(await doses(page), ["08:00 皮下补液 <b>", "20:00 皮下补液 <b>"]);
  assert.deepEqual(errors, []);

  await clock.advance({ minutes: 65 });
  const second = (await owner.open("today")).page;
  await press(page, /^完成 08:00/);
  await see(page, ".dose.done", "小安 · 08:05");
  await press(second, /^完成 08:00/);
  await see(second, ".toast", "小安已在08:05记为完成");
  await see(second, ".dose.done", "08:00");

  await clock.advance({ days: 1 });
  await visit(page, /^消息/);
  await see(page, ".letter", "皮下补液");
  await visit(page, "今天");
  await see(page, ".notice", "昨天有 1 项没有记录");
  await assertAccessible(page, "today");
  await press(page, "去看看");
  await see(page, "h1", "昨天");
  await press(page, /^撤销 08:00/);
  await press(page, /^跳过 08:00/);
  await see(page, ".dose.skipped", "08:00");
  await press(page, /^完成 20:00/);
  await see(page, ".dose.done", "3月12日 08:05");
  await press(page, "回到今天");

  await press(page, /^皮下补液/);
  await page.getByLabel("时间 2", { exact: true }).fill("21:30");
  await page.getByLabel("每几天").check();
  await page.getByLabel("几天一次").fill("2");
  await press(page, "保存");
  await see(page, ".toast", /每2天.*08:00.21:30/);
  await press(page, /^皮下补液/);
  await press(page, "删除提醒");
  await press(page, "删除");
  await see(page, ".empty", "还没有提醒");
});

test("a tap on the evening's dose in the morning is asked about", async () => {
  const { url } = await world.serveAt(MORNING);
  const owner = await newOwner(world, url, "ma");
  await owner.api("POST", `${owner.path}/reminders`, { text: "喂药", times: ["08:00", "20:00"], everyDays: 1 });
  const { page } = await owner.open("today");
  await press(page, /^完成 20:00/);
  await see(page, "dialog", "还没到 20:00");
  await press(page, "取消");
  await press(page, /^完成 08:00/);
  await see(page, ".dose.done", "08:00");
  assert.deepEqual((await owner.api("GET", "me/today")).items.map(({ status }) => status), ["done", "open"]);

  await press(page, /^完成 20:00/);
  await press(page, "已经提前做了");
  await see(page, ".dose.done", "20:00");
});

test("a medicine's reminder shows each new dose, goes into a calendar and outlasts a stop in words", async () => {
  const { url } = await world.serveAt(MORNING);
  const owner = await newOwner(world, url, "bea", { language: "en" });
  await owner.api("POST", "pets", { name: "Rex", type: "dog" });
  const record = (content, slot, value) => owner.api("POST", `${owner.path}/memories`, { category: "health", content, slot, value });
  await record("Prednisolone 5 mg twice a day", "medication", { name: "Prednisolone", dose: "5 mg", perDay: 2 });
  await record("Had her rabies shot", "vaccine_date", { kind: "rabies" });
  await record("Lepto", "vaccine_date", { kind: "other", name: "Lepto", date: "2025-03-01" });
  const { page, errors } = await owner.open("today");
  await see(page, ".row", "Was due Mar 1, 2026");
  await press(page, "Add the date");
  await page.locator("dialog input[name=date]").fill("2026-01-05");
  await press(page, "Save");
  await page.locator("dialog[open] .button.solid").click();
  await see(page, ".row", "Jan 5, 2027");
  await press(page, "Prednisolone");
  await page.getByLabel("Time 2", { exact: true }).waitFor();
  await press(page, "Save");
  await see(page, ".dose", "Prednisolone 5 mg");

  await record("Prednisolone down to 2.5 mg", "medication", { name: "Prednisolone", dose: "2.5 mg", perDay: 2 });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await see(page, ".dose", "2.5 mg");
  assert.deepEqual(await doses(page), ["08:00 年糕 Prednisolone 2.5 mg", "20:00 年糕 Prednisolone 2.5 mg"]);
  await assertAccessible(page, "today");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, /calendar$/)]);
  assert.match(readFileSync(await download.path(), "utf8"), /SUMMARY:年糕: Prednisolone 2.5 mg/);
  await press(page, "Close");
  assert.deepEqual(errors, []);

  await record("Stopped prednisolone", "medication", { name: "Prednisolone", stopped: true });
  await press(page, /^Done 年糕 08:00/);
  await see(page, ".question", "Has Prednisolone been stopped?");
  await see(page, ".dose.done", "08:00");
  await press(page, "Yes");
  await see(page, ".toast", "Stopped Prednisolone");
  assert.deepEqual(await doses(page), ["08:00 年糕 Prednisolone 2.5 mg"]);
});

test("with no model, asking in chat is enough", async () => {
  const { url } = await world.serveAt(MORNING);
  const { page } = await (await newOwner(world, url, "cai")).open("chat");
  await page.getByRole("textbox", { name: "消息" }).fill("以后每天早上8点和晚上8点提醒我喂药，4月15号提醒我复查");
  await page.keyboard.press("Enter");
  await see(page, ".receipt", /复查.*4月15日 09:00/);
  await visit(page, "今天");
  assert.deepEqual(await doses(page), ["08:00 喂药", "20:00 喂药"]);
});

test("a new dose asks whether an evening's joins the morning's, and whether one day's is the last", async () => {
  const { url } = await world.serveAt(MORNING);
  const owner = await newOwner(world, url, "dan");
  const { id } = await owner.api("POST", `${owner.path}/memories`, { slot: "medication", date: "2026-03-01", note: "必须饭后打", value: { name: "胰岛素", dose: "2单位", times: ["08:00"] } });
  await owner.api("POST", `${owner.path}/reminders`, { memoryId: id, times: ["08:00"], everyDays: 1 });
  const { page } = await owner.open("care");
  await press(page, "调剂量 胰岛素");
  await typeIn(page, { 每次用量: "1单位", "第 1 次": "20:00" });
  await press(page, "保存");
  await see(page, "dialog", "是两次都要给");
  await saved(page, "两次都要给");
  await press(page, "调剂量 胰岛素");
  await typeIn(page, { "用量（第 1 次）": "1.5单位", 用到哪天: "2026-03-11" });
  await press(page, "保存");
  await page.getByRole("button", { name: "对，是最后一天" }).waitFor();
  await press(page, "取消");
  await page.getByRole("button", { name: "对，是最后一天" }).waitFor({ state: "detached" });
  await press(page, "关闭");
  await visit(page, "今天");
  assert.deepEqual(await doses(page), ["08:00 胰岛素 2单位", "20:00 胰岛素 1单位"]);
  await see(page, ".directions", "必须饭后打");
});
