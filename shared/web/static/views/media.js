// The composer's camera and microphone. A photo goes with the message; speech,
// or the writing in a photo, becomes text for the owner to correct and send.

import { call, is, Problem } from "../api.js";
import { fill, h, icon } from "../dom.js";
import { t } from "../i18n.js";
import { choosePhotos, shrink } from "../photo.js";
import { asWav, canRecord, MAX_SECONDS, record } from "../recorder.js";
import { session } from "../session.js";
import { actions, button, explain, iconButton, sheet, toast } from "../ui.js";

/** @import { Advisor, Pet } from "../types.js" */

const MAX_PHOTOS = 3;

/** @type {Map<string, Tray>} */
const trays = new Map();

/** Like the draft, a tray is shared by all of a pet's chats with an advisor. @param {Pet} pet @param {Advisor} role */
export function trayOf(pet, role) {
  const tray = trays.get(pet.id + role) ?? new Tray();
  trays.set(pet.id + role, tray);
  return tray;
}

/** What waits to go into the next message. It outlives the view but is never stored. */
class Tray {
  /** @type {string[]} data: URLs */
  photos = [];
  element = h("div", { class: "tray" });
  /** @type {(text: string) => void} adds to the message */
  ontext = () => {};
  /** @type {(message: string) => void} takes back a message that must be changed before it can be sent */
  onreturn = () => {};
  onchange = () => {};

  #thumbnails = this.element.appendChild(h("div", { class: "photos" }));
  #status = this.element.appendChild(h("div", { class: "spread", role: "status" }));
  /** @type {Promise<unknown>} settles when the photos that were chosen are in the tray */
  ready = Promise.resolve();

  /** The buttons for what this server and browser can do. */
  buttons() {
    const { photos, speech } = session.me.media;
    return [
      photos && iconButton("camera", t.media.photo, () => this.#offerPhotos()),
      speech && canRecord() && iconButton("microphone", t.media.speak, () => this.#dictate()),
    ];
  }

  /** Empties the tray, and returns its photos. */
  take() {
    const { photos } = this;
    this.#hold([]);
    fill(this.#status);
    return photos;
  }

  /** @param {string[]} photos */
  add(photos) {
    if (this.photos.length + photos.length > MAX_PHOTOS) toast(t.media.tooMany(MAX_PHOTOS));
    this.#hold([...this.photos, ...photos].slice(0, MAX_PHOTOS));
  }

  /** @param {string[]} photos */
  #hold(photos) {
    this.photos = photos;
    fill(this.#thumbnails, photos.map((src, i) =>
      button([h("img", { src, alt: "" }), icon("close")], () => this.#hold(photos.filter((_, j) => j !== i)), { class: "", "aria-label": t.media.remove(i + 1) })));
    this.onchange();
  }

  #offerPhotos() {
    return sheet(t.media.photo, (close) => {
      const option = (/** @type {string[]} */ [name, detail], /** @type {() => Promise<unknown>} */ action) =>
        h("li", {}, button([h("span", { class: "grow" }, name, h("small", {}, detail)), icon("next")], () => {
          close();
          return action();
        }, { class: "row" }));
      return [
        h("ul", { class: "rows" }, option(t.media.show, () => this.#attach()), option(t.media.read, () => this.#read())),
        h("small", {}, t.media.notKept),
      ];
    });
  }

  async #attach() {
    const files = (await choosePhotos(true)).slice(0, MAX_PHOTOS + 1); // one more, so that the limit is told
    this.ready = Promise.all(files.map((file) => shrink(file).then((photo) => this.add([photo]), (error) => toast(explain(error)))));
  }

  async #read() {
    const [file] = await choosePhotos(false);
    if (file) await this.#transcribe({ image: await shrink(file) });
  }

  async #dictate() {
    const stop = await record();
    const clock = h("p", { class: "recording", role: "timer" }, t.media.left(MAX_SECONDS));
    let wanted = false;
    let ticker = 0;
    await sheet(t.media.listening, (close) => {
      const finish = () => {
        wanted = true;
        close();
      };
      const end = Date.now() + MAX_SECONDS * 1000;
      ticker = setInterval(() => (Date.now() < end ? fill(clock, t.media.left(Math.round((end - Date.now()) / 1000))) : finish()), 1000);
      return [clock, actions(button(t.cancel, close), button(t.media.done, finish, { class: "button primary", autofocus: true }))];
    });
    clearInterval(ticker);
    const recording = await stop();
    if (wanted) await this.#transcribe({ audio: await asWav(recording) });
  }

  /** After a failure it offers to try again, so that nothing need be said twice. @param {{audio: string} | {image: string}} request */
  async #transcribe(request) {
    fill(this.#status, t.media.working);
    try {
      /** @type {{text: string, cut: boolean}} */
      const { text, cut } = await call("POST", "functions/transcribe", request);
      if (text) this.ontext(text);
      if (text && !this.element.isConnected) toast(t.media.waiting);
      fill(this.#status, !text ? explain(new Problem("no_words")) : cut ? t.media.cut : t.media.check);
    } catch (error) {
      const tooLong = "audio" in request && is(error, "too_large");
      const mayPass = !is(error, "too_large") && !is(error, "invalid");
      fill(this.#status, (tooLong ? t.media.tooLong : explain(error)) + t.chat.callIfUrgent,
        mayPass && button(t.media.again, () => this.#transcribe(request), { class: "link" }));
    }
  }
}

/** The photos that went with a message. @param {string[]} photos */
export const sentPhotos = (photos) =>
  photos.length > 0 && h("div", { class: "photos" }, photos.map((src) => h("img", { src, alt: t.media.photo })));
