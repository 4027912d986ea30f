// Thumbs on a reply, and the support id.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertAccessible, Model, start } from "./harness.js";
import { newOwner, press, see } from "./owner.js";

let world, url;
before(async () => {
  world = await start();
  url = await world.serve(["--dev"], new Model());
});
after(() => world?.stop());

const pressed = (page, name) => page.getByRole("button", { name, exact: true, pressed: true }).waitFor();

test("a rating is saved at once, explained, shared, found again and taken back", async () => {
  const owner = await newOwner(world, url, "critic");
  const saved = async () => (await owner.api("GET", "me/feedback")).items.map(({ rating, comment, share }) => ({ rating, comment, share }));
  const { page, errors } = await owner.open("chat");
  await page.getByRole("textbox").fill("猫砂多久换一次？");
  await press(page, "发送");
  await press(page, "没帮助");
  await see(page, "dialog", "哪里不对");
  assert.deepEqual(await saved(), [{ rating: "down", comment: undefined, share: undefined }]);
  await assertAccessible(page);

  await page.getByLabel("想说的话").fill("<b>没说豆腐砂</b>");
  await page.getByLabel("允许他们查看").check();
  await press(page, "提交");
  await see(page, ".toast", "谢谢");
  assert.deepEqual(await saved(), [{ rating: "down", comment: "<b>没说豆腐砂</b>", share: true }]);

  await page.reload();
  await pressed(page, "没帮助");
  await press(page, "没帮助");
  assert.equal(await page.getByLabel("想说的话").inputValue(), "<b>没说豆腐砂</b>");
  assert.ok(await page.getByLabel("允许他们查看").isChecked());
  await press(page, "关闭");
  await press(page, "有帮助");
  await pressed(page, "有帮助");
  assert.deepEqual(await saved(), [{ rating: "up", comment: undefined, share: undefined }]);
  assert.deepEqual(errors, []);
});

test("Me shows the support id, also after a change to the profile", async () => {
  const owner = await newOwner(world, url, "caller");
  const { supportId } = await owner.api("GET", "me");
  const { page } = await owner.open("me");
  await press(page, "撤回同意");
  await see(page, ".toast", "保存");
  assert.equal(await page.locator(".support-id").innerText(), supportId);
});

test("corrections are shared only once the owner says so, and no longer after consent is withdrawn", async () => {
  const owner = await newOwner(world, url, "helper");
  const shares = async () => (await owner.api("GET", "me")).shareCorrections;
  const { page, errors } = await owner.open("me");
  const card = page.locator(".card", { hasText: "帮助改进" });
  assert.equal(await shares(), false);
  await card.getByLabel("把我的纠正").check();
  await press(page, "就这样设置");
  await see(page, ".toast", "已保存");
  assert.equal(await shares(), true);
  await page.reload();
  assert.ok(await card.getByLabel("把我的纠正").isChecked());
  await assertAccessible(page);
  await press(page, "撤回同意");
  await card.waitFor({ state: "detached" });
  assert.equal(await shares(), false);
  assert.deepEqual(errors, []);
});
