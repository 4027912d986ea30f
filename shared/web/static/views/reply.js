// One reply in a chat, from its first word to its label, and the notes of what
// was remembered.

import { fill, h, icon, root } from "../dom.js";
import { t, word } from "../i18n.js";
import { renderMarkdown } from "../markdown.js";
import { noteSignal } from "../session.js";
import { announce, button, urgentCard } from "../ui.js";
import { change } from "./fact.js";

/** @import { Answer, FollowUp, Memory, Pet, Turn, Urgent } from "../types.js" */

export class Reply {
  /** All that has arrived, the urgent advice included. */
  text = "";
  advice = "";
  body = h("div", { class: "prose" }, h("span", { class: "typing", role: "img", "aria-label": t.chat.thinking }, h("i"), h("i"), h("i")));
  element = h("div", { class: "reply", oncopy: noteCopiedSteps }, this.body);

  /** A reply from a past chat. @param {Turn} turn */
  static of(turn) {
    const reply = new Reply();
    if (turn.urgent) reply.warn({ advice: turn.reply.split("\n\n")[0] });
    reply.write(turn.reply);
    reply.element.append(label(turn.degraded ? t.chat.incomplete : t.chat.byAI));
    return reply;
  }

  /** @param {Urgent} urgent */
  warn(urgent) {
    this.advice = urgent.advice;
    this.element.prepend(urgentCard(urgent));
  }

  /** @param {string} text */
  write(text) {
    this.text += text;
    const words = this.text.slice(this.advice.length); // the advice opens the text, and has its own card
    if (words.trim()) fill(this.body, renderMarkdown(words));
  }

  /** @param {Answer} answer @param {(text: string) => void} say sends the owner's answer to a follow-up */
  finish(answer, say) {
    this.settle();
    const { degraded, memories, followUp } = answer;
    const foot = h("div", { class: "reply-foot" }, label(degraded ? t.chat.notByAI : t.chat.byAI));
    if (memories.length && !degraded) {
      foot.append(h("details", { ontoggle: () => foot.scrollIntoView({ block: "nearest" }) },
        h("summary", {}, icon("memory"), t.chat.used(memories.length)),
        h("ul", {}, memories.map(({ layer, content }) => h("li", {}, h("span", { class: "tag" }, word(t.layers, layer)), content)))));
    }
    this.element.append(foot);
    if (followUp) {
      this.element.append(h("div", { class: "quick" }, quickAnswers(followUp).map((text) => button(text, () => say(text), { class: "chip" }))));
    }
    announce(this.body.innerText);
  }

  /** @param {string} why @param {() => void} retry */
  fail(why, retry) {
    this.settle();
    if (this.element.contains(this.body)) this.element.append(label(t.chat.byAI));
    this.element.append(h("p", { class: "notice spread", role: "alert" }, why, button(t.chat.askAgain, retry, { class: "link" })));
  }

  /** Takes away the sign of typing if no words came to replace it. */
  settle() {
    if (this.body.querySelector(".typing")) this.body.remove();
  }
}

/** @param {string} text */
const label = (text) => h("span", { class: "label" }, text);

function noteCopiedSteps() {
  const selection = getSelection();
  const steps = [...document.querySelectorAll(".prose ol > li")].filter((step) => selection?.containsNode(step, true));
  if (steps.length > 1) noteSignal("copied_steps");
}

/** @param {FollowUp} followUp */
function quickAnswers({ slot, memoryId }) {
  const { yes, no, none, unsure } = t.chat.answers;
  if (memoryId || slot === "spayed") return [yes, no, unsure];
  return slot === "allergy" || slot === "chronic_disease" ? [none, unsure] : [unsure];
}

/** @param {Memory} memory */
const learnedLead = (memory) => (memory.status === "pending" ? t.chat.toReview : t.chat.remembered);

/** @param {Memory} memory */
export const learnedText = (memory) => learnedLead(memory) + memory.content;

/** "记住了 …", with a way to take it back. @param {Pet} pet @param {Memory} memory */
export function learnedNote(pet, memory) {
  const note = h("p", { class: "learned", tabindex: -1 });
  const undo = async () => {
    if (!(await change(pet, memory, "undo"))) return;
    fill(note, icon("check"), h("span", { class: "grow" }, t.chat.undone, h("s", {}, memory.content)));
    note.focus();
  };
  fill(note,
    icon("spark"),
    h("span", { class: "grow" }, h("strong", {}, learnedLead(memory)), memory.content),
    memory.status === "pending" && h("a", { class: "link", href: memory.subject === "pet" ? "#/memory" : "#/myself" }, t.chat.review),
    button(t.undo, undo, { class: "link" }));
  setTimeout(() => note.isConnected && root("announcer").append(` ${learnedText(memory)}`)); // after the reply, not in its place
  return note;
}
