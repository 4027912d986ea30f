const assert = require('node:assert/strict')
const { beforeEach, test } = require('node:test')

const cloud = require('../src')
const { eventReader, percentEncode } = require('../src/events')
const { BREAK, REPLY, useBackend } = require('./support/backend')
const { gate, newPhone, until } = require('./support/wx')

const backend = useBackend()
const { model } = backend
beforeEach(() => newPhone(backend.baseUrl))

const never = new Promise(() => {})

function ask(message = '它今天有点懒') {
  const heard = []
  const hear = (part) => heard.push(part)
  return { heard, ...cloud.streamFunction({ name: 'askVet', data: { message }, onUrgent: hear, onDelta: hear }) }
}

test('events are read wherever the bytes are cut', () => {
  const bytes = new Uint8Array(Buffer.from(': ping\n\nevent: delta\r\ndata: é猫🐱%0a\r\n\r\ndata:a\ndata:  b\n\nevent: unfinished\ndata: x\n'))
  for (let i = 0; i <= bytes.length; i++) {
    for (let j = i; j <= bytes.length; j++) {
      const chunks = [bytes.slice(0, i), bytes.slice(i, j), bytes.slice(j)].map(({ buffer }) => percentEncode(buffer))
      assert.deepEqual(chunks.flatMap(eventReader()), [{ name: 'delta', data: 'é猫🐱%0a' }, { name: '', data: 'a\n b' }])
    }
  }
})

for (const [how, chunkSize] of [['byte by byte', 1], ['in sevens', 7], ['in large chunks', 65536], ['without chunk support', 0]]) {
  test(`a reply arrives ${how}`, async () => {
    wx.chunkSize = chunkSize
    const { heard, done } = ask('狗刚吃了一整块黑巧克力')
    const { result, errMsg } = await done
    const [urgent, ...texts] = heard
    assert.deepEqual(urgent, result.urgent)
    assert.equal(texts.join(''), result.reply)
    assert.ok(result.reply.includes(REPLY.join('')))
    assert.equal(errMsg, 'cloud.callFunction:ok')
  })

  test(`a refusal arrives ${how}`, async () => {
    wx.chunkSize = chunkSize
    await assert.rejects(ask(' ').done, { errCode: 422, code: 'invalid', detail: 'message is empty' })
  })
}

test('text is heard while the model still writes', async () => {
  const rest = gate()
  model.script = ['先说这句。', rest.opened, '再说那句。']
  const { heard, done } = ask()
  await until(() => heard.length > 0)
  rest.open()
  assert.equal((await done).result.reply, '先说这句。再说那句。')
})

test('a refused token is renewed, and a stream lost before its first word is replayed', async () => {
  await cloud.me.update({ consent: true })
  for (const session of wx.storage.values()) session.token = 'stale'
  wx.faults.push({ on: 'stream' }, { on: 'stream', lost: true })
  const { heard, done } = ask()
  await done
  assert.equal(heard.join(''), REPLY.join(''))
  assert.deepEqual([wx.logins, wx.sent('stream').length, model.replies], [2, 3, 1])
})

const DELTA = 'event: delta\ndata: {"text":"先说这句。"}\n\n'
for (const [how, arrange] of Object.entries({
  'the model stops': () => (model.script = ['先说这句。', BREAK]),
  'the connection ends': () => {
    model.script = ['先说这句。', never]
    wx.faults.push({ on: 'stream', cutAt: Buffer.byteLength(DELTA) })
  },
  'its bytes are damaged': () => wx.faults.push({ on: 'stream', response: new Response(Buffer.from([...Buffer.from(DELTA), 0xff, 10])) }),
})) {
  test(`a stream says that it broke when ${how}`, async () => {
    arrange()
    const { heard, done } = ask()
    await assert.rejects(done, { code: 'stream_broken' })
    assert.equal(heard[0], '先说这句。')
    assert.equal(wx.sent('stream').length, 1)
  })
}

test('aborting stops the callbacks and the model', async () => {
  model.script = ['先说这句。', never]
  const { heard, done, abort } = ask()
  await until(() => heard.length > 0)
  model.hangUps = 0
  abort()
  await assert.rejects(done, { code: 'aborted' })
  await until(() => model.hangUps > 0)
  assert.deepEqual(heard, ['先说这句。'])
})

test('aborting during login sends no question', async () => {
  const { done, abort } = ask()
  abort()
  await assert.rejects(done, { code: 'aborted' })
  await cloud.me.get()
  assert.deepEqual(wx.sent('stream'), [])
})

test("a listener's own error ends the stream with that error", async () => {
  const onDelta = () => assert.fail('from the page')
  await assert.rejects(cloud.streamFunction({ name: 'askTrainer', data: { message: '你好' }, onDelta }).done, /from the page/)
})
