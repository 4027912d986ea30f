// Adding and changing memories, and the care view.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, start } from "./harness.js";
import { newOwner, press, see, visit } from "./owner.js";
import { enter, saved } from "./record.js";

let world, url, clock;
before(async () => {
  world = await start();
  ({ url, clock } = await world.serveAt("2026-03-11T10:00:00+08:00"));
});
after(() => world?.stop());

async function keeper(name, view, profile = { language: "en" }) {
  const owner = await newOwner(world, url, name, { timezone: "Asia/Shanghai", ...profile });
  const memories = async () => (await owner.api("GET", `${owner.path}/memories`)).items;
  return { ...owner, memories, ...(await owner.open(view)) };
}

test("two allergens are two facts, and one can turn out to be a dislike", async () => {
  const { page, errors, memories } = await keeper("allergic", "memory");
  await enter(page, "Add", { Allergy: true, "Allergic to": "chicken and beef" });
  await enter(page, "Add", { "A note": true, "What to remember": "He is not allergic to beef" });
  await saved(page, "Use the new");
  assert.deepEqual(await page.locator(".risks li").allInnerTexts(), ["Allergic to chicken"]);

  await press(page, /^Allergic to chicken/);
  await press(page, "Edit");
  await page.getByLabel("A note").check();
  await page.getByLabel("What to remember").fill("Just dislikes chicken");
  await page.getByLabel("Diet").check();
  await assertAccessible(page, "editing");
  await press(page, "Save");
  await saved(page, "Yes, change it");
  assert.equal(await page.locator(".risks").count(), 0);
  assert.equal((await memories()).find(({ content }) => content === "Just dislikes chicken").slot, undefined);

  await page.getByLabel("Old ones too").check();
  await see(page, ".row", /Allergic to beef.*Outdated/);
  await see(page, ".row", "Just dislikes chicken");
  await page.getByRole("searchbox").fill("disl");
  await page.keyboard.press("Enter");
  await see(page, ".card", /Best matches1Just dislikes/);
  assert.deepEqual(errors, []);
});

test("vaccines: several at once, a stated interval, and a date that is asked for", async () => {
  const { page, errors, memories } = await keeper("vaccinated", "care", { language: "zh" });
  await enter(page, "记一条", { 驱虫: true, 体内: true, 体外: true, 哪天做的: "2026-03-01" });
  await see(page, ".row", /体内驱虫.*下次 2026年5月30日/);
  await see(page, ".row", /体外驱虫.*下次 2026年3月31日/);
  await enter(page, "记一条", { 疫苗: true, 狂犬: true, 哪天打的: "2026-03-01", 管多久: "3 年" });
  await see(page, ".row", /狂犬.*下次 2029年3月1日/);

  await press(page, "记一条");
  await page.getByLabel("疫苗", { exact: true }).check();
  await page.getByLabel("联苗").check();
  await assertAccessible(page, "a vaccine");
  await press(page, "保存");
  assert.equal(await page.locator("input[name=date]:invalid").count(), 1, "a blank date is not taken for today");
  await saved(page, "做过，日期不记得");
  await see(page, ".toast", "补上日期");
  await visit(page, "关于年糕");
  await see(page, ".row", /联苗.*日期不详.*补上日期才能提醒/);
  await press(page, /联苗/);
  await press(page, "修改");
  await page.getByLabel("哪天打的").fill("2026-01-05");
  await press(page, "保存");
  await saved(page, "确认修改");
  assert.deepEqual((await memories())[0].value, { kind: "core", date: "2026-01-05" });

  await press(page, "慢性病");
  await press(page, "不清楚");
  await see(page, ".toast", "先空着");
  await press(page, "过敏");
  await saved(page, "没有过敏");
  assert.deepEqual((await memories()).slice(0, 2).map(({ slot }) => slot), ["allergy", "vaccine_date"]);
  assert.deepEqual(errors, []);
});

test("a weight in any unit is one series, whose points are corrected and deleted", async () => {
  const { page, errors, api, path } = await keeper("weigher", "care");
  const points = async () => (await api("GET", `${path}/measurements?name=weight`)).items[0].points.map(({ amount }) => amount);
  await enter(page, "Weight", { Weighs: "4,3", Date: "2026-03-01" });
  await enter(page, "Add a reading", { Weighs: "10", Unit: "lb", Date: "2026-03-05" });
  await api("PUT", `${path}/checkins/2026-03-08`, { weightKg: 4.6 });
  await press(page, "Add a reading");
  await page.getByLabel("Weighs").fill("92");
  await press(page, "Save");
  await see(page, "dialog", "Are the figure and unit right?");
  await press(page, "Cancel");
  await page.getByLabel("Weighs").fill("4,300");
  await press(page, "Save");
  await see(page, ".failure", "not a clear number");
  await page.getByLabel("Weighs").fill("９");
  await page.getByLabel("Unit").selectOption("jin");
  await saved(page, "Save");
  assert.deepEqual(await points(), [4.3, 4.536, 4.6, 4.5]);

  await page.getByText("Show the figures").click();
  await assertAccessible(page, "care");
  await press(page, "Correct Weight Mar 8, 2026");
  await press(page, "Edit");
  await page.getByLabel("Weighs").fill("9.1");
  await press(page, "Save");
  await saved(page, "Yes, change it");
  assert.equal((await api("GET", `${path}/checkins`)).items.find(({ date }) => date === "2026-03-08").weightKg, 4.55);
  await page.getByText("Show the figures").click();
  await press(page, "Correct Weight Mar 11, 2026");
  await press(page, "Delete");
  await see(page, "dialog", "Change this memory?");
  await saved(page, "Delete");
  await page.getByRole("img", { name: "Weight: Latest 9.1 jin" }).waitFor();
  assert.deepEqual(await points(), [4.3, 4.536, 4.55]);
  assert.equal(errors.length, 1, "only the question about 42 kg");
});

test("a stop in words is asked about, and an edit survives one made elsewhere", async () => {
  const { page, api, path, memories } = await keeper("doser", "care");
  await enter(page, "Add a medicine", { "Name of the medicine": "prednisolone", "Dose each time": "5 mg", "Times a day": "2", "Time 1": "08:00", "Time 2": "20:00", Details: "with food" });
  await see(page, ".medicines", "prednisolone 5 mg twice a day at 08:00/20:00");
  await press(page, /^prednisolone/);
  await press(page, "Edit");
  await page.getByLabel("Last day").fill("2026-04-01");
  await assertAccessible(page, "a medicine");
  await api("PUT", `${path}/memories/${(await memories())[0].id}?confirm=true`, { value: { dose: "4 mg" } });
  await press(page, "Save");
  await press(page, "Yes, change it");
  await see(page, ".failure", "has just changed");
  await press(page, "Save");
  await saved(page, "Yes, change it");
  assert.equal((await memories())[0].content, "A course of prednisolone 4 mg twice a day at 08:00/20:00 until 2026-04-01; with food");

  await enter(page, /^Change dose/, { "Dose each time": "2 mg", "Times a day": "1" });
  assert.equal((await memories())[0].content, "A course of prednisolone 2 mg once a day at 08:00 until 2026-04-01; with food");
  await see(page, ".earlier", "4 mg twice a day");

  await enter(page, "Add", { "A note": true, "What to remember": "Stopped prednisolone" });
  await see(page, ".medicines", "Needs your word");
  await saved(page, "Yes, it has stopped");
  await see(page, ".past-medicines", /prednisolone.*ended Mar 11/);
});

test("a new dose is whole: what is cleared in its form is gone, and its note stays", async () => {
  const { page, errors, memories } = await keeper("whole", "care");
  const change = async (fields) => {
    await enter(page, /^Change dose/, fields);
    const { value, note } = (await memories())[0];
    return { ...value, note };
  };
  const same = { name: "benazepril", dose: "2.5 mg", note: "with food" };
  await enter(page, "Add a medicine", { "Name of": same.name, "Dose each": same.dose, "Times a day": "2", "Last day": "2026-04-01", Details: same.note });
  assert.deepEqual(await change({ "Every few days": true, "Every how many": "2", "Times a day": "", "Last day": "" }), { ...same, everyDays: 2 });
  assert.deepEqual(await change({ "Days of the week": true, Mon: true, Thu: true }), { ...same, weekdays: ["mon", "thu"] });
  assert.deepEqual(await change({ "Every day": true, "Times a day": "1" }), { ...same, perDay: 1 });
  assert.deepEqual(await change({ Details: "before food" }), { ...same, perDay: 1, note: "before food" });
  assert.deepEqual(errors, []);
});

test("a medicine leads on to its reminder, and stopping it ends that", async () => {
  const { page, errors, api, path } = await keeper("stopper", "care");
  await enter(page, "Add a medicine", { "Name of the medicine": "gabapentin", "Times a day": "1", "Time 1": "21:00", "Set a reminder for it": true });
  await see(page, "dialog", "A reminder for");
  await saved(page, "Save");
  await see(page, ".medicines", "Every day 21:00");
  await press(page, "Stop gabapentin");
  await saved(page, "Yes, it has stopped");
  await see(page, ".past-medicines", "gabapentin");
  assert.deepEqual((await api("GET", `${path}/reminders`)).items.map(({ state }) => state), ["over"]);
  assert.deepEqual(errors, []);
});

test("a \"no\" stays one through an edit, until it is un-ticked", async () => {
  const { page, memories } = await keeper("entire", "memory");
  await press(page, "Neutering");
  await saved(page, "Not neutered");
  for (const [change, want] of [[() => page.getByLabel("Details").fill("too young"), "Not neutered; too young"], [() => page.getByLabel("Not neutered").uncheck(), "Neutered; too young"]]) {
    await press(page, /^Not neutered/);
    await press(page, "Edit");
    await change();
    await press(page, "Save");
    await saved(page, "Yes, change it");
    assert.equal((await memories())[0].content, want);
  }
});

test("a death is undone from its note", async () => {
  const { page, errors, api, path } = await keeper("bereaved", "memory");
  await api("POST", `${path}/memories`, { slot: "deceased", value: {} });
  await page.reload();
  await see(page, ".pet-switch", "In loving memory");
  await press(page, /^Has died/);
  await saved(page, "Undo last change");
  assert.doesNotMatch(await page.locator(".pet-switch").innerText(), /In loving memory/);
  assert.deepEqual(errors, []);
});

test("a memory's times are the owner's: when it was said, and the day that it ends", async () => {
  const { page, errors, api, path } = await keeper("westerner", "myself", { language: "en", timezone: "America/Los_Angeles" });
  await enter(page, "Add", { "What to remember": "Worried about the move", "How I’ve been": true }); // at 19:00 on 10 March
  await press(page, /^Worried/);
  await see(page, ".details", "Holds untilMar 17, 2026");
  await press(page, "Close");

  await clock.advance({ hours: 20 });
  await api("POST", "functions/extractMemory", { petId: path.split("/")[1], messages: [{ role: "user", content: "He is allergic to chicken", time: "2026-03-10T19:30:00-07:00" }] });
  await visit(page, "About 年糕");
  await press(page, /allergic to chicken/i);
  await see(page, ".timeline", /Mar 10, 2026, 7:30/);
  assert.deepEqual(errors, []);
});
