const assert = require('node:assert/strict')
const { beforeEach, describe, test } = require('node:test')

const cloud = require('../src')
const { REPLY, useBackend } = require('./support/backend')
const { gate, newPhone, until } = require('./support/wx')

const backend = useBackend({ DAILY_MODEL_LIMIT: '3' })
const { model } = backend
beforeEach(() => newPhone(backend.baseUrl))

const ask = (data) => cloud.callFunction({ name: 'askVet', data: { message: '它今天有点懒', ...data } })
const consent = () => cloud.me.update({ consent: true })
const gateway = (status, headers) => new Response('<html>gateway</html>', { status, headers })

describe('callFunction', () => {
  test('resolves to the shape of cloud-dev', async () => {
    const { result, ...rest } = await ask({ requestId: 'mine' })
    assert.deepEqual(rest, { errMsg: 'cloud.callFunction:ok', requestID: 'mine' })
    assert.equal(result.reply, REPLY.join(''))
  })

  test('rejects with errCode, errMsg and the cause', () =>
    assert.rejects(ask({ message: ' ' }), { errCode: 422, errMsg: 'cloud.callFunction:fail message is empty', code: 'invalid' }))

  for (const [message, first] of [['你好', 'success'], ['', 'fail']]) {
    test(`calls ${first}, then complete, and returns nothing`, async () => {
      const calls = []
      const callbacks = Object.fromEntries(['success', 'fail', 'complete'].map((name) => [name, (value) => calls.push([name, value])]))
      assert.equal(cloud.callFunction({ name: 'askTrainer', data: { message }, ...callbacks }), undefined)
      await until(() => calls.length === 2)
      assert.deepEqual(calls.map(([name]) => name), [first, 'complete'])
      assert.equal(calls[0][1], calls[1][1])
    })
  }

  test('gives a failure to complete alone', async () => {
    const failure = await new Promise((complete) => cloud.callFunction({ name: 'nothing', complete }))
    assert.equal(failure.code, 'not_found')
  })

  test('sends data as it was at the call, and leaves it alone', async () => {
    const data = { message: '你好', history: [] }
    const answered = cloud.callFunction({ name: 'askVet', data })
    data.history.push({ role: 'user', content: 'later' })
    await answered
    assert.deepEqual(JSON.parse(wx.sent('askVet')[0].data).history, [])
    assert.deepEqual(Object.keys(data), ['message', 'history'])
  })

  test('names a mistake without sending anything', async () => {
    assert.throws(() => cloud.init({ baseUrl: 'pets.example.com' }), /baseUrl/)
    await assert.rejects(cloud.callFunction({ name: 'ask/Vet' }), /name must be/)
    await assert.rejects(cloud.pet(undefined).memories(), /petId must be/)
    assert.deepEqual(wx.requests, [])
  })

  test('takes no other page for a result', async () => {
    wx.faults.push({ on: 'askVet', response: gateway(200) })
    await assert.rejects(ask(), { code: 'bad_response' })
  })
})

describe('login', () => {
  const spoil = (change) => {
    for (const session of wx.storage.values()) Object.assign(session, change)
  }
  const several = () => Promise.all([cloud.me.get(), cloud.pets.list(), cloud.pets.add({ name: '薯条' })])

  test('happens once for calls at the same time, and lasts to the next launch', async () => {
    await several()
    cloud.init({ baseUrl: `${backend.baseUrl}/` })
    await cloud.me.get()
    assert.equal(wx.logins, 1)
  })

  for (const [why, change, additions] of [
    ['is about to expire', { expiresAt: new Date(Date.now() + 60000).toISOString() }, 1],
    ['is refused', { token: 'stale' }, 2],
  ]) {
    test(`happens once more when the token ${why}`, async () => {
      await cloud.me.get()
      spoil(change)
      await several()
      assert.equal(wx.logins, 2)
      assert.equal(wx.requests.filter(({ method, url }) => method === 'POST' && url.endsWith('/pets')).length, additions)
      assert.equal((await cloud.pets.list()).items.length, 1)
    })
  }

  test('gives up if the new token is refused too', async () => {
    const refuse = () => ({ on: '/me', response: Response.json({ code: 'unauthenticated', detail: 'no' }, { status: 401 }) })
    wx.faults.push(refuse(), refuse(), refuse())
    await assert.rejects(cloud.me.get(), { errCode: 401 })
    assert.equal(wx.logins, 2)
  })

  test('is tried again with a new code, even before a call that cannot be repeated', async () => {
    wx.faults.push({ on: 'login', lost: true })
    await cloud.pets.add({ name: '薯条' })
    assert.equal(wx.logins, 2)
  })

  test('works with full storage', async () => {
    wx.setStorageSync = () => assert.fail('exceed storage max size')
    await cloud.me.get()
    await cloud.me.get()
    assert.equal(wx.logins, 1)
  })

  test('can be called as a function, and as a dev user', async () => {
    await consent()
    cloud.init({ baseUrl: backend.baseUrl, devUser: wx.user })
    assert.equal((await cloud.callFunction({ name: 'login' })).result.consent, true)
    assert.equal(wx.logins, 1)
  })

  test('gives the page a token that works', async () => {
    await cloud.me.get()
    spoil({ token: 'stale' })
    const [page, token] = (await cloud.pageUrl()).split('#token=')
    assert.equal(page, `${backend.baseUrl}/`)
    assert.equal((await fetch(`${page}me`, { headers: { Authorization: `Bearer ${token}` } })).status, 200)
  })
})

describe('retries', () => {
  test('a lost answer is fetched again, not made again', async () => {
    await consent()
    wx.faults.push({ on: 'askVet', lost: true })
    const { result } = await ask()
    assert.equal(wx.sent('askVet').length, 2)
    assert.equal(model.replies, 1)
    assert.equal((await cloud.me.conversation(result.conversationId)).items.length, 1)
  })

  test('an attempt that still runs is waited for', async () => {
    await consent()
    const slow = gate()
    model.script = [slow.opened, '好了']
    wx.faults.push({ on: 'askVet', dropAt: until(() => model.replies === 1) })
    const answered = ask()
    await until(() => wx.sent('askVet').length === 3)
    slow.open()
    assert.equal((await answered).result.reply, '好了')
    assert.equal(model.replies, 1)
  })

  test('Retry-After is kept to', async () => {
    wx.faults.push({ on: '/me', response: gateway(429, { 'Retry-After': '2' }) })
    const start = Date.now()
    await cloud.me.get()
    assert.ok(Date.now() - start >= 1990)
  })

  test('a long Retry-After is reported, not waited for', async () => {
    wx.faults.push({ on: '/me', response: gateway(503, { 'Retry-After': '600' }) })
    await assert.rejects(cloud.me.get(), { errCode: 503, retryAfter: 600 })
  })

  test('a used-up quota is reported', async () => {
    await Promise.all([ask(), ask(), ask()])
    await assert.rejects(ask(), { code: 'quota_exceeded', errCode: 429 })
  })

  test('three attempts are the most', async () => {
    wx.faults.push({ on: 'askVet', response: gateway(502) }, { on: 'askVet', offline: true }, { on: 'askVet', offline: true })
    await assert.rejects(ask(), { code: 'network', errCode: -1 })
    assert.equal(wx.sent('askVet').length, 3)
  })

  const memory = { id: 'a', version: 1 }
  for (const [name, call] of Object.entries({
    'an unknown function': () => cloud.callFunction({ name: 'pay' }),
    'a new pet': () => cloud.pets.add({ name: '薯条' }),
    'a new memory': () => cloud.me.addMemory({ category: 'identity', content: '护士' }),
    'an edit': () => cloud.me.editMemory(memory, { content: '医生' }),
    'an undo': () => cloud.me.undoMemory(memory),
    'a signal': () => cloud.me.signal('copied_steps'),
    'an erasure': () => cloud.me.erase({ confirm: true }),
  })) {
    test(`${name} is never sent twice`, async () => {
      await consent()
      wx.requests.length = 0
      wx.faults.push({ on: '/', lost: true })
      await assert.rejects(call(), { code: 'network' })
      assert.equal(wx.requests.length, 1)
    })
  }
})
