/** @import { Failure, StreamTask, Urgent } from 'petlore-client' */

const cloud = require('petlore-client')
const { explain } = require('../../feedback')

/**
 * @typedef {object} Turn
 * @property {string} message
 * @property {string} reply
 * @property {Urgent} [urgent]
 * @property {string} [remembered]
 * @property {boolean} [forgetful] the turn was not stored
 * @property {string} [error]
 */

/** @type {WeakMap<object, StreamTask>} each open page's latest question */
const tasks = new WeakMap()

Component({
  properties: { petId: String, advisor: String },
  data: { turns: /** @type {Turn[]} */ ([]), conversationId: '', draft: '', busy: false },

  methods: {
    onUnload() {
      const task = tasks.get(this)
      if (task) task.abort()
      const { petId, conversationId } = this.data
      if (!conversationId) return
      // If the phone cuts this off, the server extracts the chat once it is idle.
      cloud.callFunction({ name: 'extractMemory', data: { petId, conversationId }, fail: console.warn })
    },

    /** @param {WechatMiniprogram.Input} event */
    onDraft({ detail }) {
      this.setData({ draft: detail.value })
    },

    async send() {
      const { turns, busy } = this.data
      const message = this.data.draft.trim()
      if (busy || !message) return
      this.setData({ turns: [...turns, { message, reply: '' }], draft: '', busy: true })
      try {
        const { result } = await this.ask(message).done
        this.setData({ conversationId: result.conversationId || '' })
        this.amend({ remembered: result.remembered.map((m) => m.content).join('；'), forgetful: !result.remembering })
      } catch (error) {
        if (/** @type {Failure} */ (error).code === 'aborted') return
        this.amend({ error: explain(error) })
        this.setData({ draft: this.data.draft || message })
      }
      this.setData({ busy: false })
    },

    /** @param {string} message */
    ask(message) {
      const { petId, advisor, conversationId } = this.data
      let reply = ''
      let advice = '' // opens the reply, but is shown on the card
      const task = cloud.streamFunction({
        name: advisor === 'askTrainer' ? advisor : 'askVet',
        data: { message, petId, conversationId },
        onUrgent: (urgent) => {
          advice = urgent.advice
          this.amend({ urgent })
        },
        onDelta: (text) => {
          reply += text
          this.amend({ reply: reply.slice(advice.length).trim() })
        },
      })
      tasks.set(this, task)
      return task
    },

    /**
     * Changes the last turn, sending only that one to the view.
     * @param {Partial<Turn>} change
     */
    amend(change) {
      const last = this.data.turns.length - 1
      this.setData({ [`turns[${last}]`]: { ...this.data.turns[last], ...change } })
    },
  },
})
