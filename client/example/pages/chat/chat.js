/** @import { Answer, Failure, Functions, Receipt, StreamTask, Urgency, Urgent } from 'petlore-client' */

const cloud = require('petlore-client')
const { give } = require('../../doses')
const { explain, toast } = require('../../feedback')
const { askForPush } = require('../../push')
const { settle } = require('../../record')
const { choosePhotos, record, stopRecording } = require('./capture')

const MAX_PHOTOS = 3

/**
 * @typedef {object} Turn
 * @property {string} message
 * @property {string[]} photos their paths on the phone; the pictures are too large for setData
 * @property {string} requestId the same for every attempt, so that the server keeps one turn
 * @property {string} [reply]
 * @property {Urgent} [urgent]
 * @property {Urgency | null} [urgency]
 * @property {string} [caution]
 * @property {Receipt[]} receipts
 * @property {boolean} [forgetful] the turn was not stored
 * @property {number} [number] in its conversation, once it is stored
 * @property {'up' | 'down'} [rating]
 * @property {string} [error]
 * @property {boolean} [retry] asking again may help
 */

/** @type {WeakMap<object, StreamTask>} each open page's latest question */
const tasks = new WeakMap()

/** @type {Map<string, string>} what is sent for each photo, by its path */
const shrunk = new Map()

const newId = () => `${Date.now()}-${Math.random()}`

Component({
  properties: { petId: String, advisor: String },
  data: {
    turns: /** @type {Turn[]} */ ([]),
    conversationKey: '',
    conversationId: '',
    draft: '',
    busy: false,
    media: { photos: false, speech: false },
    photos: /** @type {string[]} */ ([]),
    recording: false,
    hint: '',
    noPush: '',
  },

  methods: {
    onLoad() {
      this.setData({ conversationKey: newId() })
      cloud.me.get().then(({ media }) => this.setData({ media }), console.warn)
    },

    onUnload() {
      this.stop()
      shrunk.clear()
      if (this.data.recording) stopRecording()
      const { petId, conversationId } = this.data
      if (!conversationId) return
      // If the phone cuts this off, the server extracts the chat once it is idle.
      cloud.callFunction({ name: 'extractMemory', data: { petId, conversationId }, fail: console.warn })
    },

    /** @param {WechatMiniprogram.Input} event */
    onDraft({ detail }) {
      this.setData({ draft: detail.value })
    },

    async attach() {
      try {
        const paths = await choosePhotos(MAX_PHOTOS - this.data.photos.length)
        for (const path of paths) shrunk.set(path, await cloud.readPhoto(path))
        this.setData({ photos: [...this.data.photos, ...paths] })
      } catch (error) {
        this.setData({ hint: explain(error) })
      }
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    removePhoto({ currentTarget }) {
      this.setData({ photos: this.data.photos.filter((path) => path !== currentTarget.dataset.path) })
    },

    readLabel() {
      this.transcribe(choosePhotos(1).then(async ([path]) => (path ? { image: await cloud.readPhoto(path) } : undefined)))
    },

    /** Starts to record, or ends it. */
    async speak() {
      if (this.data.recording) return stopRecording()
      this.setData({ recording: true, hint: '请说话，最长一分钟' })
      const speech = record()
      this.transcribe(speech.then((audio) => ({ audio })))
      await speech.catch(() => {}) // transcribe reports it
      this.setData({ recording: false })
    },

    /**
     * Adds what the server hears or reads to the draft, for the owner to correct.
     * @param {Promise<Functions['transcribe']['data'] | undefined>} captured
     */
    async transcribe(captured) {
      try {
        const data = await captured
        if (!data) return
        this.setData({ hint: '正在转成文字…' })
        const { text, cut } = (await cloud.callFunction({ name: 'transcribe', data })).result
        const hint = text ? `${cut ? '只识别了前一部分。' : ''}文字由 AI 识别，发送前请核对名称和数字` : '没有识别出文字'
        this.setData({ draft: `${this.data.draft}\n${text}`.trim(), hint })
      } catch (error) {
        this.setData({ hint: `${explain(error)}。如果情况紧急，请马上联系兽医` })
      }
    },

    /** Does not wait for a reply that is still arriving: this message may be the urgent one. */
    send() {
      const { turns, photos } = this.data
      const message = this.data.draft.trim() || (photos.length ? '请看看这张照片。' : '')
      if (!message) return
      this.setData({ turns: [...turns, { message, photos, requestId: newId(), receipts: [] }], draft: '', photos: [], hint: '' })
      this.ask(turns.length, false)
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    askAgain({ currentTarget }) {
      this.ask(Number(currentTarget.dataset.index), true)
    },

    /** @param {WechatMiniprogram.TouchEvent} event */
    async rate({ currentTarget }) {
      const { index, rating } = currentTarget.dataset
      const { conversationId, turns } = this.data
      const { number } = turns[index]
      if (!number) return
      try {
        await cloud.me.rate({ conversationId, turn: number, rating })
        this.setData({ [`turns[${index}]`]: { ...turns[index], rating } })
        if (rating !== 'down') return
        const { confirm } = await wx.showModal({ title: '允许运营者查看这一问一答吗？', content: '包括回答时参考的记忆。这能帮助改进回答。', confirmText: '允许', cancelText: '不用了' })
        if (confirm) await cloud.me.rate({ conversationId, turn: number, rating, share: true })
      } catch (error) {
        toast(error)
      }
    },

    /**
     * Does what a receipt offers, and shows the outcome in its place. WeChat allows one message for
     * each tap, and a dose that was told in words has had none, so every tap asks for the next.
     * @param {WechatMiniprogram.TouchEvent<{}, {}, { turn: number, index: number, act: 'undo' | 'yes' | 'no' | 'give' | 'push' }>} event
     */
    async onReceipt({ currentTarget: { dataset: { turn, index, act } } }) {
      askForPush(this)
      const { petId = '', text, undo = '', memoryId = '', dose } = this.data.turns[turn].receipts[index]
      try {
        const outcome = act === 'undo' ? await cloud.me.undo(undo)
          : act === 'give' ? dose && await give({ ...dose, petId, text })
          : act !== 'push' && await settle(petId, memoryId, act === 'yes')
        if (outcome) this.setData({ [`turns[${turn}].receipts[${index}]`]: outcome.receipt })
      } catch (error) {
        toast(error)
      }
    },

    /** Shows under earlier messages what has been made of them since their replies. */
    async catchUp() {
      const { petId, conversationId } = this.data
      const { items } = await (petId ? cloud.pet(petId) : cloud.me).conversation(conversationId, { limit: 200 })
      this.data.turns.forEach(({ number, receipts }, index) => {
        const stored = items.find(({ n }) => n === number)
        const unread = receipts.length === 0 || receipts.some(({ status }) => status === 'waiting')
        if (stored && unread) this.setData({ [`turns[${index}].receipts`]: stored.receipts })
      })
    },

    stop() {
      const task = tasks.get(this)
      if (task) task.abort()
    },

    /**
     * @param {number} index of the turn
     * @param {boolean} again
     */
    async ask(index, again) {
      this.stop()
      const { petId, advisor, conversationKey, conversationId, turns } = this.data
      const { message, photos, requestId, urgent } = turns[index]
      /** @type {Turn} */
      const turn = { message, photos, requestId, urgent, receipts: [] } // the warning stays, in case this try does not get as far
      /** @param {Partial<Turn>} change Only this turn is sent to the view. */
      const show = (change) => this.setData({ [`turns[${index}]`]: { ...Object.assign(turn, change) } })
      const images = photos.map((path) => /** @type {string} */ (shrunk.get(path)))
      const write = (/** @type {string} */ text) => show({ reply: prose(text, turn) })
      let text = ''
      const task = cloud.streamFunction({
        name: advisor === 'askTrainer' ? advisor : 'askVet',
        data: { message, images, requestId, again, petId, conversationKey, conversationId },
        onUrgent: (urgent) => show({ urgent }),
        onDelta: (delta) => write((text += delta)),
        onReceipt: (receipt) => show({ receipts: [...turn.receipts, receipt] }),
      })
      tasks.set(this, task)
      this.setData({ busy: true })
      show({})
      try {
        const { result } = await task.done
        this.setData({ conversationId: result.conversationId || '' })
        if (!result.degraded) show({ urgent: result.urgent || undefined })
        show(answered(result, turn))
        const awaited = turns.some(({ receipts }) => receipts.some(({ status }) => status === 'waiting'))
        if (result.remembered.length > 0 || result.reminders.length > 0 || awaited) this.catchUp().catch(console.warn)
      } catch (error) {
        show(failed(/** @type {Failure} */ (error), turn))
        if (!turn.retry) this.setData({ draft: this.data.draft || message })
      }
      if (tasks.get(this) === task) this.setData({ busy: false })
    },
  },
})

/**
 * Returns a reply without what has a card of its own.
 * @param {string} text
 * @param {Turn} turn
 */
function prose(text, { urgent, receipts }) {
  const cards = [urgent ? urgent.advice : '', ...receipts.filter(({ status }) => status !== 'done').map((receipt) => receipt.text)]
  return cards.reduce((rest, card) => rest.replace(card, ''), text).trim()
}

/**
 * @param {Answer} answer
 * @param {Turn} shown
 */
function answered({ reply: whole, caution, turn, urgency, remembering, degraded }, shown) {
  const reply = prose(whole, shown) // without any reasoning that was streamed
  const lastLine = caution ? reply.lastIndexOf('\n\n') : reply.length
  return {
    reply: reply.slice(0, lastLine),
    caution: reply.slice(lastLine).trim(),
    number: turn,
    urgency,
    forgetful: !remembering,
    retry: degraded,
  }
}

/**
 * @param {Failure} failure
 * @param {Turn} turn
 */
function failed(failure, turn) {
  return {
    urgent: turn.urgent || failure.urgent,
    error: failure.code === 'aborted' ? '已停止，回答不完整' : `${explain(failure)}。如果情况紧急，请马上联系兽医`,
    retry: failure.code !== 'too_large' && failure.code !== 'invalid',
  }
}
