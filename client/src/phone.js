// The two ways that a reminder reaches an owner whose mini program is closed.

/** @import { Reminder, Stretch } from '../types' */

const { Failure } = require('./failure')

const LAST_MONTHLY_DAY = 28 // that WeChat's calendar takes
const DAY_MS = 86400000
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat']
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
 * Returns WeChat's name for an interval, if it has one.
 * @param {Stretch} stretch
 * @returns {WechatMiniprogram.AddPhoneRepeatCalendarOption['repeatInterval']}
 */
function intervalOf({ everyDays, weekdays, everyMonths, date }) {
  if (everyDays === 1) return 'day'
  if (everyDays === 7 || weekdays) return 'week'
  if (everyMonths === 1 && Number(date.slice(-2)) <= LAST_MONTHLY_DAY) return 'month'
  if (everyMonths === 12 && !date.endsWith('02-29')) return 'year'
  return undefined
}

/**
 * Returns the days on which the calendar's events for a stretch begin: one, or one for each of its weekdays.
 * @param {Stretch} stretch
 * @param {string} from the day on which its reminder is next due
 */
function firstDays({ date, until, everyDays = 1, weekdays }, from) {
  const start = Date.parse(date)
  const skipped = Math.max(Math.ceil((Date.parse(from) - start) / DAY_MS / everyDays), 0) * everyDays
  const first = new Date(start + skipped * DAY_MS)
  const waits = weekdays ? weekdays.map((day) => (WEEKDAYS.indexOf(day) - first.getUTCDay() + 7) % 7) : [0]
  return waits.map((days) => new Date(first.getTime() + days * DAY_MS).toISOString().slice(0, 10)).filter((day) => !until || day <= until)
}

/**
 * @param {Reminder} reminder
 * @param {string | ((label: string) => string)} [title]
 * @returns {Promise<'all' | 'next'>}
 */
async function addToCalendar({ next, ahead }, title = (label) => label) {
  if (!next) throw new Failure('invalid', 'the reminder is over')
  const seconds = (/** @type {string} */ date, /** @type {string} */ time) => Date.parse(`${date}T${time}:00${next.slice(19)}`) / 1000
  try {
    for (const stretch of ahead) {
      const { label, times: [time], until } = stretch
      const repeatInterval = intervalOf(stretch)
      for (const day of firstDays(stretch, next.slice(0, 10))) {
        const event = { title: typeof title === 'string' ? title : title(label), startTime: seconds(day, time), alarm: true }
        if (repeatInterval) await wx.addPhoneRepeatCalendar({ ...event, repeatInterval, ...(until && { repeatEndTime: seconds(until, '23:59') }) })
        else if (`${day}T${time}` >= next.slice(0, 16)) await wx.addPhoneCalendar(event)
      }
    }
  } catch (error) {
    throw new Failure('calendar_refused', /** @type {WechatMiniprogram.GeneralCallbackResult} */ (error).errMsg)
  }
  return ahead.every((stretch) => intervalOf(stretch) || !(stretch.everyDays || stretch.everyMonths)) ? 'all' : 'next'
}

module.exports = { addToCalendar, requestPush }
