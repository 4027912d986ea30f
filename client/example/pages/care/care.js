/** @import { Medicine, PetRecords, Series, SlotForm, SlotValue } from 'petlore-client' */
/** @import { Outcome } from '../../record' */

const cloud = require('petlore-client')
const { toast } = require('../../feedback')
const { asking, report } = require('../../record')
const { fieldsOf, kindsOf, typedOf, valueOf } = require('./fields')

Component({
  properties: { petId: String },
  data: {
    medicines: /** @type {Medicine[]} */ ([]),
    series: /** @type {Series[]} */ ([]),
    forms: /** @type {SlotForm[]} */ ([]),
    chosen: 0,
    fields: /** @type {ReturnType<typeof fieldsOf>} */ ([]),
    kinds: /** @type {ReturnType<typeof kindsOf>} */ ([]),
    offersNone: false,
    mayEdit: false,
    outcome: /** @type {Outcome | null} */ (null),
    typed: /** @type {Record<string, string>} */ ({}),
  },

  methods: {
    onLoad() {
      cloud.slots().then(({ items }) => {
        const forms = items.filter(({ worded, slot }) => worded && slot !== 'deceased')
        this.setData({ forms })
        this.choose(forms.findIndex(({ slot }) => slot === 'medication'))
      }, toast)
    },

    onShow() {
      this.refresh().catch(toast)
    },

    async refresh() {
      const pet = cloud.pet(this.data.petId)
      const [medicines, series, { role }] = await Promise.all([pet.medicines(), pet.measurements(), pet.get()])
      this.setData({ medicines: medicines.items, series: series.items, mayEdit: role !== 'viewer' })
    },

    /** @param {(pet: PetRecords) => Promise<Outcome | undefined>} change */
    apply(change) {
      report(this, change(cloud.pet(this.data.petId)))
    },

    /** @param {WechatMiniprogram.BaseEvent<{}, { token: string }>} event */
    undo({ currentTarget }) {
      report(this, cloud.me.undo(currentTarget.dataset.token))
    },

    /** @param {number} chosen */
    choose(chosen) {
      const form = this.data.forms[chosen]
      this.setData({ chosen, fields: fieldsOf(form), kinds: kindsOf(form), offersNone: form.parts.includes('none'), typed: {} })
    },

    /** A prescription is whole, so the form starts from the one in force. @param {WechatMiniprogram.BaseEvent<{}, { medicine: Medicine }>} event */
    changeDose({ currentTarget }) {
      this.choose(this.data.forms.findIndex(({ slot }) => slot === 'medication'))
      this.setData({ typed: typedOf(currentTarget.dataset.medicine.memory) })
      wx.pageScrollTo({ selector: '.what' })
    },

    /** @param {WechatMiniprogram.PickerChange} event */
    onSlot({ detail }) {
      this.choose(Number(detail.value))
    },

    /** @param {WechatMiniprogram.CustomEvent<{ value: string }, {}, { part: string }>} event */
    onPart({ currentTarget, detail }) {
      this.setData({ typed: { ...this.data.typed, [currentTarget.dataset.part]: detail.value } })
    },

    /** @param {WechatMiniprogram.BaseEvent<{}, { part: string }>} event */
    clear({ currentTarget }) {
      this.setData({ typed: { ...this.data.typed, [currentTarget.dataset.part]: '' } })
    },

    save() {
      this.add((form) => valueOf(form, this.data.typed))
    },

    none() {
      this.add(() => ({ none: true }))
    },

    /** A medicine that is already taken gets the new dose, and keeps the old in its history. @param {(form: SlotForm) => SlotValue} value */
    add(value) {
      const form = this.data.forms[this.data.chosen]
      this.apply(async (pet) => {
        if (!(await cloud.ensureConsent())) return undefined
        const { from: date, note } = this.data.typed
        const added = await asking((answers) => pet.addMemory({ slot: form.slot, value: value(form), date, note }, answers))
        if (!added) return undefined
        if (form.parts.includes('due') && !(added.value && (added.value.date || added.value.none))) wx.showToast({ title: '没有日期就不能提醒', icon: 'none' })
        this.setData({ typed: {} })
        return added
      })
    },

    /** @param {WechatMiniprogram.BaseEvent<{}, { medicine: Medicine }>} event */
    async stop({ currentTarget }) {
      const { name, memory } = currentTarget.dataset.medicine
      const { confirm } = await wx.showModal({ title: `停用${name}？`, content: '它的提醒也会结束。', confirmText: '停药' })
      if (confirm) this.apply((pet) => pet.stopMedicine(memory, { confirm }))
    },

    /** @param {WechatMiniprogram.BaseEvent<{}, { id: string }>} event */
    async remove({ currentTarget }) {
      const { confirm } = await wx.showModal({ title: '删除这次记录？', confirmText: '删除' })
      if (confirm) this.apply((pet) => pet.deleteMemory({ id: currentTarget.dataset.id }, { confirm }))
    },
  },
})
