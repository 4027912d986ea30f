// Telling the owner that something failed.

/** @import { ErrorCode, Failure } from 'petlore-client' */

const TOAST_LENGTH = 24 // characters; WeChat cuts a toast after two lines

/** @type {{ [C in ErrorCode | 'no_camera' | 'no_microphone']?: string }} */
const EXPLANATIONS = {
  network: '网络不通，请稍后再试',
  stream_broken: '回答中断了，以上内容不完整',
  consent_required: '需要你同意后才能保存',
  forbidden: '它的主人没有给你这个权限',
  conflict: '内容已有变化，请再看一下',
  invalid: '填写的内容有误，请检查',
  calendar_refused: '没有加入日历，请在设置里允许使用日历',
  push_off: '微信通知被关掉了，可以在右上角的设置里打开。',
  push_failed: '这次没能开启微信通知。',
  no_camera: '打不开相机或相册，请在设置里允许',
  no_microphone: '用不了麦克风，请在设置里允许',
  too_large: '内容太长了',
  quota_exceeded: '今天的次数用完了，明天再来吧',
}

/** @param {unknown} error */
function explain(error) {
  console.warn(error)
  const { text, code } = /** @type {Failure} */ (error)
  return text || EXPLANATIONS[code] || '出了点问题，请稍后再试'
}

/** @param {unknown} error */
function toast(error) {
  const title = explain(error)
  if (title.length > TOAST_LENGTH) wx.showModal({ content: title, showCancel: false })
  else wx.showToast({ title, icon: 'none' })
}

module.exports = { explain, toast }
