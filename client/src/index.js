// Stands in for wx.cloud. The contract of each export is in ../types/index.d.ts.

/** @import * as Petlore from '../types' */
/** @import { Invocation } from './functions' */

const { Connection } = require('./connection')
const { obtainConsent, obtainSharing } = require('./consent')
const { Failure } = require('./failure')
const { deliver, invoke } = require('./functions')
const { readPhoto, readSpeech } = require('./media')
const { addToCalendar, requestPush } = require('./phone')
const { meRecords, petRecords, petsRecords } = require('./records')
const { stream } = require('./stream')

/** @type {Connection | undefined} */
let connection
/** @type {Promise<boolean> | undefined} */
let consenting

function connect() {
  if (!connection) throw new Failure('invalid', 'call init({ baseUrl }) first')
  return connection
}

const me = meRecords(connect)

/** @type {typeof Petlore} */
const cloud = {
  init(options) {
    connection = new Connection(options)
  },

  /**
   * @param {Invocation & Petlore.Callbacks<any>} options
   * @returns {any} a promise or nothing, as the overloads say
   */
  callFunction: (options) => deliver(invoke(connect, options), options),
  streamFunction: (options) => stream(connect, options),

  me,
  slots: () => connect().call({ method: 'GET', path: '/slots', repeatable: true }),
  pets: petsRecords(connect),
  pet: (id) => petRecords(connect, id),

  requestPush,
  addToCalendar,
  readPhoto,
  readSpeech,

  askToShareCorrections: () => obtainSharing(me),

  async ensureConsent({ ask } = {}) {
    if (consenting) return consenting
    try {
      return await (consenting = obtainConsent(me, ask))
    } finally {
      consenting = undefined
    }
  },

  async pageUrl() {
    await me.get() // replaces a token that no longer works, which the page cannot do
    const { baseUrl, sessions } = connect()
    return `${baseUrl}/#token=${await sessions.token()}`
  },
}

module.exports = cloud
