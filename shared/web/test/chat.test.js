// A chat through stops, retries, reloads and outages, and what it shows of a verdict.

import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { assertAccessible, fact, logIn, Model, start } from "./harness.js";
import { ask, box, newOwner, press, say, see, shoot, visit } from "./owner.js";

const model = new Model();
let world;
let url;

before(async () => {
  world = await start();
  url = await world.serve(["--dev"], model);
});
beforeEach(() => Object.assign(model, { reply: "先观察它的精神和食欲", facts: [], ending: Promise.resolve("") }));
after(() => world?.stop());

const turnOf = (page, message) => page.locator(".turn", { has: page.locator(".said", { hasText: message }) });
const answered = (page, message) => turnOf(page, message).locator(".reply-foot .label", { hasText: "AI 生成" }).waitFor();
const askAgain = (page, message) => turnOf(page, message).getByRole("button", { name: "再问一次" }).click();

async function chatting(name, server = url) {
  const owner = await newOwner(world, server, name);
  /** The questions of each stored chat, the last written in first. */
  const stored = async () => Promise.all((await owner.api("GET", `${owner.path}/conversations`)).items.map(async ({ id }) =>
    (await owner.api("GET", `${owner.path}/conversations/${id}`)).items.map(({ message, degraded }) => message + (degraded ? " (degraded)" : ""))));
  return { ...owner, stored, ...(await owner.open("chat")) };
}

test("a verdict raises a warning, doubts one, or adds a note, also in a reopened chat", async () => {
  const { page, errors } = await chatting("verdicts");
  for (const [verdict, message] of [["emergency", "它怪怪的"], ["soon", "它耳朵有点臭"], ["routine", "它尿不出来"], ["routine", "它刚吃了百合花"]]) {
    model.reply = `<urgency>${verdict}</urgency>\n先观察它的精神和食欲`;
    await say(page, message);
    await answered(page, message);
  }
  assert.doesNotMatch(await page.locator(".log").innerText(), /urgency/);
  assert.equal(await page.locator(".caution").count(), 1);
  await page.reload();
  await answered(page, "百合");
  assert.equal(await turnOf(page, "怪怪的").locator(".urgent").count(), 1);
  assert.equal(await turnOf(page, "耳朵").locator(".soon").count(), 1);
  assert.match(await turnOf(page, "尿不出来").locator(".caution").innerText(), /尿.*联系兽医/);
  assert.equal(await turnOf(page, "尿不出来").locator(".urgent").count(), 0);
  assert.match(await turnOf(page, "百合花").locator(".urgent strong").innerText(), /百合/);
  await assertAccessible(page, "verdicts");
  await shoot(page, "verdicts");
  assert.deepEqual(errors, []);
});

test("an emergency is sent while a reply hangs, and a double tap does not stop it", async () => {
  const { page, stored } = await chatting("hurried");
  const finish = model.hold();
  await box(page).fill("猫砂多久换一次");
  await page.getByRole("button", { name: "发送" }).dblclick();
  await see(page, ".prose", "食欲");
  assert.equal(await page.getByText("已停止").count(), 0);
  await say(page, "它刚吃了百合花");
  await see(page, ".urgent", "百合");
  await shoot(page, "hurried");
  finish();
  await answered(page, "百合");
  await askAgain(page, "猫砂");
  await answered(page, "猫砂");
  assert.deepEqual((await stored()).map((chat) => chat.sort()), [["它刚吃了百合花", "猫砂多久换一次"]]);
});

test("a message sent offline or with an expired token is kept, with a word to call a vet", async () => {
  const { page, stored, token } = await chatting("offline");
  await page.context().setOffline(true);
  await say(page, "它尿不出来");
  await see(page, "[role=alert]", "请马上联系兽医");
  await shoot(page, "offline");
  await page.context().setOffline(false);
  await page.evaluate(() => sessionStorage.setItem("petlore.token", "stale"));
  await askAgain(page, "尿不出");
  await see(page, ".welcome [role=alert]", "联系兽医");
  await page.evaluate((fresh) => sessionStorage.setItem("petlore.token", fresh), token);
  await page.reload();
  await askAgain(page, "尿不出");
  await answered(page, "尿不出");
  assert.deepEqual(await stored(), [["它尿不出来"]]);
});

test("a message that is too long gets its warning, and comes back to be shortened", async () => {
  const { page } = await chatting("wordy");
  const message = `${"今天天气不错。".repeat(600)}它刚吃了百合花`;
  await say(page, message);
  await see(page, ".urgent", "百合");
  await see(page, ".notice", "太长了");
  assert.equal(await box(page).inputValue(), message);
});

test("asking again replaces the turn, wherever it stopped", async () => {
  const { page, stored } = await chatting("stopper");
  await say(page, "旧的对话");
  await answered(page, "旧的");
  for (const [message, reply] of [["一个字都没有", ""], ["说到一半", "先观察食欲"]]) {
    await press(page, "新对话");
    await page.locator(".opening").waitFor();
    model.reply = reply;
    const finish = model.hold();
    await say(page, message);
    await press(page, "停止");
    await see(page, "[role=alert]", "已停止");
    finish();
    model.reply = "好的";
    await askAgain(page, message);
    await answered(page, message);
    assert.equal(await page.getByRole("button", { name: "再问一次" }).count(), 0);
  }
  assert.deepEqual(await stored(), [["说到一半"], ["一个字都没有"], ["旧的对话"]]);
});

test("a reload keeps the chat and the draft, and a chat can be reopened as it streams", async () => {
  const { page, errors, api, path, stored } = await chatting("reloader");
  await api("POST", `${path}/memories`, { category: "health", content: "对鸡肉过敏" });
  await say(page, "第一问");
  await answered(page, "第一问");
  let finish = model.hold();
  await say(page, "第二问");
  await turnOf(page, "第二问").getByText("食欲").waitFor();
  await box(page).fill("还没写完");
  await page.reload();
  await see(page, "summary", "参考了 1 条记忆");
  assert.equal(await box(page).inputValue(), "还没写完");
  finish();
  await askAgain(page, "第二问");
  await answered(page, "第二问");

  await press(page, "新对话");
  await page.locator(".opening").waitFor();
  await say(page, "别的事");
  await answered(page, "别的事");
  const reopen = async () => {
    await press(page, "以前的对话");
    await press(page, /^第一问/);
    await answered(page, "第一问");
  };
  await reopen();
  finish = model.hold();
  await say(page, "第三问");
  await press(page, "新对话");
  await page.locator(".opening").waitFor();
  await reopen();
  await turnOf(page, "第三问").getByText("食欲").waitFor();
  finish();
  await answered(page, "第三问");
  assert.deepEqual(await stored(), [["第一问", "第二问", "第三问"], ["别的事"]]);
  assert.deepEqual(errors, []);
});

test("a stopped turn still gets its receipt, which names the pet and can be undone after a repeat", async () => {
  const owner = await newOwner(world, url, "noted");
  await owner.api("POST", "pets", { name: "大福", type: "dog" });
  const { page, errors } = await owner.open("chat");
  model.facts = [fact("它喜欢晒太阳", "喜欢晒太阳", { category: "behavior" })];
  const finish = model.hold();
  await say(page, "记住，它喜欢晒太阳");
  await press(page, "停止");
  await see(page, ".receipt", "年糕：已记下：喜欢晒太阳");
  await shoot(page, "note");
  finish();
  await owner.api("POST", `${owner.path}/memories`, { category: "behavior", content: "喜欢晒太阳" });
  await press(page, "撤销");
  await see(page, ".receipt", "已撤销");
  assert.deepEqual((await owner.api("GET", `${owner.path}/memories`)).items, []);
  assert.deepEqual(errors, []);
});

test("a change that awaits the owner's word is asked about in the chat", async () => {
  const { page, api, path } = await chatting("awaited");
  await api("POST", `${path}/memories`, { category: "health", content: "对鸡肉过敏" });
  model.facts = [fact("昨天吃了鸡肉也没事", "吃了鸡肉没事", { action: "conflict", target: "m1" })];
  await say(page, "昨天吃了鸡肉也没事");
  await see(page, ".receipt.asks", "对鸡肉过敏");
});

test("a reminder set in chat is shown, and can be taken back", async () => {
  const owner = await newOwner(world, await world.serve(["--dev"]), "reminded");
  const { page } = await owner.open("chat");
  await say(page, "以后每天早上8点和晚上8点提醒我喂药");
  await see(page, ".receipt", /已设提醒：.*08:00.*20:00/);
  await shoot(page, "reminder");
  await press(page, "撤销");
  await see(page, ".receipt", "已撤销");
  assert.deepEqual((await owner.api("GET", `${owner.path}/reminders`)).items, []);
});

test("a pet that has died is not greeted with how it is today", async () => {
  const { page } = await chatting("bereaved");
  model.facts = [fact("年糕今天早上去世了", "去世了", { category: "events", slot: "deceased" })];
  await say(page, "年糕今天早上去世了");
  await see(page, ".receipt", "去世了");
  await visit(page, "我的");
  await visit(page, "聊聊");
  await press(page, "新对话");
  await see(page, ".opening h2", "想年糕的时候");
  await shoot(page, "deceased");
});

test("whatever happens, each question is stored once, in its own chat", async () => {
  let seed = 13;
  const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  const { page, stored } = await chatting("random");
  const mishaps = {
    none: (finish) => finish(),
    stop: () => press(page, "停止"),
    reload: () => page.reload(),
    modelFails: (finish) => finish("break"),
    disconnect: () => {},
  };
  const attempt = async (message, send) => {
    const mishap = pick(Object.keys(mishaps));
    model.reply = pick(["", "先观察食欲"]);
    const finish = model.hold();
    if (mishap === "disconnect") await page.route("**/stream", (route) => route.abort(), { times: 1 });
    await send();
    await mishaps[mishap](finish);
    finish();
    await turnOf(page, message).locator(".reply-foot, .notice").first().waitFor();
  };
  const unanswered = (message) => turnOf(page, message).getByRole("button", { name: "再问一次" }).count();

  const asked = [];
  for (const chat of "甲乙丙丁") {
    const messages = [1, 2, 3].map((n) => `问题${chat}${n}`);
    for (const message of messages) {
      await attempt(message, () => say(page, message));
      if (pick([true, false]) && await unanswered(message)) await attempt(message, () => askAgain(page, message));
    }
    model.reply = "好的";
    for (const message of messages) {
      if (await unanswered(message)) await askAgain(page, message);
      await answered(page, message);
    }
    asked.unshift(messages);
    await press(page, "新对话");
    await page.locator(".opening").waitFor();
  }
  assert.deepEqual((await stored()).map((chat) => chat.sort()), asked);
});

test("a wide table scrolls, and splits no number", async () => {
  const { page } = await chatting("tables");
  const row = (cell) => `|${Array(8).fill(cell).join("|")}|`;
  model.reply = [row("肌酐"), row("---"), row("1234.56")].join("\n");
  await say(page, "把化验结果列个表");
  await answered(page, "列个表");
  const lines = await page.locator(".prose td").evaluateAll((cells) => cells.map((cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  }));
  assert.deepEqual(lines, Array(8).fill(1));
  await assertAccessible(page, "a wide table");
});

test("a long reply does not push an emergency off the screen", async () => {
  const { page } = await chatting("frightened");
  model.reply = "马上出发。\n\n".repeat(60);
  await ask(page, "它刚吃了百合花");
  await see(page, ".label", "AI 生成");
  assert.ok((await page.locator(".urgent").boundingBox()).y > 0);
});

test("with no model an emergency is shown once, and nothing passes for AI advice", async () => {
  const { page, errors } = await chatting("alone", await world.serve(["--dev"]));
  await ask(page, "它刚吃了百合花");
  await see(page, ".label", "不是 AI 的回答");
  const advice = await page.locator(".urgent p").innerText();
  assert.equal((await page.locator(".log").innerText()).split(advice).length - 1, 1);
  assert.equal(await page.getByText("AI 生成").count(), 0);
  await assertAccessible(page, "an emergency");
  assert.deepEqual(errors, []);
});

test("without consent the chat keeps its thread and stores nothing", async () => {
  const { token, api } = await logIn(url, "private");
  const { id } = await api("POST", "pets", { name: "年糕" });
  const { page, errors } = await world.open(`${url}/#token=${token}`);
  await page.getByLabel("未成年人").check();
  await press(page, "同意，开始记住"); // refused: no guardian has agreed
  await press(page, "先不保存，只是问问");
  await see(page, ".notice", "记忆没有开启");
  await ask(page, "它对鸡肉过敏");
  await see(page, ".label", "AI 生成");
  await ask(page, "那吃什么好？");
  await page.locator(".label").nth(1).waitFor();
  assert.ok(model.messages.some(({ role, content }) => role === "user" && content === "它对鸡肉过敏"));
  assert.equal((await api("GET", "me")).consent, false);
  assert.deepEqual((await api("GET", `pets/${id}/conversations`)).items, []);
  assert.deepEqual(errors, []);
});
