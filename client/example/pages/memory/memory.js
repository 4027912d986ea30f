/** @import { Category, Memory, PetRecords, Slot } from 'petlore-client' */
/** @import { Outcome } from '../../record' */

const cloud = require('petlore-client')
const { toast } = require('../../feedback')
const { asking, report } = require('../../record')

/** @typedef {WechatMiniprogram.BaseEvent<{}, { memory: Memory }>} MemoryTap */

/** @type {{ category: Category, label: string }[]} */
const CATEGORIES = [
  { category: 'health', label: '健康' },
  { category: 'diet', label: '饮食' },
  { category: 'behavior', label: '行为' },
  { category: 'events', label: '经历' },
  { category: 'personality', label: '性格' },
]

/** @type {{ [S in Slot]?: string }} */
const SLOTS = { vaccine_date: '疫苗', spayed: '绝育', chronic_disease: '慢性病', allergy: '过敏', diet_brand: '主粮' }

/** @param {PetRecords} pet */
async function allMemories(pet) {
  let page = await pet.memories({ limit: 200 })
  const memories = page.items
  while (page.nextCursor) {
    page = await pet.memories({ limit: 200, cursor: page.nextCursor })
    memories.push(...page.items)
  }
  return memories
}

Component({
  properties: { petId: String },
  data: {
    categories: CATEGORIES,
    groups: /** @type {{ label: string, memories: Memory[] }[]} */ ([]),
    completeness: 0,
    missing: '',
    chosen: 0,
    draft: '',
    mayEdit: false,
    outcome: /** @type {Outcome | null} */ (null),
  },

  methods: {
    onShow() {
      this.refresh().catch(toast)
    },

    async refresh() {
      const pet = cloud.pet(this.data.petId)
      const [memories, { completeness, missing }, { role }] = await Promise.all([allMemories(pet), pet.snapshot(), pet.get()])
      const groups = CATEGORIES.map(({ category, label }) => ({ label, memories: memories.filter((m) => m.category === category) }))
      this.setData({
        groups: groups.filter((group) => group.memories.length > 0),
        completeness,
        mayEdit: role !== 'viewer',
        missing: missing.map((slot) => SLOTS[slot]).join('、'),
      })
    },

    /** @param {(pet: PetRecords) => Promise<Outcome | undefined>} change */
    apply(change) {
      report(this, change(cloud.pet(this.data.petId)))
    },

    /** @param {WechatMiniprogram.BaseEvent<{}, { token: string }>} event */
    undo({ currentTarget }) {
      report(this, cloud.me.undo(currentTarget.dataset.token))
    },

    /** @param {MemoryTap} event */
    confirm({ currentTarget }) {
      this.apply((pet) => pet.confirmMemory(currentTarget.dataset.memory))
    },

    /** @param {MemoryTap} event */
    async edit({ currentTarget }) {
      const { memory } = currentTarget.dataset
      const title = memory.sensitive ? '修改重要记忆，会影响健康建议' : '修改记忆'
      const { confirm, content } = await wx.showModal({ title, editable: true, content: memory.content })
      if (confirm) this.apply((pet) => pet.editMemory(memory, { content }, { confirm: memory.sensitive }))
    },

    /** For an "allergy" that is only a dislike. @param {MemoryTap} event */
    async unslot({ currentTarget }) {
      const { memory } = currentTarget.dataset
      const { confirm, content } = await wx.showModal({ title: '改为普通记录后，它不再是重要记忆', editable: true, content: memory.content })
      if (confirm) this.apply((pet) => pet.editMemory(memory, { slot: '', content }, { confirm }))
    },

    /** @param {MemoryTap} event */
    async remove({ currentTarget }) {
      const { memory } = currentTarget.dataset
      const title = memory.sensitive ? '删除重要记忆，会影响健康建议' : '删除这条记忆？'
      const { confirm } = await wx.showModal({ title, content: memory.content, confirmText: '删除' })
      if (confirm) this.apply((pet) => pet.deleteMemory(memory, { confirm: memory.sensitive }))
    },

    /** @param {WechatMiniprogram.PickerChange} event */
    onCategory({ detail }) {
      this.setData({ chosen: Number(detail.value) })
    },

    /** @param {WechatMiniprogram.Input} event */
    onDraft({ detail }) {
      this.setData({ draft: detail.value })
    },

    add() {
      const { chosen, draft } = this.data
      if (!draft.trim()) return
      this.apply(async (pet) => {
        if (!(await cloud.ensureConsent())) return undefined
        const added = await asking((answers) => pet.addMemory({ category: CATEGORIES[chosen].category, content: draft }, answers))
        if (added) this.setData({ draft: '' })
        return added
      })
    },
  },
})
