// The owner's token: stored between launches, and fetched once however many calls wait for it.

/** @import { Options, Session } from '../types' */

const { Failure } = require('./failure')
const { send } = require('./http')

const RENEW_WITHIN_MS = 60 * 60 * 1000 // long enough for a visit to the owner's page

class Sessions {
  /** @param {Options} options */
  constructor(options) {
    this.options = options
    this.key = `petlore:${options.baseUrl}:${options.devUser || ''}`
    /** @type {Session | undefined} */
    this.held = quietly(() => wx.getStorageSync(this.key))
    /** @type {Promise<Session> | undefined} */
    this.pending = undefined
  }

  /** Returns a token that is not about to expire. */
  async token() {
    const { held } = this
    if (held && Date.parse(held.expiresAt) - Date.now() > RENEW_WITHIN_MS) return held.token
    return (await this.renew()).token
  }

  /** Logs in, or joins the login under way. */
  async renew() {
    if (this.pending) return this.pending
    try {
      const session = await (this.pending = this.logIn())
      this.held = session
      quietly(() => wx.setStorageSync(this.key, session))
      return session
    } finally {
      this.pending = undefined
    }
  }

  /**
   * Drops a token that the server refused, unless another call has already replaced it.
   * @param {string} token
   */
  drop(token) {
    if (!this.held || this.held.token !== token) return
    this.held = undefined
    quietly(() => wx.removeStorageSync(this.key))
  }

  /** @returns {Promise<Session>} */
  async logIn() {
    const { baseUrl, devUser } = this.options
    const code = devUser ? `dev:${devUser}` : await loginCode()
    return send({ method: 'POST', url: `${baseUrl}/functions/login`, body: JSON.stringify({ code }) })
  }
}

/** @returns {Promise<string>} */
function loginCode() {
  return new Promise((resolve, reject) => {
    wx.login({
      success: ({ code }) => resolve(code),
      fail: ({ errMsg }) => reject(new Failure('network', errMsg)),
    })
  })
}

/**
 * Runs a storage call. Full or broken storage costs only a login at the next launch.
 * @template T
 * @param {() => T} use
 */
function quietly(use) {
  try {
    return use()
  } catch (_) {
    return undefined
  }
}

module.exports = { Sessions }
