const assert = require('node:assert/strict')
const { beforeEach, mock, test } = require('node:test')

const config = require('../example/config')
const cloud = require('../src')
const { useBackend } = require('./support/backend')
const { openPage } = require('./support/pages')
const { newPhone, until } = require('./support/wx')

const backend = useBackend()
const { model } = backend
mock.method(globalThis.console, 'warn', () => {}) // the pages log each failure that they show
config.templateId = 'template'

let petId, pet
beforeEach(async () => {
  newPhone(backend.baseUrl)
  await cloud.me.update({ consent: true })
  petId = (await cloud.pets.add({ name: '薯条', type: 'cat' })).id
  pet = cloud.pet(petId)
})

const prescribe = (value, date) => pet.addMemory({ slot: 'medication', date, value: { name: '加巴喷丁', ...value } })

test('a medicine is given as needed, asked about when that is too soon, noted and taken back', async () => {
  await prescribe({ dose: '50mg', asNeeded: true, minHours: 8 })
  const page = openPage('today')
  await until(() => page.text('.since') === '最近两周没有给过')
  await page.tap('.give-now')
  await until(() => page.text('.too-soon').includes('间隔太短'))
  assert.match(page.text('.since'), /上次 0 小时 0 分前/)

  wx.answers.push({ confirm: true, content: '吐出来一半' })
  await page.tap('.annotate')
  await until(() => page.text('.remark') === '吐出来一半')
  wx.answers.push({ confirm: true })
  await page.tap('.give-now')
  await until(() => page.text('.by') === '主人已完成|主人已完成')
  assert.match(wx.dialogs.at(-1).content, /确定还要记这一次吗/)
  await page.tap('.take-back')
  await until(() => page.text('.receipt').startsWith('已撤销'))
  assert.deepEqual((await pet.doses()).items.map(({ due, status }) => [due, status]).sort(), [[null, 'done'], [null, 'open']])
})

test('a stop is answered on its row, and a late dose is asked when it was given', async (t) => {
  const { id } = await prescribe({ dose: '50mg', times: ['23:59'] })
  await pet.addReminder({ memoryId: id })
  await prescribe({ stopped: true })
  const page = openPage('today')
  await until(() => page.text('.question').includes('是停药了吗'))
  await page.tap('.no')
  await until(() => page.text('.receipt') && !page.text('.question'))

  wx.answers.push({ tapIndex: 0 })
  await page.tap('.later')
  await until(() => page.text('.text').startsWith('00:29'))
  await page.tap('.take-back')
  await until(() => page.text('.text').startsWith('23:59'))

  const [{ due }] = (await cloud.me.today()).items
  const now = t.mock.method(Date, 'now', () => Date.parse(due) + 2 * 3_600_000)
  wx.answers.push({ tapIndex: 0 })
  await page.tap('.give')
  now.mock.restore()
  await until(() => page.text('.by'))
  assert.equal(wx.dialogs.at(-1).alertText, '是什么时候给的？')
})

test("a taper goes into the phone's calendar step by step", async () => {
  const { id } = await prescribe({ dose: '10mg', times: ['09:00'] }, '2099-03-02')
  await prescribe({ dose: '5mg', times: ['09:00'], weekdays: ['mon', 'thu'], until: '2099-03-22' }, '2099-03-10')
  assert.equal(await cloud.addToCalendar(await pet.addReminder({ memoryId: id })), 'all')
  const day = (seconds) => new Date(seconds * 1000).toISOString().slice(5, 10)
  assert.deepEqual(wx.calendar.map(({ title, startTime, repeatInterval, repeatEndTime }) => `${title} ${repeatInterval} ${day(startTime)} ${day(repeatEndTime)}`),
    ['加巴喷丁 10mg day 03-02 03-09', '加巴喷丁 5mg week 03-16 03-22', '加巴喷丁 5mg week 03-12 03-22'])
})

test("a chat shows its receipt, whose tap asks for WeChat's next grant", async () => {
  model.script = ['<urgency>routine</urgency><record/>好的。']
  model.facts = [{ quote: '薯条对鸡肉过敏', subject: 'pet', category: 'health', content: '对鸡肉过敏', slot: 'allergy', confidence: 95 }]
  const page = openPage('chat', { petId, advisor: 'askVet' })
  await page.type('.draft', '薯条对鸡肉过敏')
  await page.tap('.send')
  await until(() => page.text('.up'))
  assert.equal(page.text('.receipt'), '已记下：对鸡肉过敏')
  await page.tap('.receipt')
  await page.tap('.take-back')
  await until(() => page.text('.receipt').startsWith('已撤销'))
  assert.deepEqual(wx.subscriptions, ['template', 'template'])
  assert.deepEqual((await pet.memories()).items, [])
})
