const assert = require('node:assert/strict')
const { beforeEach, mock, test } = require('node:test')

const cloud = require('../src')
const { useBackend } = require('./support/backend')
const { openPage } = require('./support/pages')
const { newPhone, until } = require('./support/wx')

const backend = useBackend((url) => ({ LLM_VISION: 'true', SPEECH_BASE_URL: url, SPEECH_MODEL: 'scripted' }))
const { model } = backend
mock.method(globalThis.console, 'warn', () => {})

const FILES = { 'wxfile://voice.mp3': 'SUQz' }

/** The phone's camera, canvas, recorder and files. */
function media() {
  const heard = {}
  return {
    chooseMedia: async () => ({ tempFiles: [{ tempFilePath: 'wxfile://large.jpg' }] }),
    createOffscreenCanvas: () => ({
      getContext: () => ({ fillRect() {}, drawImage() {} }),
      toDataURL(type) {
        wx.drawn = [this.width, this.height]
        return `data:${type};base64,/9j/AAAA`
      },
      createImage: () => ({
        width: 3000,
        height: 4000,
        set src(path) {
          setTimeout(path.endsWith('.jpg') ? this.onload : this.onerror)
        },
      }),
    }),
    // As on the iPhones and Macs where it takes only a <canvas> component.
    canvasToTempFilePath: () => Promise.reject({ errMsg: 'canvasToTempFilePath:fail invalid viewId' }),
    getFileSystemManager: () => ({ readFileSync: (path) => FILES[path] ?? assert.fail('no such file') }),
    getRecorderManager: () => ({
      onStop: (listener) => (heard.stop = listener),
      onError: (listener) => (heard.error = listener),
      start: () => wx.muted && heard.error({ errMsg: 'operateRecorder:fail auth deny' }),
      stop: () => heard.stop({ tempFilePath: 'wxfile://voice.mp3' }),
    }),
  }
}

let page
beforeEach(async () => {
  newPhone(backend.baseUrl)
  Object.assign(wx, media())
  page = openPage('chat', { petId: (await cloud.pets.add({ name: '薯条', type: 'cat' })).id })
  await until(() => page.text('.speak'))
})

test('a file that cannot be used is refused by name', async () => {
  await assert.rejects(cloud.readPhoto('wxfile://a.pdf'), { code: 'invalid', detail: /photo/ })
  await assert.rejects(cloud.readSpeech('wxfile://a.pcm'), { code: 'invalid', detail: /mp3/ })
  await assert.rejects(cloud.readSpeech('wxfile://gone.mp3'), { code: 'invalid', detail: /read/ })
})

test('the example shrinks a photo and sends it once', async () => {
  await page.tap('.attach')
  await until(() => page.attribute('.waiting', 'src'))
  await page.tap('.send')
  await until(() => page.text('.reply') && !page.attribute('.send', 'loading'))
  assert.deepEqual(wx.drawn, [1200, 1600])
  assert.equal(model.messages.at(-1).content[0].image_url.url, 'data:image/jpeg;base64,/9j/AAAA')
  assert.equal(page.attribute('.waiting', 'src'), undefined)
})

test('speech and a label become the draft, and are not sent', async () => {
  model.script = ['每天两次']
  await page.tap('.speak')
  await page.tap('.speak')
  await until(() => page.attribute('.draft', 'value') === '它吐了')
  await page.tap('.read')
  await until(() => page.attribute('.draft', 'value') === '它吐了\n每天两次')
  assert.match(page.text('.hint'), /核对/)
  await page.fire('.draft', 'confirm') // the keyboard's Enter
  assert.equal(page.text('.message'), '')
  assert.equal(wx.sent('askVet').length, 0)
})

test('a refused microphone is explained', async () => {
  wx.muted = true
  await page.tap('.speak')
  await until(() => /麦克风/.test(page.text('.hint')))
  assert.equal(page.text('.speak'), '语音')
})
