// Server-sent events out of chunks of bytes.
//
// A phone has no TextDecoder, but decodeURIComponent reads UTF-8. So bytes are kept
// percent-encoded and decoded a line at a time: a line never ends inside a character.

const LINE_END = /(?:%0d)?%0a/

/** @typedef {{ name: string, data: string }} ServerEvent */

/** @param {ArrayBuffer} bytes */
function percentEncode(bytes) {
  return Array.from(new Uint8Array(bytes), (byte) => `%${byte.toString(16).padStart(2, '0')}`).join('')
}

/**
 * Returns a function that takes each percent-encoded chunk and returns the events
 * it completes. That function throws a URIError at a line that is not UTF-8.
 * @returns {(chunk: string) => ServerEvent[]}
 */
function eventReader() {
  let unfinished = ''
  let name = ''
  /** @type {string[]} */
  let data = []
  return (chunk) => {
    const lines = (unfinished + chunk).split(LINE_END)
    unfinished = lines.pop() || ''
    const events = []
    for (const line of lines.map(decodeURIComponent)) {
      if (line.startsWith('event:')) name = line.replace(/^event: ?/, '')
      if (line.startsWith('data:')) data.push(line.replace(/^data: ?/, ''))
      if (line !== '') continue
      if (data.length > 0) events.push({ name, data: data.join('\n') })
      name = ''
      data = []
    }
    return events
  }
}

module.exports = { eventReader, percentEncode }
