// One reply in a chat, from its first word to its label.

import { fill, h, icon } from "../dom.js";
import { t, word } from "../i18n.js";
import { renderMarkdown } from "../markdown.js";
import { noteSignal } from "../session.js";
import { announce, button, urgentCard } from "../ui.js";
import { thumbs } from "./rating.js";
import { Receipts, welcome } from "./receipts.js";

/** @import { Answer, FollowUp, Receipt, Turn, Urgent, Used } from "../types.js" */

export class Reply {
  /** All that has arrived, the urgent advice included. */
  text = "";
  /** @type {Urgent | undefined} */
  urgent;
  /** Whether a model wrote it to its end. */
  byModel = false;
  /** @type {string | undefined} */
  conversationId;
  /** @type {number | undefined} its number in that conversation */
  turn;
  frame = 0;
  receipts = new Receipts();
  /** @type {Set<string>} the receipts that its text says too, for clients that show none */
  repeated = new Set();
  body = h("div", { class: "prose" }, h("span", { class: "typing", role: "img", "aria-label": t.chat.thinking }, h("i"), h("i"), h("i")));
  element = h("div", { class: "reply", oncopy: noteCopiedSteps }, this.body, this.receipts.element);

  /** @param {(grow: () => void) => void} [follow] runs each change that makes the reply longer */
  constructor(follow = (grow) => grow()) {
    this.follow = follow;
  }

  /** A reply from a past chat. @param {Turn} turn @param {string} [conversationId] @param {() => void} [retry] */
  static of(turn, conversationId, retry) {
    const reply = Object.assign(new Reply(), { text: turn.reply, conversationId, turn: turn.n });
    const late = turn.receipts.find(({ urgent }) => urgent && urgent.reason === turn.reason)?.urgent; // which does not open the text
    if (turn.urgent) reply.warn(late ?? { reason: turn.reason, advice: turn.reply.split("\n\n")[0] });
    reply.close(turn, t.chat.incomplete, retry);
    return reply;
  }

  /** Shows a warning in place of any other. @param {Urgent} [urgent] */
  warn(urgent) {
    this.urgent = urgent;
    this.element.querySelector(":scope > .urgent")?.remove();
    if (urgent) this.follow(() => this.element.prepend(urgentCard(urgent)));
  }

  /** Shows what the message has done to the record so far. @param {Receipt[]} receipts */
  acknowledge(receipts) {
    for (const { status, text } of receipts) if (status !== "done") this.repeated.add(text);
    this.follow(() => this.receipts.show(receipts, this.urgent));
  }

  /** Adds text. It is drawn once a frame, however many pieces came. @param {string} text */
  write(text) {
    this.text += text;
    this.frame ||= requestAnimationFrame(() => this.follow(() => this.draw()));
  }

  draw() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const words = [this.urgent?.advice ?? "", ...this.repeated].reduce((text, shown) => text.replace(shown, ""), this.text); // each has its own card
    if (words.trim()) fill(this.body, renderMarkdown(words));
  }

  /** @param {Answer} answer @param {() => void} retry */
  finish(answer, retry) {
    this.conversationId = answer.conversationId ?? undefined;
    this.turn = answer.turn;
    this.text = answer.reply; // without any reasoning that was streamed
    if (!answer.urgent && !answer.degraded) this.warn(undefined); // that of an earlier try
    this.close(answer, t.chat.notByAI, retry);
    announce(this.body.innerText);
    welcome(answer.receipts);
  }

  /** @param {Answer | Turn} outcome @param {string} ifDegraded its label @param {() => void} [retry] */
  close(outcome, ifDegraded, retry) {
    const { degraded, memories, urgency } = outcome;
    this.acknowledge(outcome.receipts);
    this.settle();
    this.byModel = !degraded;
    const doubted = "n" in outcome ? outcome.caution && outcome.reason : outcome.caution?.reason;
    if (doubted) [...this.body.children].filter((line) => line.textContent?.includes(doubted)).pop()?.classList.add("caution");
    if (!this.urgent && urgency === "soon") this.element.append(h("p", { class: "soon" }, icon("checkin"), t.chat.soon));
    this.element.append(h("div", { class: "reply-foot" },
      label(degraded ? ifDegraded : t.chat.byAI),
      this.conversationId && !!this.turn && thumbs(this.conversationId, this.turn, "n" in outcome),
      degraded ? retry && askAgain(retry) : memories.length > 0 && used(memories)));
  }

  /** Offers answers to a follow-up question. @param {FollowUp | null} followUp @param {(text: string) => void} say */
  offer(followUp, say) {
    if (!followUp || this.receipts.all.some(({ memoryId }) => memoryId && memoryId === followUp.memoryId)) return;
    this.element.append(h("div", { class: "quick" }, quickAnswers(followUp).map((text) => button(text, () => {
      noteSignal("used_quick_reply");
      say(text);
    }, { class: "chip" }))));
  }

  /** @param {string} why @param {() => void} [retry] */
  fail(why, retry) {
    this.settle();
    if (this.element.contains(this.body)) this.element.append(label(t.chat.byAI));
    this.element.append(h("p", { class: "notice spread", role: "alert" }, why, retry && askAgain(retry)));
  }

  /** Draws the last words, or takes away the sign of typing if none came. */
  settle() {
    this.draw();
    if (this.body.querySelector(".typing")) this.body.remove();
  }
}

/** @param {string} text */
const label = (text) => h("span", { class: "label" }, text);

/** @param {() => void} retry */
const askAgain = (retry) => button(t.chat.askAgain, retry, { class: "link" });

/** @param {Used[]} memories */
function used(memories) {
  const list = h("ul", {}, memories.map(({ layer, content, petName, status }) => h("li", {},
    h("span", { class: "tag" }, petName ?? word(t.layers, layer)),
    (status === "outdated" || status === "pending") && h("span", { class: "tag" }, t.statuses[status]),
    content)));
  return h("details", { ontoggle: () => list.scrollIntoView({ block: "nearest" }) }, h("summary", {}, icon("memory"), t.chat.used(memories.length)), list);
}

function noteCopiedSteps() {
  const selection = getSelection();
  const steps = [...document.querySelectorAll(".prose ol > li")].filter((step) => selection?.containsNode(step, true));
  if (steps.length > 1) noteSignal("copied_steps");
}

/** @param {FollowUp} followUp */
function quickAnswers({ slot, memoryId }) {
  const { yes, no, none, unsure } = t.chat.answers;
  if (slot === "plan") return [];
  if (memoryId || slot === "spayed") return [yes, no, unsure];
  return slot === "allergy" || slot === "chronic_disease" ? [none, unsure] : [unsure];
}
