import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, logIn, start } from "./harness.js";
import { press, see } from "./owner.js";

test("a hamster is added, shown and edited under its own word", async (t) => {
  const world = await start();
  t.after(world.stop);
  const url = await world.serve(["--dev"]);
  const { token, api } = await logIn(url, "keeper");
  await api("PUT", "me", { consent: true });
  const { page, errors } = await world.open(`${url}/#token=${token}`);
  const ownWord = page.getByRole("textbox", { name: "是什么动物" });

  await page.getByRole("textbox", { name: "名字" }).fill("豆豆");
  assert.equal(await ownWord.isVisible(), false);
  await page.getByRole("radio", { name: "其他" }).check({ force: true });
  await ownWord.fill("仓鼠");
  await assertAccessible(page, "the form");
  await press(page, "添加宠物");
  await see(page, "#pet", "仓鼠");

  await page.locator("#pet").click();
  await press(page, "修改豆豆的资料");
  await page.getByRole("textbox", { name: "品种" }).fill("金丝熊");
  await page.getByRole("textbox", { name: "小名" }).fill("小豆，豆子 胖豆, Mr Bean");
  await press(page, "保存");
  await see(page, "#pet", "金丝熊");
  assert.deepEqual((await api("GET", "pets")).items[0].nicknames, ["小豆", "豆子", "胖豆", "Mr Bean"]);
  assert.deepEqual([(await api("GET", "pets")).items[0].type, errors], ["仓鼠", []]);
});
