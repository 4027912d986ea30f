// Photos and speech in the composer. Chromium's microphone is a stand-in that beeps.

import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { assertAccessible, Model, start } from "./harness.js";
import { newOwner, press, see } from "./owner.js";

const model = new Model();
const speech = { status: 200, text: "", heard: Buffer.alloc(0) };
let world, url;

before(async () => {
  world = await start();
  const speechURL = await world.listen(async (req, res) => {
    speech.heard = await buffer(req);
    res.writeHead(speech.status, { "Content-Type": "application/json" }).end(JSON.stringify({ text: speech.text }));
  });
  url = await world.serve(["--dev"], model, { LLM_VISION: "true", SPEECH_BASE_URL: speechURL, SPEECH_MODEL: "scripted" });
});
after(() => world.stop());

/** A phone's JPEG: large, on its side, and with a note in its Exif block. */
async function phonePhoto(page) {
  const drawn = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 4000, height: 3000 });
    Object.assign(canvas.getContext("2d"), { fillStyle: "orange" }).fillRect(0, 0, 4000, 2000);
    return canvas.toDataURL("image/jpeg");
  });
  const jpeg = Buffer.from(drawn.split(",")[1], "base64");
  const exif = Buffer.concat([Buffer.from("ffe10028457869660000" + "4d4d002a00000008" + "0001011200030000000100060000" + "00000000", "hex"), Buffer.from("MyHome")]);
  return { name: "a.jpg", mimeType: "image/jpeg", buffer: Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]) };
}

async function choose(page, option, files) {
  await press(page, "照片");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, option)]);
  await chooser.setFiles(files);
}

test("a photo goes upright, small and without its location", async () => {
  const { page, errors } = await (await newOwner(world, url, "photo")).open("chat");
  const photo = await phonePhoto(page);
  await choose(page, /给顾问看/, [photo, photo, { name: "b.heic", mimeType: "image/heic", buffer: Buffer.from("no picture") }]);
  await see(page, ".toast", "打不开");
  await press(page, "去掉第 2 张照片");
  await assertAccessible(page, "the tray");
  await press(page, "发送");
  await see(page, ".prose", "好的");

  const [image, text, ...more] = model.messages.at(-1).content;
  assert.deepEqual([text.text.split("\n").pop(), more], ["请看看这张照片。", []]);
  assert.ok(!Buffer.from(image.image_url.url.split(",")[1], "base64").includes("MyHome"));
  assert.deepEqual(await page.locator(".turn img").evaluate((img) => [img.naturalWidth, img.naturalHeight]), [1200, 1600]);
  assert.equal(await page.locator(".tray img").count(), 0);
  assert.ok(!(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).includes("base64"));
  assert.deepEqual(errors, []);
});

test("a lab sheet becomes text after what was typed", async () => {
  const { page } = await (await newOwner(world, url, "sheet")).open("chat");
  model.reply = "肌酐 212 umol/L";
  await page.fill("#message", "今天的化验");
  await choose(page, /识别化验单/, await phonePhoto(page));
  await see(page, ".tray", "核对");
  assert.equal(await page.inputValue("#message"), "今天的化验\n肌酐 212 umol/L");
  assert.equal(await page.locator(".turn").count(), 0);
});

test("speech outlives a failure, and waits in the composer", async () => {
  const { page } = await (await newOwner(world, url, "speech")).open("chat");
  Object.assign(speech, { status: 503, text: "年糕对鸡肉过敏" });
  await press(page, "语音输入");
  await see(page, ".recording", /5[0-8]/);
  await assertAccessible(page, "the recorder");
  await press(page, "说完了");
  await see(page, ".tray", "联系兽医");
  speech.status = 200;
  await press(page, "再试一次");
  await see(page, ".tray", "核对");
  assert.equal(await page.inputValue("#message"), speech.text);
  assert.ok(speech.heard.includes('filename="speech.wav"') && speech.heard.includes("WAVEfmt ") && speech.heard.length > 16_000);
});

test("a recording that is too long is not offered again", async () => {
  const { page } = await (await newOwner(world, url, "long")).open("chat");
  speech.status = 413;
  await press(page, "语音输入");
  await see(page, ".recording", /5[0-8]/);
  await press(page, "说完了");
  await see(page, ".tray", "分成几段");
  assert.equal(await page.locator(".tray button").count(), 0);
});

test("silence is not sent", async () => {
  const { page } = await (await newOwner(world, url, "silence")).open("chat");
  await page.evaluate(() => {
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => {
      const stream = await open(wanted);
      stream.getAudioTracks()[0].enabled = false;
      return stream;
    };
  });
  speech.heard = Buffer.alloc(0);
  await press(page, "语音输入");
  await see(page, ".recording", /5[0-8]/);
  await press(page, "说完了");
  await see(page, ".toast", "没有识别出文字");
  assert.equal(speech.heard.length, 0);
});

test("a server without such models has no buttons for them", async () => {
  const { page } = await (await newOwner(world, await world.serve(["--dev"], model), "plain")).open("chat");
  assert.equal(await page.locator(".compose button").count(), 1);
});
