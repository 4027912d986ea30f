// An advisor's reply, as it is written.

/** @import { Answer, StreamOptions, StreamTask } from '../types' */
/** @import { Connection } from './connection' */
/** @import { Head, Request } from './http' */

const { eventReader, percentEncode } = require('./events')
const { Failure } = require('./failure')
const { prepare, success } = require('./functions')
const { optionsFor, refusal, send, succeeded } = require('./http')

const TIMEOUT_MS = 120000 // the server ends a stream after 100 s

/**
 * @param {() => Connection} connect
 * @param {StreamOptions} options
 * @returns {StreamTask}
 */
function stream(connect, options) {
  let aborted = false
  /** @type {Attempt | undefined} */
  let attempt

  /** @param {Request} request */
  const streamed = (request) =>
    new Promise((resolve, reject) => {
      if (aborted) reject(abortion())
      else attempt = new Attempt(request, options, { resolve, reject })
    })
  /** @param {Request} request */
  const whole = async (request) => {
    if (aborted) throw abortion()
    /** @type {Answer} */
    const answer = await send(request)
    if (!aborted && answer.urgent && options.onUrgent) options.onUrgent(answer.urgent)
    if (!aborted && options.onDelta) options.onDelta(answer.reply)
    for (const receipt of answer.receipts) if (!aborted && options.onReceipt) options.onReceipt(receipt)
    return answer
  }
  const run = async () => {
    const call = prepare(options)
    return success(await connect().stream(call, { streamed, whole }), call.data.requestId)
  }

  let abort = () => {}
  /** @type {StreamTask['done']} */
  const done = new Promise((resolve, reject) => {
    run().then(resolve, reject)
    abort = () => {
      aborted = true
      done.catch(() => {}) // whoever aborts need not also listen for it
      reject(abortion())
      if (attempt) attempt.fail(abortion())
    }
  })
  return { done, abort }
}

function abortion() {
  return new Failure('aborted', 'the call was aborted')
}

/** One request for a stream. */
class Attempt {
  /**
   * @param {Request} request
   * @param {StreamOptions} listeners
   * @param {{ resolve(answer: Answer): void, reject(error: unknown): void }} settle
   */
  constructor(request, listeners, settle) {
    this.listeners = listeners
    this.settle = settle
    this.read = eventReader()
    this.preamble = '' // all that came before the first event, which may be a problem's JSON
    this.started = false
    this.over = false
    this.task = wx.request({
      ...optionsFor(request),
      timeout: TIMEOUT_MS,
      enableChunked: true,
      responseType: 'arraybuffer',
      success: (response) => this.end(response, /** @type {ArrayBuffer} */ (response.data)),
      fail: ({ errMsg }) => this.fail(this.interruption(errMsg)),
    })
    if (this.task.onChunkReceived) this.task.onChunkReceived(({ data }) => this.take(data))
  }

  /** @param {ArrayBuffer} bytes */
  take(bytes) {
    const chunk = percentEncode(bytes)
    if (!this.started) this.preamble += chunk
    try {
      for (const { name, data } of this.parse(chunk)) {
        if (!this.over) this.dispatch(name, data)
      }
    } catch (error) {
      this.fail(error)
    }
  }

  /**
   * @param {string} chunk
   * @returns {{ name: string, data: any }[]}
   */
  parse(chunk) {
    try {
      return this.read(chunk).map(({ name, data }) => ({ name, data: JSON.parse(data) }))
    } catch (_) {
      throw this.interruption('it cannot be read')
    }
  }

  /**
   * @param {string} name
   * @param {any} data
   */
  dispatch(name, data) {
    const { onUrgent, onDelta, onReceipt } = this.listeners
    this.started = true
    if (name === 'urgent' && onUrgent) onUrgent(data)
    if (name === 'delta' && onDelta) onDelta(data.text)
    if (name === 'receipt' && onReceipt) onReceipt(data)
    if (name === 'error') this.fail(this.interruption(data.detail))
    if (name === 'done') {
      this.over = true
      this.settle.resolve(data)
    }
  }

  /**
   * @param {Head} head
   * @param {ArrayBuffer} body
   */
  end(head, body) {
    if (this.preamble === '') this.take(body) // where chunks are unsupported, the events all come now
    if (this.started || (succeeded(head) && this.preamble === '')) this.fail(this.interruption('it ended early'))
    else this.fail(refusal(head, problemIn(this.preamble)))
  }

  /**
   * Once the owner has seen words, starting again would repeat them, so only
   * an interruption before that is a network failure, which is retried.
   * @param {string} cause
   */
  interruption(cause) {
    return new Failure(this.started ? 'stream_broken' : 'network', `the reply broke off: ${cause}`)
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.over) return
    this.over = true
    this.settle.reject(error)
    this.task.abort()
  }
}

/** @param {string} body percent-encoded */
function problemIn(body) {
  try {
    return JSON.parse(decodeURIComponent(body))
  } catch (_) {
    return undefined
  }
}

module.exports = { stream }
