// Runs a real `petlore serve`, a scripted model and Chromium, all on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { json } from "node:stream/consumers";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { Clock } from "./clock.js";

const PATIENCE_MS = 30_000;
const PIECE = 5; // characters in each chunk of a scripted reply

/** @import { RequestListener } from "node:http" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

/** Starts the browser. `stop` ends all that was started through the result. */
export async function start() {
  const folder = mkdtempSync(join(tmpdir(), "petlore-web-"));
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"] });
  /** @type {(() => unknown)[]} */
  const cleanups = [() => browser.close()];

  /** @param {RequestListener} listener */
  async function listen(listener) {
    const server = createServer(listener).listen(0, "127.0.0.1");
    await once(server, "listening");
    cleanups.push(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  }

  /** Builds a Go command, once, runs it on new data, and returns its URL. @param {string} command @param {string[]} args @param {Model} [model] @param {object} [settings] */
  async function run(command, args, model, settings) {
    const binary = join(folder, basename(command));
    if (!existsSync(binary)) execFileSync("go", ["build", "-o", binary, command], { stdio: "inherit" });
    const env = model ? { LLM_BASE_URL: await listen(model.answer), LLM_MODEL: "scripted", LLM_API_KEY: "none", ...settings } : {};
    const server = spawn(binary, [...args, "--data", mkdtempSync(join(folder, "data-"))], { env, stdio: ["ignore", "pipe", "ignore"] });
    const exited = once(server, "exit");
    cleanups.push(() => server.kill("SIGKILL") && exited);
    const [greeting] = await Promise.race([once(server.stdout, "data"), exited]);
    return /http:\S+/.exec(greeting)?.[0] ?? assert.fail(`${command} did not start`);
  }

  /** @type {Map<string, Clock>} by the URL of its server */
  const clocks = new Map();

  return {
    listen,

    /** Returns the server's URL. @param {string[]} flags @param {Model} [model] @param {object} [settings] */
    serve: (flags, model, settings) => run("petlore/cmd/petlore", ["serve", "--addr", "127.0.0.1:0", ...flags], model, settings),

    /** Serves as `--dev` does, on a clock that the pages opened on it share. @param {string} time RFC 3339 @param {Model} [model] */
    async serveAt(time, model) {
      const url = await run("petlore/shared/web/test/clocked", [], model);
      const clock = new Clock(url);
      await clock.set(time);
      clocks.set(url, clock);
      return { url, clock };
    },

    /** Serves `target` under /prod only, as API Gateway does. @param {string} target @param {(path: string) => boolean} [cut] */
    stage: (target, cut = () => false) => listen((req, res) => {
      const path = /^\/prod(\/.*|)$/.exec(req.url)?.[1];
      if (path === undefined) return res.writeHead(403).end();
      return req.pipe(request(target + (path || "/"), { method: req.method, headers: req.headers }, (answer) => {
        res.writeHead(answer.statusCode, answer.headers);
        if (cut(path)) answer.once("data", (chunk) => res.end(String(chunk).split("\n\n")[0] + "\n\nevent: del"));
        else answer.pipe(res);
      }));
    }),

    /** Opens a phone's tab, and collects its console errors. @param {string} url @param {BrowserContextOptions} [options] */
    async open(url, options) {
      const context = await browser.newContext({ viewport: { width: 390, height: 844 }, locale: "zh-CN", reducedMotion: "reduce", ...options });
      context.setDefaultTimeout(PATIENCE_MS);
      await clocks.get(new URL(url).origin)?.govern(context);
      await context.addInitScript(noteAddresses);
      const page = await context.newPage();
      /** @type {string[]} */
      const errors = [];
      page.on("console", (message) => message.type() === "error" && errors.push(`${message.text()} ${message.location().url}`));
      page.on("pageerror", (error) => errors.push(error.message));
      await page.goto(url);
      return { page, errors };
    },

    async stop() {
      for (const cleanup of cleanups) await cleanup();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Runs in the page, so that a test can import one of its modules: `import(window.addresses["ui.js"])`. */
function noteAddresses() {
  const create = URL.createObjectURL;
  window.addresses = {};
  URL.createObjectURL = (file) => (window.addresses[file.name] = create(file));
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? candidates.find(existsSync) ?? assert.fail("put Chromium on PATH, or name it in CHROMIUM");
}

/** An OpenAI-compatible model that streams `reply` to a chat and gives `facts` and `actions` to an extraction. */
export class Model {
  reply = "好的。";
  /** @type {object[]} */
  facts = [];
  /** @type {object[]} */
  actions = [];
  /** Whether an extraction is answered. */
  reads = true;
  extractions = 0;
  /** The next reply stops after its text until this resolves, then breaks off if it resolved to "break". */
  ending = Promise.resolve("");
  /** @type {{role: string, content: string}[]} of the last chat */
  messages = [];

  /** @type {RequestListener} */
  answer = async (req, res) => {
    const { messages, stream } = await json(req);
    const extracting = messages[0].content.includes('"facts"');
    if (extracting && !this.reads) return res.writeHead(503).end();
    if (extracting) this.extractions++;
    else this.messages = messages;
    const content = extracting ? JSON.stringify({ facts: this.facts, actions: this.actions }) : this.reply;
    if (!stream) {
      res.writeHead(200, { "Content-Type": "application/json" });
      return res.end(JSON.stringify({ choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }] }));
    }
    res.writeHead(200, { "Content-Type": "text/event-stream" });
    const send = (/** @type {object} */ choice) => res.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    for (let i = 0; i < content.length; i += PIECE) send({ delta: { content: content.slice(i, i + PIECE) } });
    if (!extracting && (await this.ending) === "break") return res.destroy();
    send({ delta: {}, finish_reason: "stop" });
    return res.end("data: [DONE]\n\n");
  };

  /** Holds replies open until the function returned is called. @returns {(how?: "break") => void} */
  hold() {
    let release;
    this.ending = new Promise((resolve) => (release = resolve));
    return (how) => {
      release(how);
      this.ending = Promise.resolve("");
    };
  }
}

/** An entry for a model's `facts`. @param {string} quote @param {string} content @param {object} [more] */
export const fact = (quote, content, more) => ({ quote, content, subject: "pet", category: "health", confidence: 95, ...more });

/** Logs in under --dev, and returns the token and a way to call the API. @param {string} url @param {string} name */
export async function logIn(url, name) {
  const send = (method, path, body, token) =>
    fetch(`${url}/${path}`, { method, body: JSON.stringify(body), headers: { Authorization: `Bearer ${token}` } }).then((response) => response.json());
  const { token } = await send("POST", "functions/login", { code: `dev:${name}` });
  return { token, api: (/** @type {string} */ method, /** @type {string} */ path, /** @type {object=} */ body) => send(method, path, body, token) };
}

/** Fails if axe-core finds fault with the page, or if it scrolls sideways. @param {Page} page @param {string} what */
export async function assertAccessible(page, what) {
  await page.waitForFunction(() => !document.querySelector("[aria-busy]") || document.querySelector("dialog"));
  await page.locator("html:not(.settling)").waitFor({ state: "attached" }); // or axe cannot tell what a sheet covers
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`), [], what);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${what} scrolls sideways`);
}
