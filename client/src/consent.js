// Asking for the consent without which Petlore stores no text.

/** @import { Me, Profile } from '../types' */

const { Failure } = require('./failure')

const USUAL_ZONE = 'Asia/Shanghai'

// WeChat refuses a button of more than four characters.
const DIALOGS = {
  zh: {
    title: '允许记住你们的事吗？',
    content: '同意后，我们会保存你的对话，并从中记下宠物和你的情况，让 AI 的建议更贴切。你可以随时查看、修改、删除或撤回。不同意也能提问。',
    guardian: '请把手机交给监护人，由监护人决定。',
    confirmText: '同意',
    cancelText: '暂不',
  },
  en: {
    title: 'May we remember?',
    content:
      'We will keep your chats and note facts about you and your pet, so that the AI can give better advice. ' +
      'You can see, change or delete them, or withdraw, at any time. You can ask questions either way.',
    guardian: 'Please hand the phone to a parent or guardian to decide.',
    confirmText: 'Yes',
    cancelText: 'No',
  },
}

/**
 * Reads the profile each time, since consent can be withdrawn on the owner's page.
 * @param {Me} me
 * @param {(profile: Profile) => boolean | Promise<boolean>} ask
 */
async function obtainConsent(me, ask = showDialog) {
  /** @type {Profile} */
  let profile = await me.get()
  const child = profile.role === 'child'
  if (profile.consent && (!child || profile.guardianConsent)) return true
  if (!profile.timezoneSet && profile.timezone === USUAL_ZONE) profile = await adoptLocale(me, profile)
  if (!(await ask(profile))) return false
  await me.update(child ? { consent: true, guardianConsent: true } : { consent: true })
  return true
}

/**
 * Gives the phone's language and time zone to an owner who has only the defaults.
 * @param {Me} me
 * @param {Profile} profile
 */
async function adoptLocale(me, profile) {
  const language = wx.getAppBaseInfo && !wx.getAppBaseInfo().language.startsWith('zh') ? 'en' : profile.language
  const timezone = typeof Intl === 'undefined' ? undefined : Intl.DateTimeFormat().resolvedOptions().timeZone // not every phone has Intl
  return me.update({ language, timezone }).catch(() => profile) // the owner's page tries again
}

/**
 * @param {Profile} profile
 * @returns {Promise<boolean>}
 */
function showDialog({ language, role }) {
  const { guardian, content, ...dialog } = DIALOGS[language]
  return new Promise((resolve, reject) => {
    wx.showModal({
      ...dialog,
      content: role === 'child' ? `${guardian}\n${content}` : content,
      success: ({ confirm }) => resolve(confirm),
      fail: ({ errMsg }) => reject(new Failure('consent_required', errMsg)),
    })
  })
}

module.exports = { obtainConsent }
