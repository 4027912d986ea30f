// A write to the record: the question that it may raise, and its receipt.

/** @import { Failure, Receipt, Urgent } from 'petlore-client' */

const cloud = require('petlore-client')
const { toast } = require('./feedback')

/** @typedef {{ receipt: Receipt, urgent?: Urgent | null }} Outcome */

/**
 * Lets the owner choose among some answers, and gives the index of theirs unless they back out.
 * @param {string} alertText
 * @param {string[]} itemList
 */
const choose = (alertText, itemList) => wx.showActionSheet({ alertText, itemList }).then(({ tapIndex }) => tapIndex, () => undefined)

/**
 * Makes a write. If the server has a question, the owner is asked it first.
 * @template T
 * @param {(answers: { confirm?: boolean, both?: boolean }) => Promise<T>} write
 * @returns {Promise<T | undefined>} nothing if they backed out
 */
async function asking(write) {
  try {
    return await write({})
  } catch (error) {
    const { code, reason, text = '' } = /** @type {Failure} */ (error)
    if (code !== 'confirmation_required') throw error
    const { confirm } = await wx.showModal({ title: '先确认一下', content: text, confirmText: reason ? '确定' : '去选择' })
    if (reason || !confirm) return confirm ? write({ confirm }) : undefined
    const answer = await choose('', ['两次都要给', '只留新的'])
    return answer === undefined ? undefined : write(answer === 0 ? { both: true } : { confirm })
  }
}

/**
 * Shows what came of a write in the page's receipt.wxml, and then the record as it stands,
 * which after a conflict has someone else's change.
 * @param {{ setData(data: { outcome: Outcome | null }): void, refresh(): Promise<void> }} page
 * @param {Promise<Outcome | undefined>} write
 */
async function report(page, write) {
  await write.then((done) => done && page.setData({ outcome: { receipt: done.receipt, urgent: done.urgent || null } }), toast)
  await page.refresh().catch(toast)
}

/**
 * Accepts or turns down a memory that waits for the owner's word, unless someone already has.
 * @param {string | undefined} petId
 * @param {string} memoryId
 * @param {boolean} yes
 */
async function settle(petId, memoryId, yes) {
  const records = petId ? cloud.pet(petId) : cloud.me
  const memory = await records.memory(memoryId)
  if (memory.status !== 'pending') throw Object.assign(new Error('not pending'), { text: '这个问题已经有人回答过了' })
  return yes ? records.confirmMemory(memory) : records.deleteMemory(memory, { confirm: true })
}

module.exports = { asking, choose, report, settle }
