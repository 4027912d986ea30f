/** @import { Pet } from 'petlore-client' */

const cloud = require('petlore-client')
const { toast } = require('../../feedback')

/** @type {{ type: Pet['type'], label: string }[]} */
const SPECIES = [
  { type: 'cat', label: '猫' },
  { type: 'dog', label: '狗' },
  { type: 'rabbit', label: '兔子' },
  { type: 'bird', label: '鸟' },
  { type: '仓鼠', label: '仓鼠' },
  { type: '乌龟', label: '乌龟' },
  { type: 'other', label: '其他' },
]

Component({
  data: { pets: /** @type {Pet[]} */ ([]), species: SPECIES, chosen: 0, name: '' },

  methods: {
    onLoad() {
      cloud.ensureConsent().catch(toast)
    },

    onShow() {
      cloud.pets.list().then(({ items }) => this.setData({ pets: items }), toast)
    },

    /** @param {WechatMiniprogram.Input} event */
    onName({ detail }) {
      this.setData({ name: detail.value })
    },

    /** @param {WechatMiniprogram.PickerChange} event */
    onSpecies({ detail }) {
      this.setData({ chosen: Number(detail.value) })
    },

    shareCorrections() {
      cloud.askToShareCorrections().then((shares) => wx.showToast({ title: shares ? '已开启分享' : '没有开启分享', icon: 'none' }), toast)
    },

    async add() {
      const { name, chosen } = this.data
      if (!name.trim()) return
      this.setData({ name: '' }) // so that a second tap adds no twin
      try {
        const pet = await cloud.pets.add({ name, type: SPECIES[chosen].type })
        this.setData({ pets: [...this.data.pets, pet] })
      } catch (error) {
        this.setData({ name })
        toast(error)
      }
    },
  },
})
