// Cloud functions, in the shapes of wx.cloud.callFunction.

/** @import { CallResult, Callbacks } from '../types' */
/** @import { Call, Connection } from './connection' */

const { segment } = require('./connection')

/** @typedef {{ name: string, data?: { requestId?: string } }} Invocation */

// These do nothing twice for one requestId, or read each message once, or only read.
const REPEATABLE = ['askVet', 'askTrainer', 'sendSubscribeMessage', 'extractMemory', 'summarizeHistory', 'analyzeCheckinTrend']

/**
 * Returns the call for an invocation, with the one requestId that all its attempts share.
 * @param {Invocation} invocation
 * @returns {Call & { data: { requestId: string } }}
 */
function prepare({ name, data }) {
  const requestId = (data && data.requestId) || newRequestId()
  return {
    method: 'POST',
    path: `/functions/${segment('name', name)}`,
    data: { ...data, requestId },
    repeatable: REPEATABLE.includes(name),
  }
}

/** It need only differ from the same owner's other ids of the day, so it is no secret. */
function newRequestId() {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`
}

/**
 * @template T
 * @param {T} result
 * @param {string} requestID
 * @returns {CallResult<T>}
 */
function success(result, requestID) {
  return { result, errMsg: 'cloud.callFunction:ok', requestID }
}

/**
 * @param {() => Connection} connect
 * @param {Invocation} invocation
 */
async function invoke(connect, invocation) {
  const call = prepare(invocation)
  const result = await (invocation.name === 'login' ? connect().sessions.renew() : connect().call(call))
  return success(result, call.data.requestId)
}

/**
 * Returns the promise of an outcome or, as cloud-dev does when there is any
 * callback, gives the outcome to the callbacks and returns nothing.
 * @template T
 * @param {Promise<CallResult<T>>} outcome
 * @param {Callbacks<T>} callbacks
 */
function deliver(outcome, { success, fail, complete }) {
  if (!success && !fail && !complete) return outcome
  outcome.then(success, fail || (() => {}))
  if (complete) outcome.then(complete, complete)
  return undefined
}

module.exports = { deliver, invoke, newRequestId, prepare, success }
