// The example's pages, compiled by WeChat's own compiler and rendered by miniprogram-simulate.

const assert = require('node:assert/strict')
const Module = require('node:module')
const path = require('node:path')
const { afterEach } = require('node:test')
const { setImmediate: tick } = require('node:timers/promises')

const { JSDOM } = require('jsdom')

const EXAMPLE = path.join(__dirname, '../../example')

const { window } = new JSDOM()
Object.assign(globalThis, { window, document: window.document, CustomEvent: window.CustomEvent })
const simulate = require('miniprogram-simulate') // needs the globals above

// In DevTools, "Build npm" gives the example the client under this name.
const resolve = Module._resolveFilename
Module._resolveFilename = (name, ...rest) => (name === 'petlore-client' ? path.join(__dirname, '../../src/index.js') : resolve(name, ...rest))

const showing = []
afterEach(() => showing.splice(0).forEach((page) => page.instance.onHide?.()))

/**
 * Opens a page as navigating to it does.
 * @param {string} name
 * @param {Record<string, string>} [query]
 */
function openPage(name, query = {}) {
  const route = `pages/${name}/${name}`
  assert.ok(require(`${EXAMPLE}/app.json`).pages.includes(route))
  const page = simulate.render(simulate.load(path.join(EXAMPLE, route), { rootPath: EXAMPLE }), query)
  page.attach(window.document.createElement('main'))
  page.instance.onLoad?.(query)
  page.instance.onShow?.()
  showing.push(page)

  const fire = async (selector, event, detail) => {
    wx.tapping = event === 'tap'
    page.querySelector(selector).dispatchEvent(event, { detail })
    await tick()
    wx.tapping = false
  }
  return {
    fire,
    share: () => page.instance.onShareAppMessage(),
    tap: (selector) => fire(selector, 'tap'),
    type: (selector, value) => fire(selector, 'input', { value }),
    /** Returns the text of all that matches. */
    text: (selector) => page.querySelectorAll(selector).map(({ dom }) => dom.textContent.trim()).join('|'),
    attribute: (selector, key) => page.querySelector(selector)?.toJSON().attrs.find((attr) => attr.name === key).value,
    leave() {
      page.instance.onUnload?.()
      page.detach()
    },
  }
}

module.exports = { openPage }
