// Asking for one more WeChat message.

const cloud = require('petlore-client')
const config = require('./config')
const { explain } = require('./feedback')

/**
 * Call this first in a bindtap handler. The page's `noPush` says why, if WeChat would not ask.
 * @param {{ setData(data: { noPush: string }): void }} page
 */
function askForPush(page) {
  page.setData({ noPush: '' })
  return cloud.requestPush(config.templateId, { onFail: (failure) => page.setData({ noPush: explain(failure) }) })
}

module.exports = { askForPush }
