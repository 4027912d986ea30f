// Turns the phone's photos and recordings into what the functions take.

const { Failure } = require('./failure')

const LONG_SIDE = 1600 // pixels, enough to read a lab sheet
const QUALITY = 0.7

/** @type {Record<string, string>} by the extension that WeChat's recorder gives */
const AUDIO_TYPES = { mp3: 'audio/mpeg', m4a: 'audio/mp4', aac: 'audio/aac', wav: 'audio/wav' }

/**
 * Draws the photo anew, which also leaves out where it was taken.
 * @param {string} filePath
 */
async function readPhoto(filePath) {
  try {
    const canvas = wx.createOffscreenCanvas({ type: '2d', width: 1, height: 1 })
    const image = canvas.createImage()
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src: filePath }))
    const scale = Math.min(1, LONG_SIDE / Math.max(image.width, image.height))
    const width = (canvas.width = Math.ceil(image.width * scale))
    const height = (canvas.height = Math.ceil(image.height * scale))
    const pen = canvas.getContext('2d')
    pen.fillStyle = 'white' // or what is transparent turns black
    pen.fillRect(0, 0, width, height)
    pen.drawImage(image, 0, 0, width, height)
    // wx.canvasToTempFilePath refuses an offscreen canvas on some iPhones and Macs.
    return /** @type {WechatMiniprogram.Canvas} */ (canvas).toDataURL('image/jpeg', QUALITY)
  } catch (_) {
    throw new Failure('invalid', 'the file cannot be opened as a photo')
  }
}

/** @param {string} filePath */
async function readSpeech(filePath) {
  const type = AUDIO_TYPES[filePath.slice(filePath.lastIndexOf('.') + 1).toLowerCase()]
  if (!type) throw new Failure('invalid', 'the recording must be mp3, m4a, aac or wav')
  try {
    return `data:${type};base64,${wx.getFileSystemManager().readFileSync(filePath, 'base64')}`
  } catch (_) {
    throw new Failure('invalid', 'the file cannot be read')
  }
}

module.exports = { readPhoto, readSpeech }
