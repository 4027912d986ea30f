// Three months with a cat whose kidneys are failing. All that happens is said in chat, and after
// each step Today, the chart, the advisor's prompt and the printed report must tell one story.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Model, start } from "./harness.js";
import { newOwner, press, see } from "./owner.js";
import { saved } from "./record.js";

const DAY_MS = 86_400_000;
const TIMES = ["08:00", "20:00"];

const LANGUAGES = {
  zh: {
    drug: "贝那普利", lab: "肌酐", condition: "慢性肾病",
    diagnosis: "它确诊了慢性肾病", prescription: "它在吃贝那普利5mg，每天两次", lower: "贝那普利减到2.5mg，每天两次", stop: "贝那普利已经停了",
    result: (amount) => `今天肌酐${amount} umol/L`, question: "它的肌酐怎么样？",
    page: { fresh: "新对话", remind: "提醒我", save: "保存", done: "完成", given: "给过了", skip: "跳过", stopped: "确实停了" },
    report: { taken: "用药", ended: "近 90 天停用", tally: (given, skipped, unmarked) => `已给 ${given} 次，跳过 ${skipped} 次，未标记 ${unmarked} 次` },
  },
  en: {
    drug: "benazepril", lab: "creatinine", condition: "chronic kidney disease",
    diagnosis: "She was diagnosed with chronic kidney disease", prescription: "She takes benazepril 5mg twice a day",
    lower: "The vet lowered her benazepril to 2.5mg twice a day", stop: "We stopped her benazepril",
    result: (amount) => `Her creatinine was ${amount} umol/L today`, question: "How is her creatinine?",
    page: { fresh: "New chat", remind: "Remind me", save: "Save", done: "Done", given: "It was given", skip: "Skip", stopped: "Yes, it has stopped" },
    report: { taken: "Medication", ended: "Ended in 90 days", tally: (given, skipped, unmarked) => `${given} given, ${skipped} skipped, ${unmarked} not marked` },
  },
};

let world;
before(async () => (world = await start()));
after(() => world?.stop());

/** An owner on the page, and the checks of what they are shown. */
async function household(language, model) {
  const words = LANGUAGES[language];
  const { url, clock } = await world.serveAt("2026-03-11T07:00:00+08:00", model);
  const owner = await newOwner(world, url, "carer", { language, timezone: "Asia/Shanghai" });
  const { page, errors } = await owner.open("today");
  const list = async (route) => (await owner.api("GET", route)).items;
  const texts = async (selector) => (await page.locator(selector).allTextContents()).map((text) => text.toLowerCase());

  async function show(view) {
    const previous = await page.locator("main").elementHandle();
    await page.evaluate((hash) => (location.hash === hash ? dispatchEvent(new HashChangeEvent("hashchange")) : (location.hash = hash)), `#/${view}`);
    await previous.waitForElementState("hidden");
  }

  /** Says something in a new chat, and then has it read, as leaving does. The model, if there is one, finds these facts. */
  async function say(message, facts = []) {
    if (model) model.facts = facts.map(([quote, slot, value]) => ({ quote, content: quote, slot, value, subject: "pet", category: "health", confidence: 95 }));
    await show("chat");
    if (await page.locator(".turn").count()) await press(page, words.page.fresh);
    await page.locator("main textarea").fill(message);
    await page.keyboard.press("Enter");
    await page.locator(".turn", { hasText: message }).locator(".reply-foot .label").first().waitFor();
    await show("today");
    const [chat] = await list(`${owner.path}/conversations`);
    const read = () => owner.api("POST", "functions/extractMemory", { petId: chat.petId, conversationId: chat.id });
    for (let tries = 0; (await read()).status !== "done"; tries++) assert.ok(tries < 20, "the chat was never read");
  }

  /** Moves to 09:00 on a day. Every dose since the last move was given, but for one. */
  async function goOnTo(date, forgotten) {
    const from = clock.now().getTime();
    await clock.set(`${date}T09:00:00+08:00`);
    for (let day = new Date(from + DAY_MS / 3).toISOString().slice(0, 10); day < date; day = new Date(Date.parse(day) + DAY_MS).toISOString().slice(0, 10)) {
      for (const { reminderId, due, status } of await list(`me/today?date=${day}`)) {
        if (status === "open" && !due.startsWith(forgotten)) await owner.api("POST", `${owner.path}/reminders/${reminderId}/log`, { due, status: "done" });
      }
    }
  }

  /** @param {string} step @param {{dose: string, state?: string, morning?: string, labs: number[], tally?: number[]}} want */
  async function agree(step, { dose, state = "current", morning = "open", labs, tally }) {
    const given = `${words.drug} ${dose}`;
    const due = state !== "over" ? TIMES.map((time, i) => ({ time, text: given, status: i ? "open" : morning })) : [];

    await show("today");
    const rows = await page.locator(".dose").evaluateAll((all) =>
      all.map((row) => ({ time: row.querySelector("time").textContent, text: row.querySelector("p").textContent, status: row.classList[2] })));
    assert.deepEqual(rows, due, `${step}: Today`);

    await show("care");
    assert.deepEqual((await texts(".series .figures td:nth-child(2)")).reverse(), labs.map((amount) => `${amount} umol/l`), `${step}: the chart's figures`);
    assert.equal(await page.locator(".series .chart circle").count(), labs.length, `${step}: the chart`);
    assert.deepEqual((await texts(".medicines .row")).map((row) => row.startsWith(given)), state === "over" ? [] : [true], `${step}: the medicines`);

    await say(words.question);
    if (model) {
      const prompt = model.messages.map(({ content }) => content).join("\n");
      const record = JSON.parse(/\{"(currentMedicines|measurements)".*/.exec(prompt)[0]);
      const medicine = { name: words.drug, dose, perDay: 2, ...(state === "doubted" && { saidToBeStopped: true }) };
      const told = record.currentMedicines?.map((each) => Object.fromEntries(Object.entries(each).filter(([part]) => !["lastGiven", "times"].includes(part))));
      assert.deepEqual(told, state === "over" ? undefined : [medicine], `${step}: the prompt's medicines`);
      assert.deepEqual((record.dueToday ?? []).map(({ time, text, status }) => ({ time, text, status })), due, `${step}: the prompt's doses`);
      assert.deepEqual(record.measurements[0].last.map(({ amount }) => amount), labs, `${step}: the prompt's series`);
    }
    // What is recalled needs no model. It names the dose in force first, and an earlier one only as what that replaced.
    const { context, memories } = await owner.api("GET", `${owner.path}/recall?q=${encodeURIComponent(words.question)}`);
    const leading = context.split("\n").flatMap((line) => /[\d.]+mg/.exec(line) ?? []);
    const inProfile = memories.some(({ layer, content }) => layer === "core" && content.includes(words.drug));
    assert.equal(inProfile, state !== "over", `${step}: ${context}`);
    if (inProfile) assert.deepEqual(leading, [dose], `${step}: ${context}`);

    await show("report");
    await page.emulateMedia({ media: "print" });
    const section = async (title) => (await page.locator(".report dl > div", { has: page.locator(`dt:text-is("${title}")`) }).locator("dd strong:visible").allInnerTexts());
    const [taken, ended] = [await section(words.report.taken), await section(words.report.ended)];
    assert.deepEqual([taken, ended].map((lines) => lines.map((line) => line.startsWith(given))), state === "over" ? [[], [true]] : [[true], []], `${step}: the report's medicines`);
    assert.deepEqual((await page.locator(".readings > span").allInnerTexts()).map(parseFloat), labs, `${step}: the report's series`);
    const printed = await page.locator(".report").innerText();
    assert.ok(printed.includes(words.condition) && (!tally || printed.includes(words.report.tally(...tally))), `${step}: ${printed}`);
    assert.equal((await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length, 1, `${step}: pages printed`);
    await page.emulateMedia({ media: null });
  }

  /** Accepts the one change that waits for the owner's word. */
  async function accept() {
    const pending = await list(`${owner.path}/memories?status=pending`);
    assert.equal(pending.length, 1);
    await owner.api("POST", `${owner.path}/memories/${pending[0].id}/confirm`, {});
  }

  return { words, page, errors, show, say, goOnTo, agree, accept };
}

async function threeMonths(language, model) {
  const { words, page, errors, show, say, goOnTo, agree, accept } = await household(language, model);
  const medicine = (quote, value) => say(quote, [[quote, "medication", { name: words.drug, ...value }]]);
  async function giveMorning() {
    await show("today");
    await press(page, new RegExp(`^${words.page.done} 08:00`));
    await page.locator("[name=when][value=due]").check();
    await saved(page, words.page.given);
  }
  const labVisit = (amount) => say(words.result(amount), [[words.result(amount), "measurement", { name: words.lab, amount, unit: "umol/L" }]]);

  await say(words.diagnosis, [[words.diagnosis, "chronic_disease", { name: words.condition }]]);
  await medicine(words.prescription, { dose: "5mg", perDay: 2 });
  await labVisit(240);
  await show("care");
  await press(page, `${words.page.remind} ${words.drug}`);
  await saved(page, words.page.save);
  await agree("the prescription", { dose: "5mg", labs: [240] });

  await goOnTo("2026-04-01", "2026-03-31T20");
  await show("today");
  await saved(page, new RegExp(`^${words.page.skip} 08:00`));
  await agree("a dose forgotten, and one skipped", { dose: "5mg", morning: "skipped", labs: [240], tally: [41, 1, 1] });

  await goOnTo("2026-04-22");
  await labVisit(198);
  await medicine(words.lower, { dose: "2.5mg", perDay: 2 });
  if (!model) await accept(); // the rules only propose a change
  await giveMorning();
  await agree("the second visit, and a lower dose", { dose: "2.5mg", morning: "done", labs: [240, 198], tally: [57, 1, 1] });

  await goOnTo("2026-06-10");
  await giveMorning();
  await medicine(words.stop, { stopped: true });
  await agree("a stop, not yet confirmed", { dose: "2.5mg", state: "doubted", morning: "done", labs: [240, 198], tally: [59, 0, 0] });
  await show("care");
  await saved(page, words.page.stopped);
  await see(page, ".past-medicines", /2\.5mg.*5mg/);
  await goOnTo("2026-06-12");
  await agree("the stop", { dose: "2.5mg", state: "over", labs: [240, 198], tally: [55, 0, 0] });
  assert.deepEqual(errors, []);
  await page.context().close();
}

for (const language of Object.keys(LANGUAGES)) {
  test(`three months of an illness, in ${language}, with a model`, () => threeMonths(language, new Model()));
  test(`three months of an illness, in ${language}, with no model`, () => threeMonths(language));
}
