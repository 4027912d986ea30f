// One HTTP exchange over wx.request.

const { Failure } = require('./failure')

/**
 * @typedef {object} Request
 * @property {'GET' | 'POST' | 'PUT' | 'DELETE'} method
 * @property {string} url
 * @property {string} [body] JSON
 * @property {string} [token]
 */

/** @typedef {{ statusCode: number, header: Record<string, string> }} Head */

const TIMEOUT_MS = 35000 // API Gateway gives up after 29 s

/**
 * Returns the part of wx.request's options that every exchange shares.
 * @param {Request} request
 */
function optionsFor({ method, url, body, token }) {
  const header = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) }
  return { method, url, header, data: body, timeout: TIMEOUT_MS }
}

/**
 * Sends a request and returns the JSON of its answer.
 * @param {Request} request
 * @returns {Promise<any>}
 */
function send(request) {
  return new Promise((resolve, reject) => {
    wx.request({
      ...optionsFor(request),
      success(response) {
        if (succeeded(response) && typeof response.data === 'object') resolve(response.data)
        else reject(refusal(response, response.data))
      },
      fail: ({ errMsg }) => reject(new Failure('network', errMsg)),
    })
  })
}

/** @param {Head} head */
function succeeded({ statusCode }) {
  return statusCode >= 200 && statusCode < 300
}

/**
 * Describes an answer that is no result: Petlore's problem, or a gateway's own page.
 * @param {Head} head
 * @param {any} body
 */
function refusal({ statusCode: status, header }, body) {
  const name = Object.keys(header).find((key) => key.toLowerCase() === 'retry-after')
  const response = { status, retryAfter: (name && Number(header[name])) || undefined }
  if (body && body.code && body.detail) return new Failure(body.code, body.detail, { ...body, ...response })
  const detail = `the answer (HTTP ${status}) is not from Petlore; check baseUrl and the gateway`
  return new Failure('bad_response', detail, response)
}

module.exports = { optionsFor, refusal, send, succeeded }
