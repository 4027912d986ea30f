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

const SHARING_DIALOGS = {
  zh: {
    title: '把你的纠正分享给运营者吗？',
    content:
      '开启后，你修改、删除或撤销 AI 从聊天中记下的内容时，运营者可以看到：你当时说的那条消息和之前最多四条，你家宠物的名字、种类和性别，这只宠物当时的过敏、疾病、用药和同类记录，以及改前改后的内容。以前的纠正也算在内。电话号码会被遮住，不含其他家人说的话。可以随时关闭，之后不会再被导出。',
    confirmText: '分享',
    cancelText: '不分享',
  },
  en: {
    title: 'Share your corrections?',
    content:
      'When you change, delete or undo something that the AI noted from a chat, the people who run this service can then see: that message of yours and up to four before it; your pets’ names, species and sex; that pet’s allergies, conditions, medicines and similar records at the time; and the note before and after. Earlier corrections count too. Phone numbers are masked, and other members’ words are left out. Turn it off at any time, and none is exported again.',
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

/** @param {Me} me */
async function obtainSharing(me) {
  const { consent, role, language } = await me.get()
  if (!consent || role === 'child') return false
  return (await me.update({ shareCorrections: await confirmed(SHARING_DIALOGS[language]) })).shareCorrections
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
  return confirmed({ ...dialog, content: role === 'child' ? `${guardian}\n${content}` : content })
}

/**
 * @param {WechatMiniprogram.ShowModalOption} dialog
 * @returns {Promise<boolean>}
 */
function confirmed(dialog) {
  return new Promise((resolve, reject) => {
    wx.showModal({
      ...dialog,
      success: ({ confirm }) => resolve(confirm),
      fail: ({ errMsg }) => reject(new Failure('consent_required', errMsg)),
    })
  })
}

module.exports = { obtainConsent, obtainSharing }
