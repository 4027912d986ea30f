const assert = require('node:assert/strict')
const { beforeEach, describe, mock, test } = require('node:test')

const config = require('../example/config')
const cloud = require('../src')
const { BREAK, REPLY, useBackend } = require('./support/backend')
const { openPage } = require('./support/pages')
const { newPhone, until } = require('./support/wx')

const backend = useBackend()
const { model } = backend
mock.method(globalThis.console, 'warn', () => {}) // the pages log each failure that they show

let petId, pet
beforeEach(async () => {
  newPhone(backend.baseUrl)
  await cloud.me.update({ consent: true })
  petId = (await cloud.pets.add({ name: '薯条', type: 'cat' })).id
  pet = cloud.pet(petId)
})

test('home asks for consent and adds a pet', async () => {
  newPhone(backend.baseUrl)
  wx.answers.push({ confirm: true })
  const page = openPage('home')
  await until(async () => (await cloud.me.get()).consent)
  await page.fire('.species', 'change', { value: '1' })
  await page.type('.name', '<b>豆豆</b>')
  await page.tap('.add')
  await until(() => page.text('.title') === '<b>豆豆</b>')
  const [added] = (await cloud.pets.list()).items
  assert.equal(added.type, 'dog')
  assert.equal(page.attribute('.link', 'url'), `/pages/chat/chat?petId=${added.id}&advisor=askVet`)
})

test("the web-view opens the owner's page", async () => {
  const page = openPage('web')
  await until(() => page.attribute('.page', 'src'))
  assert.equal(page.attribute('.page', 'src'), await cloud.pageUrl())
})

describe('chat', () => {
  async function say(message, advisor = 'askVet') {
    const page = openPage('chat', { petId, advisor })
    await page.type('.draft', message)
    await page.tap('.send')
    return page
  }
  const answered = (page) => until(() => !page.attribute('.send', 'loading'))

  test('labels the reply, and extracts on unload', async () => {
    model.facts = [{ quote: '薯条很怕吸尘器', subject: 'pet', category: 'behavior', content: '很怕吸尘器', confidence: 90 }]
    const page = await say('薯条很怕吸尘器', 'askTrainer')
    await answered(page)
    assert.ok(page.text('.reply').startsWith(REPLY.join('')))
    assert.match(page.text('.ai-label'), /AI 生成/)
    assert.equal(page.text('.urgent'), '')
    assert.equal((await pet.conversations()).items[0].advisor, 'trainer')
    assert.deepEqual((await pet.memories()).items, [])

    page.leave()
    await until(async () => (await pet.snapshot()).behavior === '很怕吸尘器')
  })

  test('rates a reply, and shares it only if the owner agrees', async () => {
    const page = await say('猫砂多久换一次？')
    await answered(page)
    const rated = (rating, share) => until(async () => {
      const { items } = await cloud.me.ratings()
      return items.length === 1 && items[0].rating === rating && items[0].share === share
    })
    wx.answers.push({ confirm: true }, { confirm: false })
    await page.tap('.down')
    await rated('down', true)
    await page.tap('.up')
    await rated('up', undefined)
    await page.tap('.down')
    await until(() => wx.answers.length === 0)
    await rated('down', undefined)
  })

  test('shows the urgent card before the model answers, and hangs up on leaving', async () => {
    model.script = [new Promise(() => {})]
    const page = await say('薯条刚吃了百合花')
    await until(() => model.replies === 1 && page.text('.urgent'))
    assert.match(page.text('.urgent'), /紧急.*百合/s)
    assert.equal(page.text('.reply'), '')
    page.leave()
    await until(() => model.hangUps === 1)
  })

  test('says that a reply broke off, and replaces it when asked again', async () => {
    model.script = ['先说这句。', BREAK]
    const page = await say('它今天有点懒')
    await answered(page)
    assert.match(page.text('.warning'), /中断/)

    model.script = ['<urgency>so', 'on</urgency>明天去看看。']
    await page.tap('.again')
    await answered(page)
    assert.ok(page.text('.reply').startsWith('明天去看看。'))
    assert.match(page.text('.soon'), /兽医/)
    assert.equal(page.text('.again'), '')
    assert.deepEqual((await pet.conversations()).items.map(({ turns }) => turns), [1])
  })

  test('sends an emergency while a reply hangs, and shows a doubted warning quietly', async () => {
    model.script = [new Promise(() => {})]
    const page = await say('它今天有点懒')
    await until(() => model.replies === 1)
    model.script = ['<urgency>routine</urgency>别担心。']
    await page.type('.draft', '薯条尿不出来')
    await page.tap('.send')
    await until(() => page.text('.caution'))
    assert.match(page.text('.caution'), /尿.*联系兽医/)
    assert.equal(page.text('.urgent'), '')
    await until(async () => (await pet.conversations()).items[0].turns === 2)
  })

  test('shows the warning for a message that is too long, and gives it back', async () => {
    const message = `${'今天天气不错。'.repeat(600)}薯条刚吃了百合花`
    const page = await say(message)
    await answered(page)
    assert.match(page.text('.urgent'), /百合/)
    assert.equal(page.attribute('.draft', 'value'), message)
  })

  test('says so when nothing is kept', async () => {
    await cloud.me.update({ consent: false })
    const page = await say('它今天有点懒')
    await answered(page)
    assert.match(page.text('.forgetful'), /没有保存/)
    page.leave()
    await cloud.me.get()
    assert.deepEqual(wx.sent('extractMemory'), [])
  })
})

describe('记忆管理', () => {
  test('adds, confirms, edits and deletes', async () => {
    const page = openPage('memory', { petId })
    await until(() => page.text('.missing').includes('过敏'))
    assert.equal(page.text('.completeness'), '档案完整度 0%')

    await page.type('.draft', '对鸡肉过敏')
    await page.tap('.add')
    await until(() => page.text('.content') === '对鸡肉过敏')
    assert.equal(page.text('.completeness'), '档案完整度 19%')
    assert.doesNotMatch(page.text('.missing'), /过敏/)

    await page.tap('.confirm')
    await until(() => page.attribute('.edit', 'data-memory').version === 2)

    wx.answers.push({ confirm: true, content: '对牛肉过敏' }, { confirm: false }, { confirm: true })
    await page.tap('.edit')
    await until(() => page.text('.content') === '对牛肉过敏')
    await page.tap('.remove')
    assert.equal((await pet.memories()).items.length, 1)
    await page.tap('.remove')
    await until(() => page.text('.content') === '')
    assert.ok(wx.dialogs.every(({ title }) => title.includes('重要记忆')))
    assert.deepEqual(wx.toasts, [])
  })

  test('lets an allergy become a dislike', async () => {
    await pet.addMemory({ slot: 'allergy', value: { name: '鸡肉' } })
    const page = openPage('memory', { petId })
    await until(() => page.text('.content') === '对鸡肉过敏')
    wx.answers.push({ confirm: true, content: '只是不爱吃鸡肉' })
    await page.tap('.unslot')
    await until(() => page.text('.content') === '只是不爱吃鸡肉')
    assert.match(page.text('.missing'), /过敏/)
  })

  test('shows a change made elsewhere instead of overwriting it', async () => {
    const memory = await pet.addMemory({ category: 'diet', content: '爱吃南瓜' })
    const page = openPage('memory', { petId })
    await until(() => page.text('.group') === '饮食')
    await pet.editMemory(memory, { content: '爱吃红薯' })
    wx.answers.push({ confirm: true, content: '爱吃玉米' })
    await page.tap('.edit')
    await until(() => page.text('.content') === '爱吃红薯')
    assert.match(wx.toasts[0], /已有变化/)
  })
})

describe('check-in', () => {
  config.templateId = 'template'

  async function submit(value) {
    const page = openPage('checkin', { petId })
    await until(() => page.text('.day'))
    await page.tap('.submit')
    await page.fire('.form', 'submit', { value: { score: 80, appetite: 'normal', note: '', ...value } })
    await until(() => page.text('.outcome') || wx.toasts.length > 0)
    return page
  }

  for (const [subscription, promise] of [['accept', /微信通知/], ['reject', /完整档案/], ['off', /完整档案.*设置里/]]) {
    test(`is saved when the subscription is ${subscription}`, async () => {
      wx.subscription = subscription
      const page = await submit({ score: 65 })
      assert.deepEqual(wx.subscriptions, ['template'])
      assert.match(page.text('.outcome'), promise)
      assert.equal((await pet.checkins()).items[0].score, 65)
    })
  }

  test('sends only what was filled in, and reads a weight as it was typed', async () => {
    await submit({ score: 65, appetite: 'low', note: '有点蔫' })
    await submit({ appetite: '', weight: '8,6', weightUnit: 'jin' })
    const [{ score, appetite, note, weightKg }] = (await pet.checkins()).items
    assert.deepEqual([score, appetite, note, weightKg], [65, 'low', '有点蔫', 4.3])
  })

  test("opens on the owner's own day and unit", async () => {
    for (const timezone of ['Pacific/Kiritimati', 'Pacific/Pago_Pago']) {
      await cloud.me.update({ timezone, weightUnit: 'jin' })
      const page = openPage('checkin', { petId })
      await until(() => page.text('.day'))
      assert.ok(page.text('.day').startsWith((await cloud.me.today()).date))
      assert.equal(page.attribute('.unit-jin', 'checked'), true)
    }
  })

  test('asks about an unlikely weight, and saves to the day chosen', async () => {
    const page = openPage('checkin', { petId })
    await until(() => page.text('.day'))
    await page.fire('.day', 'change', { value: '2026-03-01' })
    wx.answers.push({ confirm: true })
    await page.fire('.form', 'submit', { value: { score: 80, weight: '42' } })
    await until(() => page.text('.outcome'))
    const [{ date, score, weightKg }] = (await pet.checkins()).items
    assert.deepEqual([date, score, weightKg, wx.answers.length], ['2026-03-01', undefined, 42, 0])
  })

  test('shows an emergency and an alert', async () => {
    const page = await submit({ appetite: 'none', note: '刚吃了百合花' })
    assert.match(page.text('.urgent'), /百合/)
    assert.match(page.text('.alert'), /薯条/)
  })

  test('shows an emergency even when the check-in is refused', async () => {
    await cloud.me.update({ consent: false })
    const page = await submit({ note: '刚吃了百合花' })
    assert.match(page.text('.urgent'), /百合/)
    assert.match(page.text('.outcome'), /没有保存/)
  })
})
