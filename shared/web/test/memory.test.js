// What the page shows of memory, in a chat and in its own view, and how an owner puts it right.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, fact, Model, start } from "./harness.js";
import { ask, newOwner, press, see, visit } from "./owner.js";

const model = new Model();
let world, url;

before(async () => {
  world = await start();
  url = await world.serve(["--dev"], model);
});
after(() => world?.stop());

/** A new owner in the chat, and the contents of their cat's memories. */
async function owner(name) {
  const { api, path, open } = await newOwner(world, url, name);
  const memories = async () => (await api("GET", `${path}/memories`)).items.map(({ content }) => content);
  return { api, path, memories, ...(await open("chat")) };
}

test("a remembered fact can be undone in the chat, and is announced once", async () => {
  const { page, errors, memories } = await owner("undoer");
  model.facts = [fact("它喜欢晒太阳", "喜欢晒太阳", { category: "behavior" })];
  await ask(page, "记住，它喜欢晒太阳");
  await see(page, ".receipt", "喜欢晒太阳");
  model.facts = [];
  await ask(page, "猫一天睡多久？");
  await page.locator(".label").nth(1).waitFor();
  assert.equal(await page.locator(".receipt").count(), 1);
  await press(page, "撤销");
  await see(page, ".receipt", "已撤销");
  assert.deepEqual(await memories(), []);

  await page.reload();
  await press(page, "以前的对话");
  await press(page, /^记住，它喜欢晒太阳/);
  await see(page, ".said", "猫一天睡多久");
  assert.deepEqual(errors, []);
});

test("a reload does not have yesterday's dose announced after its correction", async () => {
  const { page } = await owner("corrector");
  const dose = (quote, amount) => fact(quote, `贝那普利每次${amount}`, { slot: "medication", value: { name: "贝那普利", dose: amount } });
  model.facts = [dose("贝那普利每次半片", "半片")];
  await ask(page, "记住，贝那普利每次半片");
  await see(page, ".receipt", "半片");
  await page.reload();
  await see(page, ".said", "半片");
  model.facts = [dose("贝那普利每次一片", "一片")];
  await ask(page, "说错了，贝那普利每次一片");
  await see(page, ".receipt", "一片");
  assert.deepEqual(await page.locator(".turn").evaluateAll((turns) => turns.map((turn) => turn.querySelectorAll(".receipt").length)), [1, 1]);
});

test("a challenge to an allergy waits for the owner", async () => {
  const { page, errors, api, path, memories } = await owner("reviewer");
  await api("POST", `${path}/memories`, { category: "health", content: "对鸡肉过敏" });
  model.facts = [fact("它对鸡肉不过敏了", "对鸡肉不过敏了", { action: "conflict", target: "m1" })];
  await ask(page, "它对鸡肉不过敏了");
  await see(page, ".receipt.asks", "对鸡肉过敏");
  await visit(page, "记忆");
  await see(page, ".review", "档案里记着对鸡肉过敏");
  await assertAccessible(page, "review");
  await press(page, "保留原来的");
  await see(page, ".toast", "没有采纳");
  assert.deepEqual(await memories(), ["对鸡肉过敏"]);
  assert.deepEqual(errors, []);
});

test("gaps are filled, and memories added, found, deleted and brought back", async () => {
  const { page, errors, api, memories } = await owner("keeper");
  await visit(page, "记忆");
  await press(page, "绝育");
  await press(page, "未绝育");
  await see(page, ".ring", "22%");

  await press(page, "记一条");
  await page.getByLabel("随手记").check();
  await page.getByLabel("内容").fill("害怕吸尘器");
  await page.getByLabel("行为").check();
  await press(page, "保存");
  await see(page, ".row", "害怕吸尘器");
  await page.getByRole("searchbox").fill("吸尘器");
  await page.keyboard.press("Enter");
  await see(page, "h2", "最相关的");
  await press(page, /^害怕吸尘器/);
  await press(page, "删除");
  await see(page, ".empty", "没有找到");
  await page.getByRole("searchbox").fill("");
  await page.getByLabel("旧记忆").check();
  await press(page, /^害怕吸尘器/);
  await press(page, "撤销上次变更");
  await see(page, ".toast", "已撤销");
  assert.deepEqual(await memories(), ["害怕吸尘器", "未绝育"]);

  await visit(page, "它眼中的我");
  await see(page, "h1", "它眼中的我");
  await press(page, "记一条");
  await page.getByLabel("内容").fill("常上夜班");
  await press(page, "保存");
  await see(page, ".row", "常上夜班");
  assert.equal((await api("GET", "me/snapshot")).identity, "常上夜班");
  assert.deepEqual(errors, []);
});

test("a follow-up is answered with one tap, which counts as a signal", async () => {
  const { page, errors, api, path, memories } = await owner("tapper");
  await api("POST", `${path}/memories`, { category: "health", content: "对鸡肉过敏" });
  await api("POST", `${path}/memories`, { category: "health", content: "对鸡肉不过敏了" });
  model.facts = [];
  await ask(page, "猫一天喂几顿？");
  await see(page, ".prose", "跟你确认一件事");
  const [signal] = await Promise.all([page.waitForResponse("**/me/signals"), press(page, "是的")]);
  assert.deepEqual(await signal.json(), { kind: "used_quick_reply" });
  await see(page, ".receipt", "已确认：对鸡肉不过敏了");
  assert.deepEqual(await memories(), ["对鸡肉不过敏了"]);
  assert.deepEqual(errors, []);
});

test("among the memories used, an earlier dose is marked as outdated", async () => {
  const { api, path, page } = await owner("doses");
  for (const dose of ["5mg", "10mg"]) await api("POST", `${path}/memories`, { slot: "medication", value: { name: "贝那普利", dose } });
  await ask(page, "药要饭前喂吗");
  await page.locator(".reply-foot summary").click();
  assert.deepEqual(await page.locator(".reply-foot li").allTextContents(), ["档案在用贝那普利 10mg", "档案已过时在用贝那普利 5mg"]);
});
