// What the page shows stays true when it changes elsewhere, or under the owner's hand.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { logIn, Model, start } from "./harness.js";
import { ask, box, newOwner, press, see, shoot, visit } from "./owner.js";

const model = new Model();
let world, url;
before(async () => {
  world = await start();
  url = await world.serve(["--dev"], model);
});
after(() => world?.stop());

const memoryOff = (page) => page.locator(".notice", { hasText: "记忆没有开启" });

test("consent that changes on another device shows on the next view, on coming back, and before typing", async () => {
  const owner = await newOwner(world, url, "elsewhere");
  const { page } = await owner.open("chat");
  await owner.api("PUT", "me", { consent: false });
  await visit(page, "我的");
  await memoryOff(page).waitFor();

  await visit(page, "聊聊");
  await page.waitForLoadState("networkidle");
  await owner.api("PUT", "me", { consent: true });
  await box(page).focus();
  await memoryOff(page).waitFor({ state: "detached" });

  await owner.api("PUT", "me", { consent: false });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await memoryOff(page).waitFor();
});

test("a reply or a refusal that contradicts the page corrects it", async () => {
  const owner = await newOwner(world, url, "contradicted");
  const [chat, checkin] = [(await owner.open("chat")).page, (await owner.open("checkin")).page];
  await box(chat).fill("你好");
  await checkin.getByLabel("备注").fill("有点蔫");
  await owner.api("PUT", "me", { consent: false });
  await press(chat, "发送");
  await memoryOff(chat).waitFor();
  assert.equal(await chat.getByText("没能保存").count(), 0);
  await press(checkin, "打卡");
  await memoryOff(checkin).waitFor();
});

test("turning memory on in mid-chat keeps the thread, and stores only what follows", async () => {
  const owner = await newOwner(world, url, "convert");
  const { page } = await owner.open("chat");
  await owner.api("PUT", "me", { consent: false });
  await ask(page, "它昨晚没回家");
  await see(page, ".label", "AI 生成");
  await press(page, "开启");
  await press(page, "同意，开始记住");
  for (const [i, message] of ["今早回来了", "要注意什么"].entries()) {
    await memoryOff(page).waitFor({ state: "detached" });
    await ask(page, message);
    await page.locator(".label").nth(i + 1).waitFor();
  }
  assert.ok(model.messages.some(({ content }) => content === "它昨晚没回家"));
  assert.deepEqual((await owner.api("GET", `${owner.path}/conversations`)).items.map(({ turns }) => turns), [2]);
});

test("an owner who agreed in the mini program gets the phone's zone and language, and can choose a zone by name", async () => {
  const { token, api } = await logIn(url, "abroad");
  await api("PUT", "me", { consent: true });
  const { page } = await world.open(`${url}/#token=${token}`, { timezoneId: "America/Los_Angeles", locale: "en-US" });
  await page.getByRole("button", { name: "Sign out" }).waitFor(); // though there is no pet yet
  await shoot(page, "no-pet");
  const { timezone, language } = await api("GET", "me");
  assert.deepEqual([timezone, language], ["America/Los_Angeles", "en"]);

  await api("POST", "pets", { name: "Mochi" });
  await page.reload();
  await visit(page, "Me");
  await shoot(page, "me");
  const zones = await page.locator("[name=timezone] option").allTextContents();
  assert.match(zones[0], /^Pacific Time/);
  assert.ok(zones.length < 200 && new Set(zones).size === zones.length && !zones.some((zone) => /[a-z]\/[A-Z]/.test(zone)), zones.join());
  await page.getByLabel("Time zone").selectOption({ label: "China Standard Time (GMT+8)" });
  await press(page, "Save");
  await see(page, ".toast", "Saved");
  await page.reload();
  await see(page, "h1", "Me");
  assert.equal((await api("GET", "me")).timezone, "Asia/Shanghai");
});

test("an invitation says what it is for, and goes when another role is chosen", async () => {
  const { page } = await (await newOwner(world, url, "inviter")).open("chat");
  await page.locator("#pet").click();
  await press(page, "年糕的家人");
  await press(page, "生成邀请");
  await page.locator(".invitation").waitFor();
  await page.getByLabel("只看记录").check();
  assert.equal(await page.locator(".invitation").count(), 0);
  await press(page, "生成邀请");
  await see(page, "dialog p", /只看记录.*把这个链接/);
});

test("a viewer is not asked for a missing date", async () => {
  const [owner, viewer] = [await newOwner(world, url, "undated"), await newOwner(world, url, "onlooker")];
  await viewer.api("DELETE", `${viewer.path}?confirm=true`).catch(() => {}); // its answer has no body
  await owner.api("POST", `${owner.path}/memories`, { slot: "vaccine_date", value: { kind: "rabies" } });
  const { code } = await owner.api("POST", `${owner.path}/invites`, { role: "viewer" });
  await viewer.api("POST", "me/invites/accept", { code, nickname: "小波" });
  for (const [person, buttons] of [[owner, 1], [viewer, 0]]) {
    const { page } = await person.open("today");
    await see(page, "main", "没有日期");
    assert.equal(await page.getByRole("button", { name: "补上日期" }).count(), buttons);
  }
});
