// The two ways that a reminder reaches an owner whose mini program is closed.

/** @import { Reminder } from '../types' */

const { Failure } = require('./failure')

const LAST_MONTHLY_DAY = 28 // that WeChat's calendar takes
const SWITCHED_OFF = 20004 // all subscription messages, in the mini program's settings

/**
 * @param {string} templateId
 * @param {{ onFail?: (failure: Failure) => void }} [options]
 */
async function requestPush(templateId, { onFail } = {}) {
  if (!templateId) return false
  try {
    return (await wx.requestSubscribeMessage({ tmplIds: [templateId] }))[templateId] === 'accept'
  } catch (error) {
    const { errCode, errMsg } = /** @type {{ errCode?: number, errMsg: string }} */ (error)
    if (onFail) onFail(new Failure(errCode === SWITCHED_OFF ? 'push_off' : 'push_failed', errMsg))
    return false // messages still reach the inbox
  }
}

/**
 * Returns WeChat's name for a reminder's interval, if it has one.
 * @param {Reminder} reminder
 * @returns {WechatMiniprogram.AddPhoneRepeatCalendarOption['repeatInterval']}
 */
function intervalOf({ everyDays, everyMonths, date }) {
  if (everyDays === 1) return 'day'
  if (everyDays === 7) return 'week'
  if (everyMonths === 1 && Number(date.slice(-2)) <= LAST_MONTHLY_DAY) return 'month'
  if (everyMonths === 12 && !date.endsWith('02-29')) return 'year'
  return undefined
}

/**
 * @param {Reminder} reminder
 * @param {string} title
 * @returns {Promise<'all' | 'next'>}
 */
async function addToCalendar(reminder, title = reminder.label) {
  const { next, times, lastDay, everyDays, everyMonths } = reminder
  if (!next) throw new Failure('invalid', 'the reminder is paused or over')
  const [, day, nextTime, offset] = /^(.{10})T(.{5}):00(.+)$/.exec(next) || []
  const seconds = (/** @type {string} */ date, /** @type {string} */ time) => Date.parse(`${date}T${time}:00${offset}`) / 1000
  const repeatInterval = intervalOf(reminder)
  try {
    for (const time of times) {
      const event = { title, startTime: seconds(day, time), alarm: true }
      if (repeatInterval) await wx.addPhoneRepeatCalendar({ ...event, repeatInterval, ...(lastDay && { repeatEndTime: seconds(lastDay, '23:59') }) })
      else if (time >= nextTime) await wx.addPhoneCalendar(event)
    }
  } catch (error) {
    throw new Failure('calendar_refused', /** @type {WechatMiniprogram.GeneralCallbackResult} */ (error).errMsg)
  }
  return repeatInterval || !(everyDays || everyMonths) ? 'all' : 'next'
}

module.exports = { addToCalendar, requestPush }
