// One chat with an advisor. It outlives its view, so a reply keeps arriving while
// the owner looks at another tab. The chat has its key, and each question its
// request id, before anything is sent, so asking again never stores a second one.

import { dropPhotos, keepPhotos, keptPhotos } from "../album.js";
import { all, ask, call, get, is, newId, Problem } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { consents, followProfile, noteSignal, pathOf, session } from "../session.js";
import { explain } from "../ui.js";
import { showReceipts } from "./outcome.js";
import { keepPlace, placeOf } from "./place.js";
import { sentPhotos, trayOf } from "./media.js";
import { isNews, welcome } from "./receipts.js";
import { Reply } from "./reply.js";

/** @import { Place } from "./place.js" */
/** @import { Advisor, Answer, Conversation, Pet, Receipt, Turn } from "../types.js" */

const MAX_MESSAGE = 4000;
const HISTORY_TURNS = 10;
const LONG_REPLY = 300; // characters
const NEAR_END = 160; // pixels from the foot of the page, within which it follows a reply
const WAITING_MS = 10_000; // between looks at a message that is not recorded yet
const STORED_AFTER_MS = [300, 1000, 3000]; // when to look for a turn that ended without its result

/** The vet answers through askVet. @param {Advisor} role */
const functionOf = (role) => `ask${role[0].toUpperCase()}${role.slice(1)}`;

export const toEnd = () => scrollTo(0, document.documentElement.scrollHeight);

/** A message of the owner's, and the latest reply to it. */
class Question {
  reply = new Reply();
  /** Whether the server may not have it, so that this device must keep it. */
  inDoubt = false;
  /** Whether the server has it. What was said while memory was off is neither stored nor in doubt. */
  stored = false;

  /** @param {string} message @param {string[]} [images] */
  constructor(message, requestId = newId(), images = []) {
    this.message = message;
    this.images = images;
    this.requestId = requestId;
    this.element = h("div", { class: "turn" }, sentPhotos(images),
      h("p", { class: "said" }, h("span", { class: "unseen" }, t.chat.you), message), this.reply.element);
  }

  /** @param {Reply} reply */
  answer(reply) {
    this.reply.element.replaceWith(reply.element);
    return (this.reply = reply);
  }
}

export class Chat {
  log = h("div", { class: "log" });
  /** @type {string | undefined} known once a turn is stored */
  id;
  /** @type {Question[]} */
  questions = [];
  /** @type {{question: Question, stopper: AbortController} | undefined} set while a reply is arriving */
  asking;
  /** Whether there are words that extraction has not been asked to read. */
  unread = false;
  /** False from the moment the owner leaves, though the log stays on the page until the next view has loaded. */
  watched = false;
  /** The timer of the next look at a message that is not recorded yet. */
  looking = 0;
  /** Called when asking begins or ends. */
  onchange = () => {};
  /** Called when the questions in doubt may have changed. */
  onkeep = () => {};

  /** @param {Pet} pet @param {Advisor} role */
  constructor(pet, role, key = newId()) {
    this.pet = pet;
    this.role = role;
    this.key = key;
    this.tray = trayOf(pet, role);
  }

  /** By default the chat where the owner was, or a new one. @param {Pet} pet @param {Advisor} role @param {Place} place */
  static async restore(pet, role, { key, id, inDoubt } = placeOf(pet, role)) {
    const photos = await keptPhotos();
    const chat = Object.assign(new Chat(pet, role, key), { id });
    for (const { requestId, message, urgent } of inDoubt) {
      const question = Object.assign(new Question(message, requestId, photos.get(requestId)), { inDoubt: true });
      question.reply.warn(urgent);
      question.reply.fail(t.chat.unanswered, () => chat.ask(question, true));
      chat.questions.push(question);
    }
    await chat.load().catch((error) => {
      if (!is(error, "not_found")) throw error;
      chat.id = undefined; // it has expired
    });
    return chat;
  }

  keep() {
    const inDoubt = this.questions.filter((question) => question.inDoubt).map(({ requestId, message, reply }) => ({ requestId, message, urgent: reply.urgent }));
    keepPlace(this.pet, this.role, { key: this.key, id: this.id, inDoubt }, this.watched);
    this.onkeep();
  }

  watch() {
    this.watched = true;
    this.awaitReceipts();
    this.keep();
  }

  leave() {
    this.watched = false;
    if (this.unread && consents()) this.extract().catch(() => {});
  }

  /** @returns {Promise<Turn[]>} */
  async storedTurns() {
    const path = `${pathOf(this.pet)}/conversations`;
    if (!this.id && this.questions.length && consents()) {
      /** @type {{items: Conversation[]}} */
      const { items } = await get(path);
      this.id ??= items.find(({ key }) => key === this.key)?.id;
    }
    return this.id ? all(`${path}/${this.id}`) : [];
  }

  /** @returns {Promise<Conversation>} */
  head() {
    return get(`${pathOf(this.pet)}/conversations/${this.id}`, { limit: 1 });
  }

  /** Draws the log from what the server has, and what it has yet to store. */
  async load() {
    const photos = await keptPhotos();
    const turns = (await this.storedTurns()).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    const stored = turns.map((turn) => {
      if (turn.requestId && turn.requestId === this.asking?.question.requestId) return this.asking.question;
      const images = this.questions.find(({ requestId }) => requestId === turn.requestId)?.images ?? photos.get(turn.requestId ?? "");
      const question = Object.assign(new Question(turn.message, turn.requestId, images), { stored: true });
      question.answer(Reply.of(turn, this.id, turn.requestId ? () => this.ask(question, true) : undefined));
      return question;
    });
    const unstored = this.questions.filter(({ requestId, inDoubt }) => inDoubt && !stored.some((known) => known.requestId === requestId));
    this.questions = [...stored, ...unstored];
    fill(this.log, this.questions.map(({ element }) => element));
  }

  /** Asks at once. A reply that is still arriving stops. @param {string} message @param {string[]} [images] */
  send(message, images) {
    const question = new Question(message, newId(), images);
    if (images?.length) keepPhotos(question.requestId, images);
    this.questions.push(question);
    this.log.querySelectorAll(".quick").forEach((stale) => stale.remove());
    this.log.append(question.element);
    toEnd();
    this.ask(question, false);
  }

  stop() {
    this.asking?.stopper.abort();
  }

  /** @param {Question} question @param {boolean} again */
  async ask(question, again) {
    this.stop();
    const asking = (this.asking = { question, stopper: new AbortController() });
    const { signal } = asking.stopper;
    const { urgent: warned } = question.reply;
    const reply = question.answer(new Reply((grow) => this.follow(grow)));
    reply.warn(warned); // this try may not get as far
    const { message, images, requestId } = question;
    const request = { message, images, requestId, again, petId: this.pet.id, conversationId: this.id, conversationKey: this.key, history: this.before(question) };
    question.inDoubt = true;
    this.changed();
    try {
      const answer = await ask(functionOf(this.role), request, {
        urgent: (urgent) => reply.warn(urgent),
        text: (text) => reply.write(text),
        receipt: (receipt) => reply.acknowledge([...reply.receipts.all, receipt]),
      }, signal);
      this.follow(() => this.accept(question, answer));
    } catch (error) {
      if (signal.aborted && reply.text.length > LONG_REPLY) noteSignal("skipped_long_reply");
      this.follow(() => this.reject(question, reply, signal.aborted ? new Problem("stopped") : error));
    }
    if (this.asking === asking) this.asking = undefined;
    this.changed();
  }

  changed() {
    this.keep();
    this.onchange();
  }

  /** The messages before a question, unless the server is sure to have them. @param {Question} question */
  before(question) {
    const earlier = this.questions.slice(0, this.questions.indexOf(question)).slice(-HISTORY_TURNS);
    if (this.id && earlier.every(({ stored, inDoubt }) => stored && !inDoubt)) return undefined;
    return earlier.flatMap(({ message, reply }) => [
      { role: "user", content: message.slice(0, MAX_MESSAGE) },
      { role: "assistant", content: reply.byModel ? reply.text.slice(0, MAX_MESSAGE) : "" },
    ]);
  }

  /** @param {Question} question @param {Answer} answer */
  accept(question, answer) {
    this.id = answer.conversationId ?? (consents() ? this.id : undefined);
    this.unread ||= answer.remembering;
    question.inDoubt = answer.degraded && !answer.remembering;
    question.stored ||= answer.remembering;
    if (!answer.degraded) dropPhotos(question.requestId);
    question.reply.finish(answer, () => this.ask(question, true));
    if (question === this.questions.at(-1)) question.reply.offer(answer.followUp, (text) => this.send(text));
    if (consents() !== answer.remembering) this.explainMemory(question.reply, answer.remembering);
    if (answer.remembered.length || answer.reminders.length) this.readReceipts().catch(() => {}); // of earlier messages, which a reload shows
    this.awaitReceipts();
  }

  /** Either consent has changed on another device, or the turn could not be stored. @param {Reply} reply @param {boolean} remembering */
  async explainMemory(reply, remembering) {
    await followProfile();
    if (consents() && !remembering) reply.element.append(h("p", { class: "notice" }, t.chat.notSaved));
  }

  /** @param {Question} question @param {Reply} reply @param {unknown} error */
  reject(question, reply, error) {
    if (error instanceof Problem && error.urgent) reply.warn(error.urgent);
    const why = explain(error);
    if (is(error, "too_large") || is(error, "invalid")) {
      this.questions = this.questions.filter((other) => other !== question);
      reply.fail(why);
      dropPhotos(question.requestId);
      this.tray.onreturn(question.message);
      this.tray.add(question.images);
      return;
    }
    const triaged = reply.text || is(error, "stopped") || is(error, "quota_exceeded");
    reply.fail(triaged ? why : why + t.chat.callIfUrgent, () => this.ask(question, true));
    this.seek(question).catch(() => {}); // it stays in doubt
  }

  /** The server stores a question even if its reply is cut short, and may have learned from it. @param {Question} question */
  async seek(question) {
    for (const wait of STORED_AFTER_MS) {
      await new Promise((resolve) => setTimeout(resolve, wait));
      if (!question.inDoubt || this.asking?.question === question) return;
      const turn = (await this.storedTurns()).find(({ requestId }) => requestId === question.requestId);
      if (!turn) continue;
      question.inDoubt = this.asking?.question === question;
      this.unread = question.stored = true;
      this.changed();
      const { pressing = 0 } = await this.head();
      if (pressing >= turn.n) await this.extract(); // which joins the server's own reading, at no further model call
      return;
    }
  }

  async extract() {
    this.unread = false;
    /** @type {{receipts: Receipt[]}} */
    const { receipts } = await call("POST", "functions/extractMemory", { conversationId: this.id }, { keepalive: true });
    const news = receipts.filter((receipt) => isNews(receipt) && receipt.status !== "waiting");
    await this.readReceipts();
    if (this.watched || !news.length) return;
    showReceipts(news);
    if (["#/memory", "#/myself", "#/care", "#/today"].includes(location.hash)) await session.refresh();
  }

  /** Shows under each message what the server has made of it since its reply. */
  async readReceipts() {
    for (const { requestId, receipts } of await this.storedTurns()) {
      const question = this.questions.find((each) => each.requestId === requestId);
      if (!question || question === this.asking?.question) continue;
      const known = question.reply.receipts.all;
      question.reply.acknowledge(receipts);
      welcome(receipts.filter(({ text }) => !known.some((old) => old.text === text)));
    }
    this.awaitReceipts();
  }

  /** Looks again later, while the owner watches a message that is not recorded yet. */
  awaitReceipts() {
    clearTimeout(this.looking);
    if (!this.watched || !this.questions.some(({ reply }) => reply.receipts.waiting)) return;
    this.looking = setTimeout(() => this.readReceipts().catch(() => this.awaitReceipts()), WAITING_MS);
  }

  /**
   * Grows the log and keeps its end in view, unless the owner has scrolled up or
   * that would push an emergency's advice off the screen.
   * @param {() => void} grow
   */
  follow(grow) {
    const atEnd = scrollY + innerHeight > document.documentElement.scrollHeight - NEAR_END;
    const urgent = this.log.querySelector(".turn:last-of-type .urgent");
    grow();
    if (atEnd && !urgent && this.watched) toEnd();
  }
}
