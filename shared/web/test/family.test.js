// Two browsers sharing a pet. SCREENSHOTS names a folder for pictures of it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, logIn, start } from "./harness.js";
import { newOwner, press, see, visit } from "./owner.js";
import { saved, typeIn } from "./record.js";

let world;
before(async () => (world = await start()));
after(() => world?.stop());

const MORNING = "2026-03-11T07:00:00+08:00";

async function look(page, what) {
  await assertAccessible(page, what);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${what}.png` });
}

async function withDoses(url, name) {
  const owner = await newOwner(world, url, name, { nickname: "小安" });
  const medicine = await owner.api("POST", `${owner.path}/memories`, { slot: "medication", value: { name: "甲巯咪唑", dose: "2.5mg" } });
  await owner.api("POST", `${owner.path}/reminders`, { text: "喂药", memoryId: medicine.id, times: ["08:00", "20:00"], everyDays: 1 });
  return owner;
}

async function withCarer(url, owner, name) {
  const carer = await logIn(url, name);
  await carer.api("PUT", "me", { consent: true, nickname: "爸爸", timezone: "Asia/Shanghai" });
  await carer.api("POST", "me/invites/accept", { code: (await owner.api("POST", `${owner.path}/invites`, { role: "carer" })).code });
  return carer;
}

test("an owner and a carer share a day of doses, until the carer is removed", async () => {
  const { url, clock } = await world.serveAt(MORNING);
  const owner = await withDoses(url, "ann");
  const { page: ann, errors } = await owner.open("today");
  await press(ann, "邀请家人一起照顾年糕");
  await press(ann, "生成邀请");
  const link = await ann.locator(".invitation").innerText();
  await look(ann, "invitation");
  await press(ann, "关闭");

  await (await logIn(url, "bo")).api("PUT", "me", { consent: true, timezone: "Asia/Shanghai" });
  const { page: bo } = await world.open(link);
  await bo.locator("input[name=name]").fill("bo");
  await bo.keyboard.press("Enter");
  await bo.getByLabel("家人怎么称呼你").fill("爸爸 <b>");
  await see(bo, "form", "不再署名");
  await look(bo, "joining");
  await press(bo, "加入");
  await see(bo, ".toast", "你已成为年糕的照护人");

  await clock.advance({ minutes: 65 });
  const overtake = async (route) => {
    await press(bo, /^完成 08:00/);
    await see(bo, ".dose.done", "爸爸 <b> · 08:05");
    await route.continue();
  };
  await ann.route("**/doses", overtake, { times: 1 });
  await press(ann, /^完成 08:00/);
  await see(ann, ".toast", "爸爸 <b>已在08:05记为完成");
  await look(ann, "too-late");

  await visit(bo, "聊聊");
  await bo.getByRole("textbox").fill("年糕对鸡肉过敏");
  await press(bo, "发送");
  await see(bo, "body", /已记下.*鸡肉/);

  await clock.advance({ hours: 12 });
  await visit(bo, /^消息/);
  await see(bo, ".letter", "20:00");
  await visit(bo, "今天");
  await press(bo, /^完成 20:00/);
  await see(bo, ".dose.done", /20:00.*爸爸/);
  await ann.clock.fastForward(30_000);
  await see(ann, ".dose.done", /20:00.*爸爸/); // without a touch
  await look(ann, "evening");
  await visit(bo, /^消息/);

  await visit(ann, "记忆");
  await press(ann, /鸡肉过敏/);
  await see(ann, "dialog", "爸爸 <b>");
  assert.equal(await ann.locator("dialog blockquote").count(), 0, "a quote is its writer's own");
  await look(ann, "quote");
  await press(ann, "关闭");
  await ann.locator("#pet").click();
  await look(ann, "pets");
  await press(ann, "年糕的家人");
  await see(ann, ".members", "照护人");
  await look(ann, "members");
  await press(ann, "移除 爸爸 <b>");
  await press(ann, "移除");
  await see(ann, ".toast", "已移除");
  await press(ann, /鸡肉过敏/);
  await see(ann, "dialog", "已退出的家人");

  await bo.getByRole("link", { name: "今天", exact: true }).click();
  await see(bo, ".toast", "年糕已不再与你共享");
  await see(bo, "h1", "先认识一下它吧");
  assert.deepEqual(errors.filter((error) => !error.includes("409")), []);
});

test("a viewer abroad pastes an invitation, is offered no changes, mutes reminders and leaves", async () => {
  const { url } = await world.serveAt(MORNING);
  const owner = await withDoses(url, "cy");
  await owner.api("PUT", `${owner.path}/checkins/2026-03-11`, { score: 60, note: "有点没精神" });
  const { code } = await owner.api("POST", `${owner.path}/invites`, { role: "viewer" });
  const { token, api } = await logIn(url, "di");
  await api("PUT", "me", { consent: true, language: "en", timezone: "America/Los_Angeles" });
  const { page } = await world.open(`${url}/#token=${token}`);
  await press(page, "I have an invitation");
  await page.getByLabel("What should the family call you").fill("Di");
  await page.getByLabel("Paste the link").fill("not a link");
  await press(page, "Join");
  await see(page, "dialog .failure", "Ask for a new one");
  await page.getByLabel("Paste the link").fill(`和我一起照顾年糕吧：${url}/#invite=${code} `);
  await press(page, "Join");
  await see(page, "main", "China Standard Time");
  await see(page, "main", "Mar 11");
  assert.equal(await page.locator(".dose button, #add-reminder").count(), 0);
  await look(page, "viewer-today");

  for (const [tab, text] of [["Chat", "As a viewer"], ["Check-in", "有点没精神"], ["Memory", "甲巯咪唑"]]) {
    await visit(page, tab);
    await see(page, "main", text);
    assert.equal(await page.locator("main :is(textarea, #add, .dashed, button.primary)").count(), 0, tab);
    await look(page, `viewer-${tab}`);
  }

  await visit(page, /^Inbox/);
  await page.locator("#alerts").click();
  await page.locator("input[name=reminder]").uncheck();
  await press(page, "Save");
  await see(page, ".toast", "Saved");
  assert.deepEqual([(await api("GET", owner.path)).muted, (await owner.api("GET", owner.path)).muted], [["reminder"], []]);

  await visit(page, "Today");
  await press(page, "年糕’s family");
  await press(page, "Leave Di");
  await press(page, "Leave");
  await see(page, ".toast", "You have left");
  assert.equal((await owner.api("GET", `${owner.path}/members`)).items.length, 1);
});

test("each person's note is kept, and a carer records the flea dose from its alert", async () => {
  const { url, clock } = await world.serveAt("2026-03-11T10:00:00+08:00");
  const ann = await newOwner(world, url, "noter", { nickname: "小安" });
  const bo = await withCarer(url, ann, "second noter");
  await ann.api("POST", `${ann.path}/memories`, { slot: "deworm_date", value: { kind: "external", date: "2026-02-09" } });
  await ann.api("PUT", `${ann.path}/checkins/2026-03-11`, { note: "早上吐了一次" });
  await clock.advance({ minutes: 1 }); // a job that was queued while it ran waits for the next sweep

  const { page, errors } = await world.open(`${url}/#token=${bo.token}`);
  await visit(page, "打卡");
  await see(page, ".day-note", "小安：早上吐了一次");
  await page.getByLabel("备注").fill("晚上没事");
  await press(page, /更新/);
  await see(page, ".toast", "已记下");
  assert.equal(await page.getByLabel("备注").inputValue(), "晚上没事");
  await look(page, "two notes");
  const { items: [{ notes }] } = await ann.api("GET", `${ann.path}/checkins`);
  assert.deepEqual(notes, [{ text: "早上吐了一次", by: "小安", yours: true }, { text: "晚上没事", by: "爸爸" }]);

  await visit(page, "消息");
  await see(page, ".letter h2", "该做体外驱虫了");
  await look(page, "flea alert");
  await press(page, "做过了，记一笔");
  await page.locator("dialog[open] form").waitFor();
  await look(page, "flea dose");
  await press(page, "保存");
  await see(page, ".toast", "体外驱虫");
  const { items } = await ann.api("GET", `${ann.path}/due`);
  assert.deepEqual(items.map(({ kind, due }) => [kind, due]), [["external", "2026-04-10"]]);
  assert.deepEqual(errors, []);
});

test("a dangerous reading stands once on everyone's Today, until it is put away or taken back", async () => {
  const { url, clock } = await world.serveAt(MORNING);
  const owner = await withDoses(url, "measurer");
  const carer = await withCarer(url, owner, "giver");
  await owner.api("POST", `${owner.path}/memories`, { slot: "medication", value: { name: "美洛昔康", dose: "0.2mg", asNeeded: true }, note: "必须饭后吃" });
  const { page: ann } = await owner.open("care");
  await press(ann, "添加指标");
  await typeIn(ann, { 项目: "血糖", 结果: "2.1", 单位: "mmol/L" });
  await press(ann, "保存");
  await see(ann, "dialog .urgent", "2.1");
  await saved(ann, "关闭");
  await clock.advance({ hours: 13 }); // the evening's dose
  await visit(ann, "今天");
  assert.equal(await ann.locator(".urgent").count(), 1);

  const { page: bo, errors } = await world.open(`${url}/#token=${carer.token}`);
  await visit(bo, "今天");
  await see(bo, ".warning", /2\.1.*不要再打胰岛素.*07:/);
  await see(bo, ".on-hand", "必须饭后吃");
  await look(bo, "danger");
  await press(bo, "知道了");
  await visit(bo, "消息");
  await look(bo, "danger in the inbox");
  await bo.locator(".letter.urgent").getByRole("link").click();
  await see(bo, ".series", "2.1");
  assert.equal(await bo.locator(".urgent").count(), 0);
  assert.deepEqual(errors, []);

  const { items: [{ points: [{ memoryId }] }] } = await owner.api("GET", `${owner.path}/measurements`);
  await owner.api("PUT", `${owner.path}/memories/${memoryId}?confirm=true`, { value: { amount: 21 } });
  await clock.advance({ minutes: 1 });
  await visit(ann, "打卡");
  assert.equal(await ann.locator(".urgent").count(), 0);
});

test("an undo that would take back a carer's word too says why it does not", async () => {
  const { url } = await world.serveAt(MORNING);
  const owner = await newOwner(world, url, "undoer");
  const carer = await withCarer(url, owner, "repeater");
  const { page } = await owner.open("memory");
  await page.route("**/me/undo", async (route) => {
    await carer.api("POST", `${owner.path}/memories`, { slot: "allergy", value: { name: "鸡肉" } });
    await route.continue();
  });
  await press(page, "过敏");
  await typeIn(page, { 对什么过敏: "鸡肉" });
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 60_000)); // so that no toast expires
  await press(page, "保存");
  await page.getByRole("button", { name: "撤销" }).dispatchEvent("click");
  await see(page, ".toast", /没有撤销.*家人/);
});
