/** @import { Mark, Notification, Occurrence, OnHand, Pet, Reminder } from 'petlore-client' */
/** @import { Outcome } from '../../record' */

const cloud = require('petlore-client')
const { give } = require('../../doses')
const { toast } = require('../../feedback')
const { askForPush } = require('../../push')
const { asking, choose, report, settle } = require('../../record')

const ALL = { limit: 200 }
const CATCH_UP_MS = 30000
const MINUTE_MS = 60000
const DAY_MS = 24 * 60 * MINUTE_MS
const DELAYS = [30, 60, 120] // minutes
const WEEKDAYS = { mon: '一', tue: '二', wed: '三', thu: '四', fri: '五', sat: '六', sun: '日' }
const REPEATS = [
  { label: '每天', interval: { everyDays: 1 } },
  { label: '每周', interval: { everyDays: 7 } },
  { label: '每月', interval: { everyMonths: 1 } },
  { label: '仅一次', interval: {} },
]

/** @param {Reminder} reminder */
function when({ next, times, everyDays, weekdays, everyMonths }) {
  const days = weekdays && `每周${weekdays.map((day) => WEEKDAYS[day]).join('、')}，`
  const every = days || (everyDays ? `每 ${everyDays} 天，` : everyMonths ? `每 ${everyMonths} 个月，` : '')
  return `${every}${times.join('、')}，下次 ${String(next).slice(0, 10)}`
}

const clockOf = (time = '') => time.slice(11, 16)

/** @param {Occurrence} occurrence */
const traces = ({ takenBack = [] }) => takenBack.map(({ markedBy, markedAt, by, at }) => `${markedBy} ${clockOf(markedAt)} 标记过，${by} ${clockOf(at)} 撤回`).join('；')

/** @param {OnHand} medicine */
function sinceLast({ last }) {
  if (!last) return '最近两周没有给过'
  const minutes = Math.max(Math.floor((Date.now() - Date.parse(String(last.at))) / MINUTE_MS), 0)
  return `上次 ${Math.floor(minutes / 60)} 小时 ${minutes % 60} 分前，${last.by || '家人'}给的`
}

/** Whoever gives the next dose must know of it, whoever entered it. @param {Notification} entry */
const isEmergency = ({ kind, withdrawn, createdAt }) => ['dangerous_reading', 'doubled_dose'].includes(kind) && !withdrawn && Date.now() - Date.parse(createdAt) < DAY_MS

/** @type {WeakMap<object, number>} the timer of each page that is showing */
const timers = new WeakMap()

/** @param {string} title */
function say(title) {
  wx.showToast({ title, icon: 'none' })
}

Component({
  data: {
    pets: /** @type {Pet[]} */ ([]),
    emergencies: /** @type {Notification[]} */ ([]),
    occurrences: /** @type {Occurrence[]} */ ([]),
    onHand: /** @type {(OnHand & { requestId: string })[]} */ ([]),
    outcome: /** @type {Outcome | null} */ (null),
    reminders: /** @type {(Reminder & { petName?: string })[]} */ ([]),
    repeats: REPEATS,
    noPush: '',
    form: { pet: 0, text: '', repeat: 0, date: '', time: '08:00' },
  },

  methods: {
    /** Someone else may give a dose, or the day may end, while the page lies open. */
    onShow() {
      this.refresh().catch(toast)
      timers.set(this, setInterval(() => this.refresh().catch(toast), CATCH_UP_MS))
    },

    onHide() {
      clearInterval(Number(timers.get(this)))
    },

    onUnload() {
      this.onHide()
    },

    async refresh() {
      const [{ items: pets }, today, inbox] = await Promise.all([cloud.pets.list(), cloud.me.today(ALL), cloud.me.notifications(ALL)])
      const lists = await Promise.all(pets.map(({ id }) => cloud.pet(id).reminders(ALL)))
      const about = new Map(pets.map(({ id, name, role }) => [id, { petName: name, mayEdit: role !== 'viewer' }]))
      const reminders = /** @type {Reminder[]} */ ([]).concat(...lists.map(({ items }) => items)).filter(({ state }) => state !== 'over')
      this.setData({
        pets: pets.filter(({ deceased, role }) => !deceased && role !== 'viewer'),
        emergencies: inbox.items.filter(isEmergency),
        occurrences: today.items.map((each) => ({ ...each, key: (each.reminderId || each.memoryId) + each.due, time: clockOf(each.due), traces: traces(each), ...about.get(each.petId) })),
        onHand: today.onHand.map((each) => ({ ...each, since: sinceLast(each), requestId: `${Date.now()}-${Math.random()}`, ...about.get(each.petId) })),
        reminders: reminders.map((each) => ({ ...each, when: when(each), ...about.get(each.petId) })),
      })
    },

    /** @param {WechatMiniprogram.BaseEvent<{}, { token: string }>} event */
    undo({ currentTarget }) {
      report(this, cloud.me.undo(currentTarget.dataset.token))
    },

    /** @param {WechatMiniprogram.TouchEvent<{}, {}, { index: number, status: Mark }>} event */
    mark({ currentTarget: { dataset: { index, status } } }) {
      askForPush(this) // for the next dose; this one is saved whatever the answer
      const occurrence = this.data.occurrences[index]
      report(this, status === 'done' ? give(occurrence) : cloud.pet(occurrence.petId).mark(occurrence, status, { version: occurrence.version }))
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    async putOff({ currentTarget }) {
      askForPush(this)
      const occurrence = this.data.occurrences[currentTarget.dataset.index]
      const chosen = await choose('只推迟这一次', DELAYS.map((minutes) => `${minutes} 分钟`))
      if (chosen === undefined) return
      const to = new Date(Math.max(Date.now(), Date.parse(occurrence.due)) + DELAYS[chosen] * MINUTE_MS)
      await report(this, cloud.pet(occurrence.petId).putOff(occurrence, to.toISOString()))
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    async annotate({ currentTarget }) {
      const marked = this.data.occurrences[currentTarget.dataset.index]
      const { confirm, content: note } = await wx.showModal({ title: '备注', editable: true, content: marked.note, placeholderText: '比如：吐出来一半' })
      if (confirm && note) await report(this, cloud.pet(marked.petId).mark(marked, marked.status, { version: marked.version, note }))
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    giveNow({ currentTarget }) {
      const { petId, memoryId, requestId } = this.data.onHand[currentTarget.dataset.index]
      report(this, asking(({ confirm }) => cloud.pet(petId).logDose(memoryId, { requestId, confirm })))
    },

    /** @param {WechatMiniprogram.TouchEvent<{}, {}, { pet: string, id: string, yes?: boolean }>} event */
    answer({ currentTarget: { dataset } }) {
      report(this, settle(dataset.pet, dataset.id, Boolean(dataset.yes)))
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
      await report(this, added)
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    async remove({ currentTarget }) {
      const { id, petId, label } = this.data.reminders[currentTarget.dataset.index]
      const { confirm } = await wx.showModal({ title: '删除提醒？', content: `${label}\n已加入日历的，请到日历里删除。` })
      if (confirm) await report(this, cloud.pet(petId).deleteReminder(id))
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    toCalendar({ currentTarget }) {
      // With the dose only where doses differ: the calendar would go on showing it after a change.
      const reminder = this.data.reminders[currentTarget.dataset.index]
      const varies = new Set(reminder.ahead.map(({ label }) => label)).size > 1
      cloud.addToCalendar(reminder, (label) => `${reminder.petName}：${varies ? label : reminder.text}`)
        .then((added) => say(added === 'all' ? '已加入日历' : '日历不支持这种重复，只加了下一次'), toast)
    },
  },
})
