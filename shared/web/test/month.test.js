// A month in a household with a diabetic cat and a dog on a taper, at phone size, mistakes included.
// 小安 owns both. 爸爸 and 妈妈 help with the cat, and 妈妈 does so from another time zone.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, logIn, start } from "./harness.js";
import { PHONE, press, see, shoot } from "./owner.js";
import { fillIn, saved, typeIn } from "./record.js";

const INSULIN = "甘精胰岛素";
const STEROID = "泼尼松龙";
const PAINKILLER = "加巴喷丁";

let world, url, clock, ann, bo, ma, cat, dog;

/** Someone with a phone. */
async function person(name, nickname, timezone = "Asia/Shanghai") {
  const { token, api } = await logIn(url, name);
  await api("PUT", "me", { consent: true, nickname, timezone });
  return {
    api,
    async pickUp() {
      Object.assign(this, await world.open(`${url}/#token=${token}`, { ...PHONE, timezoneId: timezone }));
      await this.page.locator(".shell main").waitFor();
    },
    /** Opens a view afresh, for a pet if one is given. */
    async show(view, pet) {
      const previous = await this.page.locator("main").elementHandle();
      await this.page.evaluate(([hash, id]) => {
        if (id) sessionStorage.setItem("petlore.pet", id);
        if (location.hash === hash) dispatchEvent(new HashChangeEvent("hashchange"));
        else location.hash = hash;
      }, [`#/${view}`, pet?.id]);
      await previous.waitForElementState("hidden");
      return this.page;
    },
  };
}

/** Moves to a time of 2026 in Beijing, such as "03-02 08:05". */
const at = (time) => clock.set(`2026-${time.replace(" ", "T")}:00+08:00`);

const day = async (date) => (await ann.api("GET", `me/today?date=2026-${date}`)).items;

/** Lets days pass in which every dose is given, and ends at a time on the last. */
async function routine(from, until) {
  await at(until);
  for (let date = from; date < until.slice(0, 5); date = new Date(Date.parse(`2026-${date}`) + 86_400_000).toISOString().slice(5, 10)) {
    for (const { petId, memoryId, due, status } of await day(date)) {
      if (status === "open") assert.equal((await ann.api("POST", `pets/${petId}/medicines/${memoryId}/doses`, { due })).status, "done");
    }
  }
}

const rows = (page) => page.locator("main .dose").evaluateAll((all) =>
  all.map((row) => `${row.querySelector("time").textContent} ${row.querySelector("p").textContent} ${row.classList[2]}`));

async function look(page, name) {
  await assertAccessible(page, name);
  await shoot(page, `month-${name}`);
}

/** Takes back what the toast tells of. */
async function undo(page) {
  await page.locator(".toast").getByRole("button", { name: "撤销" }).click();
  await see(page, ".toast", "已撤销");
}

before(async () => {
  world = await start();
  ({ url, clock } = await world.serveAt("2026-03-02T07:00:00+08:00"));
  [ann, bo, ma] = [await person("ann", "小安"), await person("bo", "爸爸"), await person("ma", "妈妈", "America/Los_Angeles")];
  [cat, dog] = [await ann.api("POST", "pets", { name: "年糕", type: "cat" }), await ann.api("POST", "pets", { name: "旺财", type: "dog" })];
  await ma.api("POST", "pets", { name: "Mochi", type: "cat" });
  for (const carer of [bo, ma]) await carer.api("POST", "me/invites/accept", { code: (await ann.api("POST", `pets/${cat.id}/invites`, { role: "carer" })).code });
  for (const each of [ann, bo, ma]) await each.pickUp();
});
after(() => world?.stop());

test("2 March: the insulin is entered in two halves, and has one reminder", async () => {
  const page = await ann.show("care", cat);
  await press(page, "添加药物");
  await fillIn(page, { 药名: INSULIN, 每次用量: "2单位", 每天几次: "1", "第 1 次": "08:00", 补充: "饭后打" });
  await press(page, "添加药物");
  await typeIn(page, { 药名: INSULIN, 每次用量: "1单位", 每天几次: "1", "第 1 次": "20:00", 给它设个提醒: true });
  await press(page, "保存");
  await see(page, "dialog", "是两次都要给");
  await look(page, "both");
  await press(page, "两次都要给");
  await see(page, "dialog", "按处方提醒");
  await look(page, "reminder");
  await saved(page, "保存");
  await see(page, ".medicines", /2单位.*1单位.*饭后打/);
  assert.equal(await page.getByRole("button", { name: /^提醒我/ }).count(), 0);
  assert.deepEqual(await rows(await bo.show("today")), [`08:00 ${INSULIN} 2单位 open`, `20:00 ${INSULIN} 1单位 open`]);
});

test("2 March: the dog's taper is entered with a slip of the thumb, and shown ahead", async () => {
  const page = await ann.show("care", dog);
  await press(page, "添加药物");
  await fillIn(page, { 药名: STEROID, 每次用量: "100mg", 每天几次: "1", "第 1 次": "09:00" });
  await press(page, `记错了 ${STEROID}`);
  await typeIn(page, { 每次用量: "10mg" });
  await look(page, "correction");
  await press(page, "保存");
  await saved(page, "确认修改");
  await press(page, `调剂量 ${STEROID}`);
  await fillIn(page, { 每次用量: "5mg", 从哪天起: "2026-03-09" });
  await press(page, `再加一步 ${STEROID}`);
  await typeIn(page, { 隔几天: true, 每几天一回: "2", 用到哪天: "2026-03-22" });
  await look(page, "step");
  await saved(page, "保存");
  await press(page, `提醒我 ${STEROID}`);
  await saved(page, "保存");
  await press(page, "添加药物");
  await fillIn(page, { 药名: PAINKILLER, 每次用量: "100mg", 需要时: true, 至少间隔: "8" });

  assert.match(await page.locator(".ahead").innerText(), /^3月9日周一起 5mg.*\n3月16日周一起 5mg 每2天.*用到3月22日$/);
  assert.equal(await page.locator(".earlier").count(), 0, "100 mg was never prescribed");
  await look(page, "taper");
  const steroid = async (date) => (await day(date)).filter(({ name }) => name === STEROID).map(({ dose }) => dose).join();
  assert.deepEqual(await Promise.all(["03-08", "03-09", "03-16", "03-17", "03-22", "03-24"].map(steroid)), ["10mg", "5mg", "5mg", "", "5mg", ""]);
});

test("2 March: two people reach for one dose, and a stale screen takes nothing back", async () => {
  await at("03-02 08:05");
  await ann.show("today", cat);
  await bo.show("today");
  const overtake = (by, action) => by.page.route("**/doses", (route) => action().then(() => route.continue()), { times: 1 });
  await overtake(ann, () => saved(bo.page, /^完成 08:00/));
  await press(ann.page, /^完成 年糕 08:00/);
  await see(ann.page, ".toast", "爸爸已在08:05记为完成");
  await see(ann.page, ".dose.done", "爸爸 · 08:05");
  await look(ann.page, "too-late");

  await overtake(ann, async () => {
    await saved(bo.page, /^撤销 08:00/);
    await saved(bo.page, /^完成 08:00/);
  });
  await saved(ann.page, /^撤销 年糕 08:00/);
  await see(ann.page, ".dose.done .trace", /爸爸.*撤回/);

  await press(bo.page, /^备注 08:00/);
  await fillIn(bo.page, { 情况怎么样: "它一躲，漏了一点" });
  await ann.page.clock.fastForward(30_000);
  await see(ann.page, ".dose-note", "漏了一点"); // without a touch
});

test("2 March: the painkiller is logged once though its answer is lost, and not again too soon", async () => {
  await at("03-02 14:00");
  const page = await ann.show("today", dog);
  await page.route("**/doses", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page, `现在给 旺财 ${PAINKILLER}`);
  await see(page, ".toast", "连不上");
  await saved(page, `现在给 旺财 ${PAINKILLER}`);

  await at("03-02 17:20");
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await see(page, ".on-hand", /上次 3 小时 (19|20) 分前.*间隔太短/);
  await look(page, "afternoon");
  await press(page, `现在给 旺财 ${PAINKILLER}`);
  await see(page, "dialog", "小安在14:00给过");
  await look(page, "too-soon");
  await press(page, "取消");
  assert.equal((await day("03-02")).filter(({ name }) => name === PAINKILLER).length, 1);

  await press(page, /^完成 旺财 09:00/);
  await see(page, "dialog", "是什么时候给的");
  await typeIn(page, { 别的时间: true, 情况怎么样: "吐出来一半" });
  await page.locator("[name=at]").fill("2026-03-02T09:40");
  await look(page, "late");
  await saved(page, "给过了");
  await see(page, ".dose.done", /09:40 做的，17:2\d 补记/);
});

test("2 March: the evening's dose is put off, and a page left open overnight turns the day", async () => {
  await at("03-02 20:10");
  const page = await bo.show("today");
  await press(page, /^推迟 20:00/);
  await look(page, "put-off");
  await saved(page, "到 21:10");
  assert.deepEqual(await rows(page), [`08:00 ${INSULIN} 2单位 done`, `21:10 ${INSULIN} 1单位 open`]);

  await at("03-03 07:50");
  await page.clock.fastForward(30_000);
  await see(page, ".notice", "昨天有 1 项没有记录");
  assert.deepEqual(await rows(page), [`08:00 ${INSULIN} 2单位 open`, `20:00 ${INSULIN} 1单位 open`]);
  await saved(page, "去看看");
  await press(page, /^完成 21:10/);
  await typeIn(page, { 刚刚: true }); // by mistake
  await saved(page, "给过了");
  await saved(page, "回到今天");
  await see(page, ".too-soon", /爸爸在07:5\d给过/);
  await look(page, "blocked");
  await undo(page);
  assert.equal(await page.locator(".too-soon").count(), 0);
  await saved(page, "去看看");
  await press(page, /^完成 21:10/);
  await typeIn(page, { "按时（3月2日 21:10）": true });
  await saved(page, "给过了");
});

test("3 March: the carer in California sees the cat's day, not her own", async () => {
  const page = await ma.show("today");
  await see(page, "main", /3月2日周一.*年糕的日期和时间/);
  assert.deepEqual(await rows(page), [`3月3日 08:00 ${INSULIN} 2单位 open`, `3月3日 20:00 ${INSULIN} 1单位 open`]);
  await look(page, "abroad");
  await saved(page, "前一天");
  assert.deepEqual(await rows(page), [`3月2日 08:00 ${INSULIN} 2单位 done`, `3月2日 21:10 ${INSULIN} 1单位 done`]);
});

test("10 March: a glucose curve dips, which warns, and the vet lowers the dose under a carer's thumb", async () => {
  await routine("03-03", "03-10 18:00");
  const page = await ann.show("care", cat);
  await press(page, "添加指标");
  await typeIn(page, { 项目: "血糖", 符号: ">", 结果: "27.8", 单位: "mmol/L", 日期: "2026-03-03", 几点: "07:50", 参考下限: "4", 参考上限: "15" });
  await look(page, "reading");
  await saved(page, "保存");
  for (const [time, amount] of [["08:00", "18.2"], ["17:00", "8.4"], ["11:00", "9.1"]]) {
    await press(page, "再记一次");
    await fillIn(page, { 结果: amount, 几点: time });
  }
  await press(page, "再记一次");
  await typeIn(page, { 结果: "2.4", 几点: "14:00" });
  await press(page, "保存");
  await see(page, "dialog .urgent", "血糖");
  await saved(page, "关闭");
  await see(page, "main .urgent", "年糕");
  await look(page, "low");
  assert.deepEqual(await page.locator(".curve .figure").allTextContents(), ["18.2", "9.1", "2.4", "8.4"]);
  await page.getByText("查看数据").click();
  await see(page, ".figures tr", /3月3日 07:50>27.8 mmol\/L 偏高/);
  await look(page, "curve");
  await press(page, "知道了");

  await ann.api("POST", `pets/${cat.id}/medicines/${(await day("03-10"))[0].memoryId}/doses`, { due: "2026-03-10T08:00:00+08:00" });
  await at("03-10 19:55");
  await bo.show("today");
  await bo.page.route("**/doses", async (route) => {
    await press(page, `调剂量 ${INSULIN}`);
    await typeIn(page, { "用量（第 1 次）": "1单位", "用量（第 2 次）": "0.5单位" });
    await look(page, "lower");
    await saved(page, "保存");
    await route.continue();
  }, { times: 1 });
  await bo.page.getByRole("button", { name: /^完成 20:00/ }).click();
  await see(bo.page, ".toast", /已经变了.*0\.5单位/);
  assert.deepEqual(await rows(bo.page), [`08:00 ${INSULIN} 2单位 done`, `20:00 ${INSULIN} 0.5单位 open`]);
  await see(page, ".medicines .row", /0\.5单位.*饭后打/);
});

test("17 March: a carer's word that the insulin has stopped is a question, and the doses stay", async () => {
  await routine("03-10", "03-17 07:30");
  await bo.api("POST", `pets/${cat.id}/memories`, { category: "health", content: `${INSULIN}已经停了` });
  const page = await ann.show("today", cat);
  assert.deepEqual(await rows(page), [`08:00 ${INSULIN} 1单位 open`, `20:00 ${INSULIN} 0.5单位 open`]);
  await see(page, ".question", "是停药了吗");
  await look(page, "question");
  await bo.show("today");
  await bo.page.route("**/memories/*", (route) => saved(page, "不是").then(() => route.continue()), { times: 1 });
  await press(bo.page, "是的");
  await see(bo.page, ".toast", "已经有人回答过了");
  assert.equal((await rows(bo.page)).length, 2);

  await ann.show("care");
  await press(page, `停药 ${INSULIN}`); // she meant the dog's
  await saved(page, "确实停了");
  await see(page, ".past-medicines", INSULIN);
  await undo(page);
  assert.equal((await rows(await ann.show("today"))).length, 2);
});

test("17 March: weighing is set for two weekdays, and a one-off recheck is put off", async () => {
  const page = await ann.show("today", dog);
  await press(page, "添加提醒");
  await typeIn(page, { 提醒我: "称体重", 每周几: true });
  await press(page, "保存");
  await see(page, ".choice .failure", "这一项要填");
  await fillIn(page, { 周三: true, 周六: true });
  await see(page, ".row", "每周三、周六 08:00");
  await press(page, "添加提醒");
  await fillIn(page, { 提醒我: "复查", 仅一次: true });
  await at("03-17 08:30");
  await press(page, /^推迟 旺财 08:00 复查/);
  await typeIn(page, { 别的时间: "2026-03-24T10:00" });
  await saved(page, "推迟");
  await see(page, ".row", "复查3月24日 10:00");
  for (const { id } of (await ann.api("GET", `pets/${dog.id}/reminders`)).items.slice(1)) await ann.api("DELETE", `pets/${dog.id}/reminders/${id}`);
});

test("1 April: the course is over, and the logs and the report tell the month as it was", async () => {
  await routine("03-17", "04-01 07:00");
  const page = await ann.show("care", dog);
  await see(page, ".past-medicines", /泼尼松龙.*3月22日疗程结束/);
  await look(page, "finished");
  await press(page, `用药记录 ${STEROID}`);
  await see(page, "dialog .dose", "5mg");
  const doses = (await page.locator("dialog .dose p").allInnerTexts()).map((line) => line.split(" ").pop());
  assert.deepEqual(doses, [...Array(11).fill("5mg"), ...Array(7).fill("10mg")]);
  await see(page, "dialog .dose-note", "吐出来一半");
  await look(page, "log");
  await press(page, "关闭");
  await ann.show("memory");
  await page.getByLabel("含旧记忆").check();
  await see(page, ".row", "疗程已结束");
  assert.doesNotMatch(await page.locator(".risks").innerText(), /泼尼松龙/);
  await look(page, "memories");

  await ann.show("report", cat);
  await see(page, ".report", /已给 \d+ 次，跳过 0 次，未标记 0 次/);
  await see(page, ".report", /2\.4/);
  await look(page, "report");
  for (const each of [ann, bo, ma]) assert.deepEqual(each.errors.filter((error) => !/409|ERR_FAILED/.test(error)), []);
});
