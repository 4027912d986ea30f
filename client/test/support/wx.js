// A stand-in for the parts of `wx` in use. Requests are real, and can be made to go wrong.

const assert = require('node:assert/strict')
const { randomUUID } = require('node:crypto')
const { setTimeout: sleep } = require('node:timers/promises')

const MAX_BUTTON_LENGTH = 4

process.env.TZ = 'Asia/Shanghai' // the phone's

/**
 * @typedef {object} Fault what befalls the next request whose path has `on` in it
 * @property {string} on
 * @property {boolean} [offline] it never leaves
 * @property {boolean} [lost] the server answers, but nothing arrives
 * @property {Promise<unknown>} [dropAt] it fails then, while the server works on
 * @property {number} [cutAt] its body ends after this many bytes, as if all were well
 * @property {Response} [response] a gateway answers in the server's place
 */

class Wx {
  user = randomUUID()
  storage = new Map()
  /** @type {Fault[]} */
  faults = []
  /** Bytes in a chunk; 0 for a base library that has no chunks. */
  chunkSize = 1
  /** Whether the body of a chunked refusal never arrives. */
  dropsRefusals = false
  /** What the owner answers to each dialog. */
  answers = []
  subscription = 'accept'
  /** Whether a bindtap handler is running. */
  tapping = false
  language = 'zh_CN'

  logins = 0
  requests = []
  dialogs = []
  toasts = []
  subscriptions = []
  /** The phone's events, or null if the owner keeps the mini program out of it. */
  calendar = []

  getAppBaseInfo = () => ({ language: this.language })
  getStorageSync = (key) => this.storage.get(key) ?? ''
  setStorageSync = (key, value) => this.storage.set(key, value)
  reLaunch = async ({ url }) => (this.relaunched = url)
  removeStorageSync = (key) => this.storage.delete(key)
  showToast = ({ title }) => this.toasts.push(title)

  login({ success }) {
    this.logins++
    setTimeout(success, 0, { code: `dev:${this.user}` })
  }

  async showModal(dialog) {
    assert.ok([dialog.confirmText, dialog.cancelText].every((text = '') => text.length <= MAX_BUTTON_LENGTH))
    if (dialog.showCancel === false) return this.toasts.push(dialog.content) // it only tells
    assert.ok(this.answers.length > 0, `unexpected dialog: ${dialog.title}`)
    this.dialogs.push(dialog)
    const answer = await this.answers.shift()
    dialog.success?.(answer)
    return answer
  }

  pageScrollTo() {}

  async showActionSheet(sheet) {
    const { tapIndex } = await this.showModal(sheet)
    if (tapIndex === undefined) throw { errMsg: 'showActionSheet:fail cancel' }
    return { tapIndex }
  }

  async requestSubscribeMessage({ tmplIds }) {
    if (!this.tapping) throw { errMsg: 'requestSubscribeMessage:fail can only be invoked by user TAP gesture.' }
    this.subscriptions.push(...tmplIds)
    if (this.subscription === 'off') throw { errCode: 20004, errMsg: 'requestSubscribeMessage:fail The main switch is switched off' }
    return { [tmplIds[0]]: this.subscription }
  }

  addPhoneCalendar = async (event) => this.calendar?.push(event) ?? Promise.reject({ errMsg: 'addPhoneCalendar:fail auth deny' })
  addPhoneRepeatCalendar = this.addPhoneCalendar

  request(options) {
    const controller = new AbortController()
    const listeners = []
    this.requests.push(options)
    this.exchange(options, controller.signal, listeners).then(options.success, (error) =>
      options.fail({ errMsg: `request:fail ${error.message}` }),
    )
    const abort = () => controller.abort()
    return this.chunkSize ? { abort, onChunkReceived: (listener) => listeners.push(listener) } : { abort }
  }

  /** Returns the requests whose address has this in it. */
  sent(part) {
    return this.requests.filter(({ url }) => url.includes(part))
  }

  async exchange(options, signal, listeners) {
    const { url, method, header: headers, data: body } = options
    const at = this.faults.findIndex(({ on }) => url.includes(on))
    const fault = at < 0 ? {} : this.faults.splice(at, 1)[0]
    if (fault.offline) throw new Error('offline')
    const answered = fault.response ?? fetch(url, { method, headers, body, signal })
    await fault.dropAt?.then(() => Promise.reject(new Error('interrupted')))
    const response = await answered
    const head = { statusCode: response.status, header: Object.fromEntries(response.headers) }

    if (options.enableChunked && this.chunkSize && !fault.lost) {
      if (response.ok || !this.dropsRefusals) await this.pour(response.body, fault.cutAt ?? Infinity, listeners)
      return { ...head, data: '' }
    }
    const bytes = await response.arrayBuffer()
    if (fault.lost) throw new Error('timeout')
    return { ...head, data: options.responseType === 'arraybuffer' ? bytes : jsonOrText(Buffer.from(bytes).toString()) }
  }

  async pour(body, room, listeners) {
    for await (const part of body) {
      const bytes = part.subarray(0, room)
      for (let i = 0; i < bytes.length; i += this.chunkSize) {
        for (const listener of listeners) listener({ data: bytes.slice(i, i + this.chunkSize).buffer })
      }
      if ((room -= bytes.length) === 0) return
    }
  }
}

function jsonOrText(text) {
  try {
    return JSON.parse(text)
  } catch (_) {
    return text
  }
}

/**
 * Starts the client on a new owner's phone.
 * @param {string} baseUrl
 */
function newPhone(baseUrl) {
  globalThis.wx = new Wx()
  require('../../src').init({ baseUrl })
}

/**
 * Waits for a condition to hold.
 * @param {() => unknown} holds
 */
async function until(holds) {
  for (const deadline = globalThis.performance.now() + 15000; !(await holds()); await sleep(10)) {
    assert.ok(globalThis.performance.now() < deadline, `never held: ${holds}`)
  }
}

/** Returns a promise with the function that fulfils it. */
function gate() {
  let open
  const opened = new Promise((resolve) => (open = resolve))
  return { opened, open }
}

module.exports = { gate, newPhone, until }
