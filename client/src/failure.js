/** @import { ErrorCode, Failure as Shape, Urgent } from '../types' */

const NO_STATUS = -1

/**
 * Why a call failed: cloud-dev's errCode and errMsg, with Petlore's problem beside them.
 * @implements {Shape}
 */
class Failure extends Error {
  /**
   * @param {ErrorCode} code
   * @param {string} detail
   * @param {{ status?: number, retryAfter?: number, urgent?: Urgent, field?: string, reason?: string, text?: string }} [response]
   */
  constructor(code, detail, { status = NO_STATUS, retryAfter, urgent, field, reason, text } = {}) {
    super(detail)
    this.errCode = status
    this.errMsg = `cloud.callFunction:fail ${detail}`
    this.code = code
    this.detail = detail
    this.field = field
    this.reason = reason
    this.text = text
    this.retryAfter = retryAfter
    this.urgent = urgent
  }
}

module.exports = { Failure }
