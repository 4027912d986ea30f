// What is said in chat is done, and its receipt stands under the reply.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, fact, Model, start } from "./harness.js";
import { ask, newOwner, press, see, shoot, visit } from "./owner.js";

const RECORDS = "<urgency>routine</urgency><record/>";
const GAVE = "早上的胰岛素打过了";

let world;
before(async () => (world = await start()));
after(() => world?.stop());

/** An owner in the chat at 10:00, whose cat's 08:00 insulin is not marked. */
async function diabetic(model) {
  const { url, clock } = await world.serveAt("2026-03-11T07:00:00+08:00", model);
  const owner = await newOwner(world, url, "ann", { nickname: "小安" });
  const { id } = await owner.api("POST", `${owner.path}/memories`, { slot: "medication", value: { name: "甘精胰岛素", dose: "2单位", times: ["08:00", "20:00"] } });
  await owner.api("POST", `${owner.path}/reminders`, { memoryId: id });
  await clock.advance({ hours: 3 });
  const morning = async () => (await owner.api("GET", "me/today")).items[0]?.status;
  return { ...owner, ...(await owner.open("chat")), clock, morning };
}

const marking = (model) => Object.assign(model, { reply: `${RECORDS}好的，留意它的胃口。`, actions: [{ do: "mark", quote: GAVE, target: "m1", due: "08:00" }] });

test("a dose that is told is marked, and a reload keeps its receipt and then its undoing", async () => {
  const { page, errors, morning } = await diabetic(marking(new Model()));
  await ask(page, GAVE);
  await see(page, ".reply .receipt.done", "08:00 甘精胰岛素 2单位");
  assert.equal(await morning(), "done");
  await assertAccessible(page, "a receipt");
  await shoot(page, "receipt");

  await page.reload();
  await press(page, "撤销");
  await see(page, ".receipt.past", "已撤销");
  assert.equal(await morning(), "open");
  await page.reload();
  await see(page, ".receipt.past", "已撤销");
  assert.equal(await page.locator(".receipt, .receipt button").count(), 1);
  assert.deepEqual(errors, []);
});

test("a stop is asked about once, under the reply, and not again after a reload", async () => {
  const model = Object.assign(new Model(), { reply: `${RECORDS}停药前请先问兽医。` });
  model.facts = [fact("胰岛素停了", "停用甘精胰岛素", { slot: "medication", value: { name: "甘精胰岛素", stopped: true } })];
  const { page, errors, morning } = await diabetic(model);
  await ask(page, "胰岛素停了");
  await see(page, ".label", "AI 生成");
  assert.equal(await page.locator("main").getByText("是停药了吗").count(), 1);
  assert.deepEqual(await page.locator(".receipt button, .quick button").allInnerTexts(), ["不是", "是的"]);
  await assertAccessible(page, "a question");
  await shoot(page, "receipt-asks");
  await press(page, "是的");
  await see(page, ".receipt.done", "已停用甘精胰岛素");
  assert.equal(await morning(), undefined);
  await page.reload();
  await see(page, ".receipt.past", "已回答");
  assert.deepEqual(errors, []);
});

test("a message that could not be read says so, until it has been", async () => {
  const model = Object.assign(marking(new Model()), { reads: false });
  const { page, clock, morning } = await diabetic(model);
  await ask(page, GAVE);
  await see(page, ".receipt.waiting", "还没有记入档案");
  await shoot(page, "receipt-waiting");
  model.reads = true;
  await clock.advance({ minutes: 30 });
  await page.clock.fastForward(10_000);
  await see(page, ".receipt.done", "08:00");
  assert.equal(await page.locator("main").getByText("还没有记入档案").count(), 0);
  assert.equal(await morning(), "done");
});

test("with no model, naming the medicine brings its open dose's button, and a low reading its warning", async () => {
  const { page, errors, morning } = await diabetic();
  await ask(page, GAVE);
  await see(page, ".receipt.asks", "还没有标记");
  await shoot(page, "receipt-dose");
  assert.equal(await morning(), "open");
  await press(page, "给过了");
  await page.getByLabel("按时（08:00）").check();
  await press(page, "给过了");
  await see(page, ".receipt.done", "已记为完成");
  assert.equal(await morning(), "done");

  await ask(page, "今天血糖2.1 mmol/L");
  await see(page, ".receipt.done", "血糖");
  await page.reload();
  await see(page, ".urgent", "太低");
  assert.equal(await page.locator(".urgent").count(), 1);
  await shoot(page, "receipt-urgent");
  await visit(page, "今天");
  await see(page, ".dose.done", "08:00");
  assert.deepEqual(errors, []);
});
