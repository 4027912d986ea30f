const assert = require('node:assert/strict')
const { beforeEach, describe, test } = require('node:test')

const cloud = require('../src')
const { useBackend } = require('./support/backend')
const { newPhone } = require('./support/wx')

const backend = useBackend()
beforeEach(() => newPhone(backend.baseUrl))

const contents = ({ items }) => items.map((memory) => memory.content)

async function newPet() {
  await cloud.me.update({ consent: true })
  const { id } = await cloud.pets.add({ name: '薯条', type: 'cat' })
  return { petId: id, pet: cloud.pet(id) }
}

describe('records', () => {
  test('a sensitive memory changes only with confirmation, and at the version seen', async () => {
    const { pet } = await newPet()
    const added = await pet.addMemory({ category: 'health', content: '对鸡肉过敏' })
    const change = { content: '对牛肉过敏' }
    await assert.rejects(pet.editMemory(added, change), { code: 'confirmation_required' })
    const edited = await pet.editMemory(added, change, { confirm: true })
    await assert.rejects(pet.deleteMemory(added, { confirm: true }), { code: 'conflict' })
    assert.match((await pet.recall('能吃牛肉吗 & 鱼？')).context, /对牛肉过敏/)

    const restored = await pet.undoMemory(edited, { confirm: true })
    assert.equal((await pet.snapshot()).slots.allergy[0].content, '对鸡肉过敏')
    await pet.deleteMemory(await pet.confirmMemory(restored), { confirm: true })
    assert.equal((await pet.memory(added.id)).status, 'deleted')
    assert.equal((await pet.events({ memoryId: added.id })).items.length, 5)
  })

  test('lists take filters and cursors', async () => {
    const { pet } = await newPet()
    await pet.addMemories([{ category: 'diet', content: '爱吃 R&D 牌罐头' }, { category: 'behavior', content: '怕吸尘器' }])
    const first = await pet.memories({ limit: 1, cursor: undefined, status: ['active', 'pending'] })
    const second = await pet.memories({ limit: 1, cursor: first.nextCursor })
    assert.deepEqual([...contents(first), ...contents(second)].sort(), ['怕吸尘器', '爱吃 R&D 牌罐头'])
    assert.deepEqual(contents(await pet.memories({ q: '#R&D 罐头' })), ['爱吃 R&D 牌罐头'])
  })

  test('a chat that the page keeps is extracted and summarised', async () => {
    const { pet, petId } = await newPet()
    backend.model.facts = [{ quote: '薯条很怕吸尘器', subject: 'pet', category: 'behavior', content: '很怕吸尘器', confidence: 90 }]
    const messages = [{ role: 'user', content: '薯条很怕吸尘器' }, { role: 'assistant', content: '', loading: true }]
    const { result } = await cloud.callFunction({ name: 'extractMemory', data: { petId, messages } })
    assert.equal(result.hasNewInfo, true)
    assert.deepEqual(contents(await pet.memories()), ['很怕吸尘器'])

    backend.model.script = ['主人说薯条怕吸尘器。']
    assert.match((await cloud.callFunction({ name: 'summarizeHistory', data: { messages } })).result.summary, /怕吸尘器/)
  })

  test('check-ins and moods reach the trend and the report', async () => {
    const { pet, petId } = await newPet()
    const { date } = await pet.report()
    await pet.checkIn(date, { score: 70, weightKg: 4.2 })
    await pet.addMood({ emotion: 'calm', confidence: 80 })
    const { result } = await cloud.callFunction({ name: 'analyzeCheckinTrend', data: { petId } })
    assert.deepEqual(result, { checkins: 1, average: 70, alerts: [] })
    assert.deepEqual((await pet.report()).weights, [{ date, kg: 4.2 }])
    assert.equal((await pet.moods()).items[0].emotion, 'calm')
  })

  test('a message whose answer is lost reaches the inbox once', async () => {
    await newPet()
    wx.faults.push({ on: 'sendSubscribeMessage', lost: true })
    const { result } = await cloud.callFunction({ name: 'sendSubscribeMessage', data: { content: '该称体重啦' } })
    assert.deepEqual((await cloud.me.notifications()).items.map(({ id }) => id), [result.id])
  })

  test('an owner exports, erases and starts afresh', async () => {
    const { pet } = await newPet()
    await pet.update({ breed: '英短' })
    assert.equal((await cloud.me.export()).items.find(({ kind }) => kind === 'pet').data.breed, '英短')
    await assert.rejects(pet.erase(), { code: 'confirmation_required' })
    await pet.erase({ confirm: true })
    await assert.rejects(pet.get(), { code: 'not_found' })
    await cloud.me.erase({ confirm: true })
    assert.equal((await cloud.me.get()).consent, false)
  })
})

describe('ensureConsent', () => {
  test('asks once for calls at the same time, and not again', async () => {
    wx.answers.push({ confirm: true })
    assert.deepEqual(await Promise.all([cloud.ensureConsent(), cloud.ensureConsent()]), [true, true])
    assert.equal(await cloud.ensureConsent(), true)
    assert.equal(wx.dialogs.length, 1)
    assert.equal((await cloud.me.get()).consent, true)
  })

  test("asks again after a withdrawal, in the owner's language, and takes no for an answer", async () => {
    await cloud.ensureConsent({ ask: () => true })
    await cloud.me.update({ consent: false, language: 'en' })
    wx.answers.push({ confirm: false })
    assert.equal(await cloud.ensureConsent(), false)
    assert.equal(wx.dialogs[0].title, 'May we remember?')
    assert.equal((await cloud.me.get()).consent, false)
  })

  test("gives a new owner the phone's language and zone, and leaves a chosen one", async (t) => {
    t.after(() => (process.env.TZ = 'Asia/Shanghai'))
    const locale = () => cloud.me.get().then(({ language, timezone }) => [language, timezone])
    process.env.TZ = 'America/Los_Angeles'
    wx.language = 'en'
    wx.answers.push({ confirm: false })
    await cloud.ensureConsent()
    assert.equal(wx.dialogs[0].title, 'May we remember?')
    assert.deepEqual(await locale(), ['en', 'America/Los_Angeles'])

    await cloud.me.update({ language: 'zh', timezone: 'Asia/Shanghai' })
    await cloud.ensureConsent({ ask: () => true })
    assert.deepEqual(await locale(), ['zh', 'Asia/Shanghai'])
  })

  test('leaves the zone to the page on a phone that cannot name its own', async (t) => {
    const { Intl } = globalThis
    t.after(() => Object.assign(globalThis, { Intl }))
    delete globalThis.Intl
    wx.language = 'en'
    await cloud.ensureConsent({ ask: () => true })
    const { language, timezoneSet, consent } = await cloud.me.get()
    assert.deepEqual([language, timezoneSet, consent], ['en', undefined, true])
  })

  test('shares corrections only after a yes, and stops after a no', async () => {
    await cloud.me.update({ role: 'adult', consent: false })
    assert.equal(await cloud.askToShareCorrections(), false)
    await cloud.me.update({ consent: true })
    for (const confirm of [true, false]) {
      wx.answers.push({ confirm })
      assert.equal(await cloud.askToShareCorrections(), confirm)
      assert.equal((await cloud.me.get()).shareCorrections, confirm)
    }
  })

  test("asks a child's guardian", async () => {
    await cloud.me.update({ role: 'child', consent: true })
    wx.answers.push({ confirm: true })
    await cloud.ensureConsent()
    assert.match(wx.dialogs[0].content, /监护人/)
    assert.equal((await cloud.me.get()).guardianConsent, true)
  })
})
