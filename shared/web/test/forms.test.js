// What forms do with refusals and with units.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, start } from "./harness.js";
import { newOwner, press, see, shoot, visit } from "./owner.js";
import { enter, saved } from "./record.js";

let world, url;
before(async () => {
  world = await start();
  ({ url } = await world.serveAt("2026-03-11T10:00:00+08:00"));
});
after(() => world?.stop());

const weightField = (page) => page.getByRole("textbox", { name: "体重" });
const weights = async ({ api, path }) => (await api("GET", `${path}/measurements`)).items[0].points.map(({ amount }) => amount);

test("a refusal stands beside its field, in Chinese, until the owner types", async () => {
  const { page } = await (await newOwner(world, url, "refused")).open("checkin");
  await weightField(page).fill("四点几吧");
  await press(page, "打卡");
  await see(page, ".field:has([name=weight][aria-invalid]) .failure", "看不出是多少");
  await assertAccessible(page, "a refused weight");
  await weightField(page).fill("4");
  assert.equal(await page.locator(".field .failure, [aria-invalid]").count(), 0);

  await page.locator("#pet").click();
  await press(page, "添加宠物");
  await page.getByLabel("名字").fill(" ");
  await press(page, "添加宠物");
  await see(page, ".field:has([name=name]:focus) .failure", /^这一项要填。$/);
});

test("8.6 斤 comes back as 8.6 斤, on every device, and is corrected in 斤", async () => {
  const owner = await newOwner(world, url, "jin");
  const phone = (await owner.open("checkin")).page;
  await weightField(phone).fill("8.6斤");
  await saved(phone, "打卡");
  assert.equal(await weightField(phone).inputValue(), "8.6");

  const { page } = await owner.open("checkin");
  await page.getByRole("img", { name: /最近 8.6 斤/ }).waitFor();
  await weightField(page).fill("8.8");
  await saved(page, "更新今天的打卡");
  assert.deepEqual(await weights(owner), [4.4]);

  await weightField(page).fill("8.7");
  await owner.api("PUT", "me", { weightUnit: "kg" });
  await page.reload();
  await saved(page, "更新今天的打卡");
  assert.deepEqual(await weights(owner), [4.35], "a draft keeps its unit");

  await visit(page, "记忆");
  await visit(page, "用药和指标");
  await enter(page, "再记一次", { 多重: "9.5", 单位: "磅", 日期: "2026-03-10" });
  await see(page, ".series h2", "最近 9.59 磅");
  assert.equal((await owner.api("GET", "me")).weightUnit, "lb");
});

test("the opening words of a main food are not saved by themselves", async () => {
  const owner = await newOwner(world, url, "untouched");
  const { page } = await owner.open("memory");
  await press(page, "主粮");
  await press(page, "保存");
  await see(page, ".field:has([name=content]) .failure", "这一项要填");
  await shoot(page, "refusal");
  assert.deepEqual((await owner.api("GET", `${owner.path}/memories`)).items, []);
});
