// Where a message is typed, with the one button that sends it or stops a reply.

import { fill, h, icon } from "../dom.js";
import { draft, keepDraft } from "../drafts.js";
import { t } from "../i18n.js";
import { consents, followProfile } from "../session.js";
import { DOUBLE_TAP_MS } from "../ui.js";
import { consentNotice } from "./consent.js";

/** @import { Pet } from "../types.js" */
/** @import { Chat } from "./thread.js" */

/** @param {Pet} pet @param {Chat} chat */
export function composer(pet, chat) {
  const key = `message:${pet.id}:${chat.role}`;
  const enterSends = !matchMedia("(pointer: coarse)").matches; // a phone has no Shift+Enter to start a line with
  // No maxlength: it would cut a pasted text short without a word, perhaps before the emergency in it.
  const input = h("textarea", {
    id: "message", rows: 1, enterkeyhint: enterSends ? "send" : "enter", placeholder: t.chat.placeholder(pet.name), "aria-label": t.chat.message,
  }, draft(key).text);
  const control = h("button", { type: "button", class: "button round primary" });
  let justSent = false;
  const { tray } = chat;

  const stops = () => Boolean(chat.asking) && !input.value.trim() && !tray.photos.length;
  const draw = () => {
    fill(control, icon(stops() ? "stop" : "send"));
    control.setAttribute("aria-label", stops() ? t.chat.stop : t.chat.send);
    control.setAttribute("aria-disabled", String(stops() && justSent));
    input.style.height = "auto";
    if (input.isConnected) input.style.height = `${input.scrollHeight}px`;
  };
  const edited = () => {
    keepDraft(key, input.value ? { text: input.value } : {});
    draw();
  };
  const submit = async () => {
    await tray.ready;
    const message = input.value.trim() || (tray.photos.length ? t.media.look : "");
    if (!message) return;
    justSent = true;
    setTimeout(() => {
      justSent = false;
      draw();
    }, DOUBLE_TAP_MS);
    input.value = "";
    edited();
    chat.send(message, tray.take());
  };

  input.addEventListener("input", edited);
  input.addEventListener("focus", followProfile); // what it says of memory must be true before they write
  input.addEventListener("keydown", (event) => {
    // Enter also picks a candidate in a Chinese input method, which Safari reports only as key 229.
    if (!enterSends || event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    submit();
  });
  control.addEventListener("click", () => (stops() ? justSent || chat.stop() : submit()));
  chat.onchange = tray.onchange = draw;
  tray.ontext = (text) => {
    input.value = [input.value, text].join("\n").trim();
    edited();
  };
  tray.onreturn = (message) => {
    input.value = [message, input.value].join("\n").trim();
    edited();
  };
  draw();
  setTimeout(draw); // once it is on the page
  return h("div", { class: "composer" },
    !consents() && consentNotice(),
    tray.element,
    h("div", { class: "compose" }, input, tray.buttons(), control),
    h("small", {}, t.chat.disclaimer));
}
