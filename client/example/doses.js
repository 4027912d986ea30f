// Marking a dose as given.

/** @import { OpenDose } from 'petlore-client' */

const cloud = require('petlore-client')
const { asking, choose } = require('./record')

const HOUR_MS = 3600 * 1000
const EARLY_MS = 3 * HOUR_MS // a mark this far ahead is probably a tap on the wrong row
const LATE_MS = HOUR_MS // one this far behind may be for a dose that was given on time

/**
 * Marks it as done, asking first if that is far from its time, or too soon after the last.
 * @param {Omit<OpenDose, 'memoryId'> & { petId: string, text: string, memoryId?: string }} dose
 */
async function give(dose) {
  const { petId, text, due, version, memoryId } = dose
  const [late, time] = [Date.now() - Date.parse(due), due.slice(11, 16)]
  if (-late > EARLY_MS) {
    const content = `现在把“${text}”标为完成，到点就不会再提醒了。`
    if (!(await wx.showModal({ title: `还没到 ${time}`, content, confirmText: '已经做了' })).confirm) return undefined
  }
  const when = late > LATE_MS && memoryId ? await choose('是什么时候给的？', [`按时给的（${time}）`, '刚刚给的']) : 0
  if (when === undefined) return undefined
  const at = when === 1 ? new Date(Date.now()).toISOString() : undefined
  return asking(({ confirm }) => cloud.pet(petId).mark(dose, 'done', { version, at, confirm }))
}

module.exports = { give }
