// One owner's whole way through the page, from logging in to erasing the account.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { assertAccessible, fact, logIn, Model, start } from "./harness.js";
import { ask, press, see, visit } from "./owner.js";

const model = new Model();
let world, url;

before(async () => {
  world = await start();
  url = await world.serve(["--dev"], model);
});
after(() => world?.stop());

test("from consent to erasure", async () => {
  const { api } = await logIn(url, "walker");
  const { page, errors } = await world.open(url, { timezoneId: "America/Los_Angeles" });
  await page.getByLabel("登录名").fill("walker");
  await assertAccessible(page, "login");
  await press(page, "进入");
  await see(page, "li", "对话会保存 90 天");
  await assertAccessible(page, "consent");
  await press(page, "同意，开始记住");
  await page.getByLabel("名字").fill("年糕");
  await assertAccessible(page, "first pet");
  await press(page, "添加宠物");
  assert.equal((await api("GET", "me")).timezone, "America/Los_Angeles");

  // The reply shows while the model is still writing.
  model.reply = "<think>私下的推理</think>那就**避开鸡肉**。\n\n1. 看配料表\n2. 换成鸭肉";
  model.facts = [fact("它对鸡肉过敏", "对鸡肉过敏", { slot: "allergy" })];
  const finish = model.hold();
  await ask(page, "它对鸡肉过敏，零食怎么选？");
  await see(page, ".prose strong", "避开鸡肉");
  assert.equal(await page.locator(".label").count(), 0);
  finish();
  await see(page, ".label", "AI 生成");
  await see(page, ".receipt", "已记下：对鸡肉过敏");
  assert.equal(model.extractions, 1, "it is read once, within its turn");
  assert.doesNotMatch(await page.locator("main").innerText(), /私下的推理/);

  // An ordinary turn uses the memory, and is only read on leaving.
  await page.getByRole("button", { name: "新对话" }).click();
  await see(page, "h2", "年糕今天怎么样");
  model.reply = "可以多陪它玩。";
  model.facts = [fact("它喜欢玩逗猫棒", "喜欢玩逗猫棒", { category: "behavior" })];
  await ask(page, "它喜欢玩逗猫棒");
  await page.getByText("参考了 1 条记忆").click();
  await see(page, ".reply-foot li", "对鸡肉过敏");
  await assertAccessible(page, "chat");
  assert.equal(model.extractions, 1);
  const noted = see(page, ".toast", "已记下：喜欢玩逗猫棒");
  await page.route("**/snapshot", (route) => noted.then(() => route.continue()), { times: 1 }); // the next view is the slower
  await visit(page, "记忆");
  await noted;
  await see(page, ".row", "喜欢玩逗猫棒");

  const [{ id }] = (await api("GET", "pets")).items;
  const allergies = async () => (await api("GET", `pets/${id}/snapshot`)).slots.allergy.map(({ content }) => content);
  await press(page, /^对鸡肉过敏/);
  await see(page, "blockquote", "它对鸡肉过敏");
  await assertAccessible(page, "a memory");
  await press(page, "修改");
  await page.getByLabel("对什么过敏").fill("牛肉");
  await press(page, "保存");
  await see(page, "dialog", "关系到宠物的安全");
  assert.deepEqual(await allergies(), ["对鸡肉过敏"], "nothing changes before the owner confirms");
  await press(page, "确认修改");
  await see(page, ".risks", "对牛肉过敏");
  await page.locator(".toast", { hasText: "已改为" }).getByRole("button", { name: "撤销" }).click();
  await see(page, ".risks", "对鸡肉过敏");
  assert.deepEqual(await allergies(), ["对鸡肉过敏"]);

  await visit(page, "打卡");
  await page.getByRole("slider").fill("40");
  await page.getByLabel("不吃").check();
  await page.getByLabel("体重").fill("4.2");
  await press(page, "打卡");
  const alert = await page.locator("dialog .notice").innerText();
  await press(page, "关闭");
  await page.getByRole("img", { name: /体重.*4\.2/ }).waitFor();
  const [checkin] = (await api("GET", `pets/${id}/checkins`)).items;
  assert.deepEqual([checkin.score, checkin.appetite, checkin.weightKg], [40, "none", 4.2]);
  await visit(page, "消息");
  await see(page, ".letter", alert);
  await assertAccessible(page, "inbox");

  await visit(page, "我的");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "导出全部数据")]);
  const { items } = await json(await download.createReadStream());
  assert.ok(items.some(({ kind, data }) => kind === "memory" && data.content === "对鸡肉过敏"));
  await press(page, "关闭");
  await press(page, "抹掉账号");
  await press(page, "永久抹掉");
  await see(page, ".notice", "已经抹掉了");
  assert.equal((await api("GET", "pets")).code, "unauthenticated");
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  assert.deepEqual(errors, []);
});
