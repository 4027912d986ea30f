const assert = require('node:assert/strict')
const { beforeEach, mock, test } = require('node:test')

const config = require('../example/config')
const cloud = require('../src')
const { useBackend } = require('./support/backend')
const { openPage } = require('./support/pages')
const { newPhone, until } = require('./support/wx')

const backend = useBackend()
mock.method(globalThis.console, 'warn', () => {})
config.templateId = 'template'

let pet
beforeEach(async () => {
  newPhone(backend.baseUrl)
  await cloud.me.update({ consent: true })
  pet = cloud.pet((await cloud.pets.add({ name: '薯条', type: 'cat' })).id)
})

const seconds = (time) => Date.parse(`${time}:00+08:00`) / 1000

test('the example sets and marks a reminder, asking for a grant with each tap', async (t) => {
  const page = openPage('today')
  await until(() => page.text('.add'))
  await page.type('.what', '喂药')
  await page.fire('.time', 'change', { value: '20:30' })
  await page.tap('.add')
  await until(() => page.text('.text') === '20:30 薯条 喂药')
  const [dose] = (await cloud.me.today()).items
  const now = t.mock.method(Date, 'now', () => Date.parse(dose.due) - 4 * 3_600_000)
  wx.subscription = 'off'
  wx.answers.push({ confirm: false })
  await page.tap('.give')
  await until(() => wx.dialogs[0]?.title === '还没到 20:30')
  now.mock.mockImplementation(() => Date.parse(dose.due))
  await page.tap('.give')
  await until(() => page.text('.by') === '主人已完成')
  assert.deepEqual(wx.subscriptions, ['template', 'template', 'template'])
  assert.match(page.text('.no-push'), /设置里/)

  await page.tap('.undo')
  await until(() => page.text('.traces').includes('撤回'))
  await pet.mark(dose, 'skipped') // on another phone
  await page.tap('.give')
  await until(() => page.text('.by') === '主人已跳过')
  assert.match(wx.toasts.join('|'), /^主人已在\d\d:\d\d记为跳过/)
  assert.equal((await pet.marks(dose.reminderId)).items.length, 1)

  await page.tap('.calendar')
  await until(() => wx.calendar[0]?.title === '薯条：喂药')
  wx.answers.push({ confirm: true })
  await page.tap('.remove')
  await until(() => !page.text('.label'))
})

test("a reminder goes into the phone's calendar as far as that can repeat it", async () => {
  const course = await pet.addReminder({ text: '喂药', date: '2099-01-31', times: ['08:00', '20:00'], everyDays: 1, until: '2099-02-06' })
  assert.equal(await cloud.addToCalendar(course), 'all')
  const daily = { title: '喂药', alarm: true, repeatInterval: 'day', repeatEndTime: seconds('2099-02-06T23:59') }
  assert.deepEqual(wx.calendar.splice(0), ['08:00', '20:00'].map((time) => ({ ...daily, startTime: seconds(`2099-01-31T${time}`) })))

  const monthly = await pet.editReminder(course.id, { times: ['09:00'], everyMonths: 1, until: '' })
  assert.equal(await cloud.addToCalendar(monthly), 'next')
  assert.deepEqual(wx.calendar, [{ title: '喂药', alarm: true, startTime: seconds('2099-01-31T09:00') }])

  wx.calendar = null
  await assert.rejects(cloud.addToCalendar(monthly), { code: 'calendar_refused' })
  await assert.rejects(cloud.addToCalendar(await pet.deleteReminder(course.id)), { code: 'invalid' })
  assert.deepEqual((await pet.due()).items, [])
})
