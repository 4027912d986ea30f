const assert = require('node:assert/strict')
const { beforeEach, mock, test } = require('node:test')

const cloud = require('../src')
const { useBackend } = require('./support/backend')
const { openPage } = require('./support/pages')
const { newPhone, until } = require('./support/wx')

const backend = useBackend()
mock.method(globalThis.console, 'warn', () => {}) // the pages log each failure that they show

let pet, page
beforeEach(async () => {
  newPhone(backend.baseUrl)
  await cloud.me.update({ consent: true })
  const { id } = await cloud.pets.add({ name: '薯条', type: 'cat' })
  pet = cloud.pet(id)
  page = openPage('care', { petId: id })
  await until(() => page.text('.what').includes('用药'))
})

async function enter(slot, typed) {
  const said = () => [page.text('.receipt'), ...wx.toasts].join('|')
  const before = said()
  if (slot) await page.fire('.what', 'change', { value: page.attribute('.what', 'range').findIndex((form) => form.slot === slot) })
  for (const [part, value] of Object.entries(typed)) await page.fire(`.part-${part}`, ['kind', 'date'].includes(part) ? 'change' : 'input', { value })
  await page.tap('.save')
  await until(() => said() !== before)
  return said()
}

test('a medicine is added, given a new dose and stopped', async () => {
  await enter('medication', { name: '贝那普利', dose: '5mg', perDay: '2', note: '饭后吃' })
  await until(() => page.text('.change'))
  await page.tap('.change')
  await enter('', { dose: '2.5mg', perDay: '1' })
  await until(() => page.text('.medicine') === '贝那普利 2.5mg 每天1次')
  assert.match(page.text('.earlier'), /此前 5mg 每天2次/)
  assert.equal((await pet.medicines()).items[0].memory.note, '饭后吃')
  await assert.rejects(pet.stopMedicine((await pet.medicines()).items[0].memory), { code: 'confirmation_required' })
  wx.answers.push({ confirm: true })
  await page.tap('.stop')
  await until(() => page.text('.ended').includes('停用'))
})

test('a weight in 斤 joins the series, and a wrong one is refused or deleted', async () => {
  assert.match(await enter('weight', { amount: '4,3' }), /有误/)
  await enter('weight', { amount: '9', unit: '斤', date: '2025-03-01' })
  await until(() => page.text('.point') === '2025-03-01 4.5 kg')
  const [{ memoryId }] = (await pet.measurements({ name: 'weight' })).items[0].points
  assert.equal((await pet.editMemory({ id: memoryId }, { value: { kg: 4.4 } }, { confirm: true })).content, '体重4.4公斤')
  wx.answers.push({ confirm: true })
  await page.tap('.remove')
  await until(() => page.text('.point') === '')
})

test('a second prescription of the day is asked about, and a low reading warns', async () => {
  await enter('medication', { name: '胰岛素', dose: '2单位', times: '08:00' })
  wx.answers.push({ confirm: true }, { tapIndex: 0 })
  await enter('medication', { name: '胰岛素', dose: '1单位', times: '20:00' })
  await until(() => page.text('.medicine') === '胰岛素 08:00 2单位、20:00 1单位')
  await enter('measurement', { name: '血糖', bound: '<', amount: '2.2', unit: 'mmol/L' })
  assert.match(page.text('.urgent'), /血糖/)
  await until(() => page.text('.point').endsWith(' <2.2 mmol/L'))
})

test('a vaccine without a date says that it cannot remind', async () => {
  assert.match(await enter('vaccine_date', { kind: 'rabies' }), /没有日期/)
  assert.deepEqual((await pet.memories()).items[0].value, { kind: 'rabies' })
})
