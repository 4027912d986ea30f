/** @import { CheckinResult, Failure, NewCheckin } from 'petlore-client' */

const cloud = require('petlore-client')
const { toast } = require('../../feedback')
const { askForPush } = require('../../push')

const SLIDER_START = 80

/** @type {WeakMap<object, Promise<void>>} each page's latest request for a push grant */
const grants = new WeakMap()

/** @param {string} weight as it was typed */
async function standsBy(weight) {
  const { confirm } = await wx.showModal({ title: `体重真的是 ${weight} 吗？`, content: '请看看小数点和单位。', confirmText: '没错', cancelText: '改一下' })
  return confirm
}

Component({
  properties: { petId: String },
  data: { date: '', today: '', start: SLIDER_START, scored: false, unit: 'kg', subscribed: false, noPush: '', result: /** @type {CheckinResult | null} */ (null) },

  methods: {
    onLoad() {
      const loaded = Promise.all([cloud.me.today({ limit: 1 }), cloud.me.get()])
      loaded.then(([{ date }, { weightUnit = 'kg' }]) => this.setData({ date, today: date, unit: weightUnit }), toast)
    },

    /** The button's tap asks for the grant, since WeChat refuses to from the form's submit. */
    allowPush() {
      grants.set(this, askForPush(this).then((subscribed) => this.setData({ subscribed })))
    },

    /** @param {WechatMiniprogram.CustomEvent<{ value: string }>} event */
    chooseDay({ detail }) {
      this.setData({ date: detail.value, result: null })
    },

    score() {
      this.setData({ scored: true })
    },

    /** @param {WechatMiniprogram.CustomEvent<{ value: NewCheckin }>} event */
    async submit({ detail }) {
      const { score, appetite, weight, weightUnit, note } = detail.value
      // What was left alone is not sent, so it cannot erase what the day already has.
      const entry = {
        score: this.data.scored || score !== SLIDER_START ? score : undefined,
        appetite: appetite || undefined, weight: weight || undefined, weightUnit, note: note || undefined,
      }
      this.setData({ result: null })
      try {
        await grants.get(this) // so that an alert raised by this very check-in can use it
        this.setData({ result: await this.save(entry) })
      } catch (error) {
        toast(error)
      }
    },

    /** @param {NewCheckin} entry */
    async save(entry) {
      const pet = cloud.pet(this.data.petId)
      const date = this.data.date || (await cloud.me.today({ limit: 1 })).date
      try {
        return await pet.checkIn(date, entry)
      } catch (error) {
        if (/** @type {Failure} */ (error).code !== 'confirmation_required') throw error
        return (await standsBy(String(entry.weight))) ? pet.checkIn(date, entry, { confirm: true }) : null
      }
    },
  },
})
