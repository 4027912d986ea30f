// Nothing that was typed or sent is lost.

import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { assertAccessible, Model, start } from "./harness.js";
import { box, newOwner, PHONE, press, say, see, shoot } from "./owner.js";
import { saved } from "./record.js";

const model = new Model();
let world, url;
before(async () => {
  world = await start();
  url = await world.serve(["--dev"], model, { LLM_VISION: "true" });
});
beforeEach(() => Object.assign(model, { reply: "好的。", ending: Promise.resolve("") }));
after(() => world?.stop());

/** Holds back the next request to an address until the function returned is called. */
async function delay(page, address) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(address, (route) => released.then(() => route.continue()), { times: 1 });
  return release;
}

async function choosePhoto(page, option) {
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 40 } });
  await press(page, "照片");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, option)]);
  await chooser.setFiles({ name: "a.png", mimeType: "image/png", buffer });
}

test("a question sent offline outlives a new chat and a reload", async () => {
  const { page } = await (await newOwner(world, url, "offline")).open("chat");
  await page.context().setOffline(true);
  await say(page, "它两天没拉了");
  await see(page, ".notice", "连不上");
  await saved(page, "新对话");
  await page.context().setOffline(false);
  await say(page, "别的事");
  await see(page, ".label", "AI 生成");
  await page.reload();
  await see(page, ".unanswered", "它两天没拉了");
  await shoot(page, "unanswered");
  await assertAccessible(page, "an unanswered question");
  await saved(page, "去看看");
  await press(page, "再问一次");
  await see(page, ".label", "AI 生成");
  await saved(page, "新对话");
  assert.equal(await page.locator(".unanswered").count(), 0);
});

test("a weight typed during a slow save stays in the form, and is said to be unsaved", async () => {
  const owner = await newOwner(world, url, "slow");
  const { page } = await owner.open("checkin");
  const weight = page.getByRole("textbox", { name: "体重" });
  const release = await delay(page, "**/checkins/*");
  await page.getByLabel("吃得少").check();
  await press(page, "打卡");
  await weight.fill("4.3");
  release();
  await see(page, ".toast", "还没保存");
  assert.equal(await weight.inputValue(), "4.3");
  await saved(page, "更新今天的打卡");
  const [{ appetite, weightKg }] = (await owner.api("GET", `${owner.path}/checkins`)).items;
  assert.deepEqual([appetite, weightKg], ["low", 4.3]);
});

test("a form that keeps no draft takes no typing while it saves", async () => {
  const { page } = await (await newOwner(world, url, "frozen")).open("me");
  await page.getByLabel("怎么称呼你").fill("小安");
  const release = await delay(page, "**/me");
  await page.keyboard.press("Enter");
  await page.keyboard.type("x");
  assert.equal(await page.locator("[name=nickname]").inputValue(), "小安");
  release();
  await see(page, ".toast", "已保存");
});

test("a lab sheet's text arrives after a change of chat, and a phone's Enter does not send it", async () => {
  const { page } = await (await newOwner(world, url, "sheet")).open("chat", PHONE);
  model.reply = "肌酐 212";
  const release = await delay(page, "**/transcribe");
  await choosePhoto(page, /识别化验单/);
  await see(page, ".tray", "正在转成文字");
  await saved(page, "新对话");
  await box(page).fill("今天的化验");
  release();
  await see(page, ".tray", "核对");
  await box(page).press("Enter");
  assert.equal(await box(page).inputValue(), "今天的化验\n肌酐 212\n");
  assert.equal(await page.locator(".turn").count(), 0);
});

test("asking again after a reload sends the photo, which is dropped once it is answered", async () => {
  const { page } = await (await newOwner(world, url, "photo")).open("chat");
  const kept = () => page.evaluate(async () => (await (await import(window.addresses["album.js"])).keptPhotos()).size);
  await choosePhoto(page, /给顾问看/);
  await page.route("**/stream", (route) => route.abort(), { times: 1 });
  await press(page, "发送");
  await see(page, ".notice", "连不上");
  assert.equal(await kept(), 1);
  await page.reload();
  await press(page, "再问一次");
  await see(page, ".label", "AI 生成");
  assert.match(model.messages.at(-1).content[0].image_url.url, /^data:image\/jpeg/);
  assert.equal(await kept(), 0);
});

test("asking again keeps the warning while offline, and drops the old reply's thumb", async () => {
  const owner = await newOwner(world, url, "again");
  const { page } = await owner.open("chat");
  const finish = model.hold();
  await say(page, "它刚吃了百合花");
  await see(page, ".prose", "好的");
  finish("break");
  await see(page, ".notice", "断开");
  await page.reload();
  await press(page, "没帮助");
  await press(page, "关闭");

  await page.context().setOffline(true);
  await press(page, "再问一次");
  await see(page, ".notice", "连不上");
  await see(page, ".urgent", "百合");
  await page.context().setOffline(false);
  await press(page, "再问一次");
  await see(page, ".reply-foot", "AI 生成");
  assert.equal(await page.locator(".urgent").count(), 1);
  assert.deepEqual((await owner.api("GET", "me/feedback")).items, []);
});

test("an old allergy is listed however many memories follow it", async () => {
  const owner = await newOwner(world, url, "hoarder");
  await owner.api("POST", `${owner.path}/memories`, { slot: "allergy", value: { name: "鸡肉" } });
  for (let batch = 0; batch < 6; batch++) {
    const memories = Array.from({ length: 35 }, (_, i) => ({ category: "events", content: `第${batch * 35 + i}次散步`, value: {} }));
    await owner.api("POST", `${owner.path}/memories/batch`, { memories });
  }
  const { page } = await owner.open("memory");
  const rows = page.getByRole("button", { name: /对鸡肉过敏/ });
  assert.equal(await rows.count(), 1);
  await press(page, "加载更多");
  await see(page, ".row", "第0次散步");
  assert.equal(await rows.count(), 1);
});
