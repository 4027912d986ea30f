// The frame around the views: the door, sheets, toasts, pets and the owner's profile.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, logIn, start } from "./harness.js";
import { newOwner, press, see, visit } from "./owner.js";

let world, url, clock;
before(async () => {
  world = await start();
  ({ url, clock } = await world.serveAt("2026-03-11T10:00:00+08:00"));
});
after(() => world?.stop());

test("the server and the page keep one time", async () => {
  const owner = await newOwner(world, url, "traveller");
  await owner.api("PUT", owner.path, { birthday: "2020-05-10" });
  const { page } = await owner.open("chat");
  await see(page, ".pet-switch", "5 岁");
  await clock.advance({ days: 60 });
  await visit(page, /^消息/);
  await see(page, ".pet-switch", "6 岁");
  await see(page, ".letter", "6岁");
});

test("just asking takes the browser's zone, and agreeing later keeps what was chosen since", async () => {
  const { token, api } = await logIn(url, "angeleno");
  await api("POST", "pets", { name: "Mochi" });
  const abroad = { timezoneId: "America/Los_Angeles", locale: "en-US" };
  const locale = () => api("GET", "me").then(({ timezone, language }) => [timezone, language]);
  const first = await world.open(`${url}/#token=${token}`, abroad);
  await press(first.page, "Just ask, without saving");
  assert.deepEqual(await locale(), ["America/Los_Angeles", "en"]);

  await api("PUT", "me", { timezone: "Asia/Shanghai", language: "zh" });
  const { page } = await world.open(`${url}/#token=${token}`, abroad);
  await press(page, "同意，开始记住");
  await see(page, ".pet-switch", "Mochi");
  assert.deepEqual(await locale(), ["Asia/Shanghai", "zh"]);
});

test("choosing Under 18 says that memory needs a guardian, and takes their word", async () => {
  const owner = await newOwner(world, url, "teen");
  const { page } = await owner.open("me");
  await page.getByLabel("未成年人").check();
  await see(page, "form .notice", "监护人同意后");
  await assertAccessible(page, "under 18");
  await press(page, "保存");
  await see(page, ".notice.spread", "未成年人需要监护人同意");
  await page.getByLabel("监护人已阅读").check();
  await press(page, "保存");
  await see(page, "p", "记忆已开启");
});

test("Back closes one sheet at a time, and a closed sheet costs no extra step", async () => {
  const owner = await newOwner(world, url, "returner");
  await owner.api("POST", "pets", { name: "豆豆" });
  const { page } = await owner.open("inbox");
  await visit(page, "我的");
  await press(page, /年糕/);
  await press(page, "添加宠物"); // one sheet gives way to another
  await page.getByLabel("名字").waitFor();
  await page.goBack();
  await page.locator("dialog").waitFor({ state: "detached" });
  await see(page, "h1", "我的");

  await press(page, /年糕/);
  await press(page, "关闭");
  await page.goBack();
  await see(page, "h1", "消息");
});

for (const width of [320, 390, 1280]) {
  test(`a toast covers no control and moves none, ${width} px wide`, async () => {
    const owner = await newOwner(world, url, `toasted${width}`, { language: "en" });
    const { page } = await owner.open("memory", { viewport: { width, height: 700 } });
    const { covered, moved } = await page.evaluate(async () => {
      const { toast } = await import(window.addresses["ui.js"]);
      const controls = [...document.querySelectorAll("#app :is(a, button, input)")];
      const corners = () => controls.map((control) => control.getBoundingClientRect()).map(({ x, y }) => `${x},${Math.round(y / 4)}`);
      const before = corners();
      toast("Remembered: ".repeat(20), () => {});
      const box = document.querySelector(".toast").getBoundingClientRect();
      const overlaps = ({ left, right, top, bottom }) => left < box.right && right > box.left && top < box.bottom && bottom > box.top;
      return {
        covered: controls.filter((control) => overlaps(control.getBoundingClientRect())).map((control) => control.textContent),
        moved: corners().filter((corner, i) => corner !== before[i]),
      };
    });
    assert.deepEqual({ covered, moved }, { covered: [], moved: [] });
    await assertAccessible(page, "a toast");
  });
}

test("a pet erased elsewhere leaves the page, which says so", async () => {
  const owner = await newOwner(world, url, "bereft");
  await owner.api("POST", "pets", { name: "豆豆" });
  const { page } = await owner.open("me");
  await owner.api("DELETE", `${owner.path}?confirm=true`);
  await page.getByRole("link", { name: "打卡" }).click();
  await see(page, ".toast", "年糕的资料已在别的设备上抹掉");
  await see(page, "h1", "豆豆");
});

test("editing another pet keeps to this one, clears a birthday and sends nothing else", async () => {
  const owner = await newOwner(world, url, "editor");
  const { id } = await owner.api("POST", "pets", { name: "豆豆", type: "dog", birthday: "2020-01-02" });
  const { page } = await owner.open("me");
  await press(page, /年糕/);
  await press(page, "修改豆豆的资料");
  await owner.api("PUT", `pets/${id}`, { breed: "柴犬" }); // on another device
  await press(page, "清除生日");
  await press(page, "保存");
  await see(page, ".toast", "已保存");
  const { birthday, breed, type } = await owner.api("GET", `pets/${id}`);
  assert.deepEqual([birthday, breed, type], [undefined, "柴犬", "dog"]);
  await see(page, ".pet-switch", "年糕");
});

test("a second pet of one name is asked about", async () => {
  const owner = await newOwner(world, url, "twins");
  const count = async () => (await owner.api("GET", "pets")).items.length;
  const { page } = await owner.open("me");
  await press(page, /年糕/);
  await press(page, "添加宠物");
  await page.getByLabel("名字").fill(" 年糕");
  await press(page, "添加宠物");
  await see(page, "dialog", "已经有一只叫年糕的了");
  await page.goBack(); // closes the question, and not the form under it
  await page.locator("dialog").nth(1).waitFor({ state: "detached" });
  assert.equal(await count(), 1);
  await press(page, "添加宠物");
  await see(page, "dialog", "已经有一只叫年糕的了");
  await press(page, "仍用这个名字");
  await page.locator("dialog").first().waitFor({ state: "detached" });
  assert.equal(await count(), 2);
});

test("a form that met a conflict keeps what was typed, shows the other change, and saves on the retry", async () => {
  const owner = await newOwner(world, url, "clasher");
  const { id } = await owner.api("POST", `${owner.path}/memories`, { category: "diet", content: "爱吃南瓜" });
  const { page } = await owner.open("memory");
  await press(page, /^爱吃南瓜/);
  await press(page, "修改");
  await page.locator("dialog textarea").fill("爱吃玉米");
  await owner.api("PUT", `${owner.path}/memories/${id}`, { content: "爱吃红薯" });
  await press(page, "保存");
  await see(page, "dialog .notice", "已被改成：爱吃红薯");
  await press(page, "保存");
  await see(page, ".row", "爱吃玉米");
});

test("where a download or printing does nothing, the page offers the text", async () => {
  const owner = await newOwner(world, url, "in a web-view");
  await owner.api("POST", `${owner.path}/memories`, { category: "health", content: "对鸡肉过敏" });
  const { page } = await owner.open("me", { acceptDownloads: false, permissions: ["clipboard-read", "clipboard-write"] });
  await press(page, "导出全部数据");
  await press(page, "复制文字");
  await see(page, "dialog [role=status]", "已复制");
  assert.ok(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())).items.some(({ data }) => data.content === "对鸡肉过敏"));

  await page.goto(`${url}/#/report`);
  await page.evaluate(() => {
    window.print = () => {};
    navigator.clipboard.writeText = () => Promise.reject(new Error("refused"));
  });
  await press(page, "打印或存为 PDF");
  await see(page, ".notice", "截图");
  await press(page, "复制文字");
  assert.match(await page.getByLabel("手动复制").inputValue(), /对鸡肉过敏/);
});

test("pets are added, changed, muted and erased; language and consent are changed", async () => {
  const { api, open } = await newOwner(world, url, "household");
  const { page, errors } = await open("chat");
  const pets = async () => (await api("GET", "pets")).items.map(({ name, type, muted }) => [name, type, ...muted]);
  await press(page, /年糕/);
  await press(page, "添加宠物");
  await page.getByLabel("名字").fill("豆豆");
  await page.getByLabel("狗", { exact: true }).check();
  await press(page, "添加宠物");
  await see(page, "h2", "豆豆今天怎么样");
  await visit(page, "消息");
  await press(page, "提醒设置");
  await page.getByLabel("生日").uncheck();
  await press(page, "保存");
  await see(page, ".toast", "已保存");
  assert.deepEqual(await pets(), [["年糕", "cat"], ["豆豆", "dog", "birthday"]]);

  await press(page, /豆豆/);
  await press(page, "修改年糕的资料");
  await page.getByLabel("名字").fill("汤圆");
  await press(page, "保存");
  await page.locator("dialog").waitFor({ state: "detached" });
  await press(page, /豆豆/);
  await press(page, "修改汤圆的资料");
  await press(page, "抹掉这只宠物");
  await press(page, "永久抹掉");
  await see(page, ".toast", "已经抹掉了");
  await see(page, ".pet-switch", "豆豆");
  assert.deepEqual(await pets(), [["豆豆", "dog", "birthday"]]);

  await press(page, "English");
  await visit(page, "Me");
  await press(page, "Withdraw consent");
  await see(page, ".notice", "Memory is off");
  const { language, consent } = await api("GET", "me");
  assert.deepEqual([language, consent, await page.locator("html").getAttribute("lang")], ["en", false, "en"]);
  assert.deepEqual(errors, []);
});

test("outside --dev it says how to get in, also when the token is no good", async () => {
  const { page } = await world.open(`${await world.serve([])}/#token=stale`, { locale: "en-GB" });
  await see(page, "[role=alert]", "Your session has ended");
  await see(page, "p", "Open this page from the mini program");
  assert.equal(await page.getByRole("textbox").count(), 0);
});
