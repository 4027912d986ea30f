/** @import { Failure, Mark, Occurrence, Pet, Reminder } from 'petlore-client' */

const cloud = require('petlore-client')
const { toast } = require('../../feedback')
const { askForPush } = require('../../push')

const ALL = { limit: 200 }
const EARLY_MS = 3 * 3600 * 1000 // a mark this far ahead is probably a tap on the wrong row
const REPEATS = [
  { label: '每天', interval: { everyDays: 1 } },
  { label: '每周', interval: { everyDays: 7 } },
  { label: '每月', interval: { everyMonths: 1 } },
  { label: '仅一次', interval: {} },
]

/** @param {Reminder} reminder */
function when({ next, times, everyDays, everyMonths }) {
  if (!next) return '已暂停，请在记忆管理里确认是否停药'
  const every = everyDays ? `每 ${everyDays} 天，` : everyMonths ? `每 ${everyMonths} 个月，` : ''
  return `${every}${times.join('、')}，下次 ${next.slice(0, 10)}`
}

/** @param {string} title */
function say(title) {
  wx.showToast({ title, icon: 'none' })
}

Component({
  data: {
    pets: /** @type {Pet[]} */ ([]),
    occurrences: /** @type {Occurrence[]} */ ([]),
    reminders: /** @type {(Reminder & { petName?: string })[]} */ ([]),
    repeats: REPEATS,
    noPush: '',
    form: { pet: 0, text: '', repeat: 0, date: '', time: '08:00' },
  },

  methods: {
    onShow() {
      this.load().catch(toast)
    },

    async load() {
      const [{ items: pets }, today] = await Promise.all([cloud.pets.list(), cloud.me.today(ALL)])
      const lists = await Promise.all(pets.map(({ id }) => cloud.pet(id).reminders(ALL)))
      const about = new Map(pets.map(({ id, name, role }) => [id, { petName: name, mayEdit: role !== 'viewer' }]))
      const reminders = /** @type {Reminder[]} */ ([]).concat(...lists.map(({ items }) => items)).filter(({ state }) => state !== 'over')
      this.setData({
        pets: pets.filter(({ deceased, role }) => !deceased && role !== 'viewer'),
        occurrences: today.items.map((each) => ({ ...each, key: each.reminderId + each.due, time: each.due.slice(11, 16), ...about.get(each.petId) })),
        reminders: reminders.map((each) => ({ ...each, when: when(each), ...about.get(each.petId) })),
      })
    },

    /**
     * Makes a change, and shows the day as it then stands.
     * @param {Promise<unknown>} change
     */
    async apply(change) {
      await change.catch(toast)
      await this.load().catch(toast)
    },

    /** @param {WechatMiniprogram.TouchEvent<{}, {}, { index: number, status: Mark }>} event */
    async mark({ currentTarget: { dataset } }) {
      askForPush(this) // for the next dose; this one is saved whatever the answer
      const occurrence = this.data.occurrences[dataset.index]
      if (dataset.status === 'done' && Date.parse(occurrence.due) - Date.now() > EARLY_MS) {
        const content = `现在把“${occurrence.text}”标为完成，到点就不会再提醒了。`
        if (!(await wx.showModal({ title: `还没到 ${occurrence.due.slice(11, 16)}`, content, confirmText: '已经做了' })).confirm) return
      }
      const marked = cloud.pet(occurrence.petId).mark(occurrence, dataset.status)
      await this.apply(marked.catch((/** @type {Failure} */ error) => (error.code === 'conflict' ? this.tellWho(occurrence) : Promise.reject(error))))
    },

    /**
     * Says who got there first, so that nobody gives a dose twice.
     * @param {Occurrence} occurrence
     */
    async tellWho({ reminderId, due }) {
      const first = (await cloud.me.today(ALL)).items.find((each) => each.reminderId === reminderId && each.due === due)
      say(first && first.by && first.markedAt ? `${first.by}在 ${first.markedAt.slice(11, 16)} 已经标记过了` : '已经有人标记过了')
    },

    /** @param {WechatMiniprogram.CustomEvent<{ value: string }>} event */
    onField({ currentTarget, detail }) {
      this.setData({ [`form.${currentTarget.dataset.field}`]: detail.value })
    },

    async add() {
      const { pet, text, repeat, date, time } = this.data.form
      if (!text.trim()) return
      askForPush(this)
      this.setData({ 'form.text': '' }) // so that a second tap adds no twin
      const added = cloud.pet(this.data.pets[pet].id).addReminder({ text, date, times: [time], ...REPEATS[repeat].interval })
      added.then(({ next }) => (next ? undefined : say('时间已经过了，不会提醒')), () => this.setData({ 'form.text': text }))
      await this.apply(added)
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    async remove({ currentTarget }) {
      const { id, petId, label } = this.data.reminders[currentTarget.dataset.index]
      const { confirm } = await wx.showModal({ title: '删除提醒？', content: `${label}\n已加入日历的，请到日历里删除。` })
      if (confirm) await this.apply(cloud.pet(petId).deleteReminder(id))
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    toCalendar({ currentTarget }) {
      // Without the dose: the calendar would go on showing it after a change.
      const reminder = this.data.reminders[currentTarget.dataset.index]
      cloud.addToCalendar(reminder, `${reminder.petName}：${reminder.text}`)
        .then((added) => say(added === 'all' ? '已加入日历' : '日历不支持这种重复，只加了下一次'), toast)
    },
  },
})
